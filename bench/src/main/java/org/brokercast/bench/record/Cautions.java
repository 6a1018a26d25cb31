package org.brokercast.bench.record;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.MachineSpeed;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Traffic;
import org.brokercast.model.session.Operation;

/** Finds what puts a recording's figures in doubt. */
final class Cautions {
    private static final double PLATEAU_MS = 39;
    private static final double PLATEAU_WIDTH_MS = 10;
    private static final double LEAST_SHARE = 0.001;
    private static final int LEAST_COUNT = 10;
    private static final double PROMINENCE = 3;
    private static final double LEAST_OF_RATE = 0.9;
    private static final double MOST_OUT_OF_RANGE = 0.2;

    private Cautions() {}

    static List<String> about(List<Observation> observations, Map<Integer, Double> lagsMs, int logins) {
        List<String> cautions = new ArrayList<>();
        List<Observation> saturated =
                observations.stream().filter(o -> o.result().saturated()).toList();
        if (!saturated.isEmpty()) {
            cautions.add(
                    "The recorder was the bottleneck in " + casesOf(saturated) + ": its thread was "
                            + Units.percent(most(saturated, o -> o.result().recorderBusy()))
                            + " busy. This changes the answer, since the broker may be faster and carry more than those cases show. Use fewer clients, longer think times or a cap on the broker.");
        }
        List<Observation> lagged = observations.stream()
                .filter(o -> o.result().lagged() && !o.result().saturated())
                .toList();
        if (!lagged.isEmpty()) {
            String lagMs = Units.brief(most(lagged, o -> lagsMs.getOrDefault(o.of().id(), 0.0)));
            cautions.add("In " + casesOf(lagged) + ", the recorder's own delays made up as much as "
                    + Units.percent(most(lagged, o -> o.result().lagShare())) + " of the latency. They added at most "
                    + lagMs + " ms to 99 % of the operations, so an answer changes only if a latency lies within "
                    + lagMs + " ms of your limit. A quieter machine has fewer delays.");
        }
        List<Observation> failing = observations.stream()
                .filter(o ->
                        o.score().shareWithin(Double.MAX_VALUE) < 1 && o.score().sessions() > 0)
                .toList();
        if (!failing.isEmpty()) {
            cautions.add("Operations failed in " + casesOf(failing) + ". The ExceptionMsg column says why.");
        }
        List<Observation> losing = observations.stream()
                .filter(o -> o.result().messages().lost() > 0)
                .toList();
        if (!losing.isEmpty()) {
            cautions.add("Messages were lost in " + casesOf(losing) + ". The manifest counts them for each case.");
        }
        List<Observation> altering = observations.stream()
                .filter(o -> o.result().messages().faultsOrNone().altered() > 0)
                .toList();
        if (!altering.isEmpty()) {
            cautions.add("Messages came damaged, to the wrong subscriber or at a lower QoS in " + casesOf(altering)
                    + ". The manifest counts them for each case.");
        }
        List<Observation> behind =
                observations.stream().filter(Cautions::fellBehind).toList();
        if (!behind.isEmpty()) {
            cautions.add("Clients fell behind their fixed rate in " + casesOf(behind)
                    + ". The figures leave out what they never sent.");
        }
        List<Observation> ungoverned =
                observations.stream().filter(Cautions::outOfRange).toList();
        if (!ungoverned.isEmpty()) {
            cautions.add("The governor ran out of range in " + casesOf(ungoverned)
                    + ": the machine's speed needed a quota that cannot be set, so the broker was faster or slower than its cap says. "
                    + "A quota lies between a third and three times the cap. Use a quieter machine.");
        }
        if (Operation.ALL.stream().anyMatch(operation -> hasPlateau(observations, operation))) {
            cautions.add(
                    "Latencies pile up at about 40 ms. The likely cause is Nagle's algorithm in the broker, which waits for a "
                            + "delayed ACK. Turn on its TCP_NODELAY (Mosquitto: set_tcp_nodelay true).");
        }
        if (logins > 1 && observations.stream().anyMatch(o -> o.of().clients() > logins)) {
            cautions.add("There were more clients than the " + logins + " logins, so some shared one.");
        }
        return cautions;
    }

    private static double most(List<Observation> observations, ToDoubleFunction<Observation> value) {
        return observations.stream().mapToDouble(value).max().orElseThrow();
    }

    private static boolean outOfRange(Observation seen) {
        return Optional.ofNullable(seen.result().speed())
                .map(MachineSpeed::quotas)
                .filter(quotas -> quotas.outOfRangeShare() > MOST_OUT_OF_RANGE)
                .isPresent();
    }

    /** A handful of operations may be missing only because of where the measured stretch begins and ends. */
    private static boolean fellBehind(Observation seen) {
        Traffic traffic = seen.result().traffic();
        return traffic != null
                && traffic.rates().stream()
                        .anyMatch(rate -> rate.sentPerSecond() < LEAST_OF_RATE * rate.askedPerSecond()
                                && (rate.askedPerSecond() - rate.sentPerSecond())
                                                * seen.of().measureMs()
                                                / 1000
                                        > LEAST_COUNT);
    }

    /** A quota's stalls spread evenly over these latencies, so a plateau must stand out from both its neighbours. */
    private static boolean hasPlateau(List<Observation> observations, Operation operation) {
        Latencies all = new Latencies();
        observations.forEach(seen -> all.addAll(seen.score().latencies()));
        Latencies.Distribution latencies = all.of(operation);
        DoubleUnaryOperator shareFrom = ms -> latencies.shareOver(ms) - latencies.shareOver(ms + PLATEAU_WIDTH_MS);
        double share = shareFrom.applyAsDouble(PLATEAU_MS);
        double beside = Math.max(
                shareFrom.applyAsDouble(PLATEAU_MS - PLATEAU_WIDTH_MS),
                shareFrom.applyAsDouble(PLATEAU_MS + PLATEAU_WIDTH_MS));
        return share >= LEAST_SHARE && share * latencies.count() >= LEAST_COUNT && share > PROMINENCE * beside;
    }

    private static String casesOf(List<Observation> observations) {
        return observations.stream()
                .map(observation -> Integer.toString(observation.of().id()))
                .collect(Collectors.joining(", ", observations.size() == 1 ? "case " : "cases ", ""));
    }
}
