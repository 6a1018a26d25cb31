package org.brokercast.smc.queue;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.session.Group;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Roster;
import org.brokercast.smc.sim.Simulator;

/** Fits a {@link QueueModel} so that whole simulated runs look like the recorded cases. */
public final class QueueFit {
    private static final double[] ROUGH_RADII = {0.35, 0.3, 0.3, 0.25};
    private static final double[] FINE_RADII = {0.25, 0.2, 0.2, 0.15, 0.12};
    private static final double[] LAST_RADII = {0.12, 0.12, 0.1, 0.1};
    private static final double LAST_SHARE = 0.6;
    private static final int MOST_CASES = 60;
    private static final double QUOTA_DOUBT = 0.8;
    private static final int COUNT = Parameter.ALL.size();

    private final Simulator template;
    private final BrokerInfo broker;
    private final long seed;
    private final Countdown budget;
    private final Progress progress;
    private final double closeMs;
    private double[] prior = new double[0];
    private double[] position = new double[0];
    private Drift drift = new Drift(0, Map.of(), 0, 0);

    /** Prepares a fit. Of {@code template}, everything but the cost model is used. */
    public QueueFit(
            Simulator template,
            BrokerInfo broker,
            List<Observation> cases,
            long seed,
            Duration budget,
            Progress progress) {
        this.template = template;
        this.broker = broker;
        this.seed = seed;
        this.budget = new Countdown(budget);
        this.progress = progress;
        this.closeMs = StatUtils.percentile(
                cases.stream()
                        .mapToDouble(c -> Math.min(
                                1e3,
                                c.score().latencies().of(Operation.DISCONNECT).percentileMs(50)))
                        .toArray(),
                50);
        fit(cases);
    }

    private void fit(List<Observation> cases) {
        List<Target> targets = targets(cases);
        Map<Search, double[]> rivals = new LinkedHashMap<>();
        starts(cases).forEach(start -> rivals.put(search(targets, start, start), start));
        run(rivals.keySet(), ROUGH_RADII, 1);
        Search best = Collections.min(rivals.keySet(), Comparator.comparingDouble(Search::misfit));
        prior = Objects.requireNonNull(rivals.get(best));
        run(List.of(best), FINE_RADII, 1);
        keep(best, targets);
    }

    /** Goes on from the present fit, on more cases. */
    public void refine(List<Observation> cases) {
        List<Target> targets = targets(cases);
        Search search = search(targets, position, prior);
        run(List.of(search), new double[] {FINE_RADII[FINE_RADII.length - 1]}, 1);
        run(List.of(search), LAST_RADII, LAST_SHARE);
        keep(search, targets);
    }

    public QueueModel model() {
        return modelAt(position);
    }

    public Drift drift() {
        return drift;
    }

    private static List<Target> targets(List<Observation> cases) {
        int every = (cases.size() + MOST_CASES - 1) / MOST_CASES;
        return IntStream.range(0, cases.size())
                .filter(i -> i % every == 0)
                .mapToObj(i -> new Target(cases.get(i)))
                .toList();
    }

    private Search search(List<Target> targets, double[] start, double[] believed) {
        double[] doubt = IntStream.range(0, start.length)
                .mapToDouble(i -> i < COUNT ? Parameter.ALL.get(i).doubt : QUOTA_DOUBT)
                .toArray();
        return new Search(targets, logs -> template.with(modelAt(logs)), start, believed, doubt, seed + targets.size());
    }

    /** Rival searches take the same number of steps, however early the budget ends. */
    private void run(Collection<Search> searches, double[] radii, double share) {
        for (int i = 0; i < radii.length; i++) {
            if (i > 0 && budget.expired()) {
                progress.warn("The budget ended queue's fit early. Raise --budget for a better fit.");
                return;
            }
            for (Search search : searches) {
                Progress.checkInterrupt();
                progress.update("Fitting queue", budget.left());
                search.step(radii[i], share);
            }
        }
    }

    /** Takes the search's result, with its demands at the typical case's speed. */
    private void keep(Search search, List<Target> targets) {
        // A step of no length looks at the cases from where the search has ended.
        search.step(LAST_RADII[LAST_RADII.length - 1], 0);
        drift = Drift.of(
                targets.stream().map(target -> target.observation.of()).toList(),
                search.drifts(),
                search.driftNoises());
        position = search.parameters();
        for (Parameter parameter : Parameter.ALL) {
            position[parameter.ordinal()] += parameter.unit == Parameter.Unit.DEMAND ? drift.level() : 0;
        }
    }

    /** A position holds each parameter's logarithm and, where the quota is being fitted, that of the quota. */
    private QueueModel modelAt(double[] logs) {
        Map<Parameter, Double> values = new EnumMap<>(Parameter.class);
        for (Parameter parameter : Parameter.ALL) {
            values.put(
                    parameter,
                    Math.max(QueueModel.LEAST_VALUE, Math.min(parameter.most, Math.exp(logs[parameter.ordinal()]))));
        }
        return logs.length > COUNT
                ? new QueueModel(values, Math.max(QueueModel.LEAST_QUOTA_MS, Math.exp(logs[COUNT])), closeMs)
                : new QueueModel(values, null, closeMs).under(broker.cap());
    }

    /**
     * Where to start. Where the CPU use was seen, it gives the size of a demand. A broker given by URL may or may not
     * be under a quota, so both are tried, with demands that the busiest case could just afford.
     */
    private List<double[]> starts(List<Observation> cases) {
        double leastMs = leastMs(cases, Latencies::answered);
        double connectMs = leastMs(cases, latencies -> latencies.of(Operation.CONNECT));
        double[] costsMs = cases.stream()
                .filter(c -> c.of().steady())
                .flatMapToDouble(c -> Stream.ofNullable(c.result().cpuPercent())
                        .mapToDouble(percent -> percent / 100 / operationsPerMs(c)))
                .filter(cost -> cost > 0)
                .toArray();
        if (costsMs.length > 0) {
            return List.of(start(StatUtils.percentile(costsMs, 50) / 2.5, leastMs, connectMs));
        }
        double affordableMs =
                1 / cases.stream().mapToDouble(QueueFit::operationsPerMs).max().orElseThrow();
        double demandMs = Math.min(leastMs / 5, affordableMs / 2);
        if (broker.launched()) {
            return List.of(start(
                    Math.min(demandMs, affordableMs * broker.cap().quotaMs() / Cap.PERIOD_MS), leastMs, connectMs));
        }
        double[] capped = Arrays.copyOf(start(demandMs, leastMs, connectMs), COUNT + 1);
        capped[COUNT] = Math.log(1.8 * demandMs / affordableMs * Cap.PERIOD_MS);
        return List.of(
                start(demandMs, leastMs, connectMs),
                start(Math.min(leastMs / 2, affordableMs / 2), leastMs, connectMs),
                capped);
    }

    private static double leastMs(List<Observation> cases, Function<Latencies, Latencies.Distribution> operations) {
        double ms = cases.stream()
                .mapToDouble(c -> operations.apply(c.score().latencies()).percentileMs(25))
                .min()
                .orElseThrow();
        return Math.max(1e-3, Math.min(1e3, ms));
    }

    /** Roughly, and with the tidying. A delivery to a listener counts as an operation, since those may be most of the work. */
    private static double operationsPerMs(Observation seen) {
        Roster roster = seen.of().roster();
        Latencies.Distribution answered = seen.score().latencies().answered();
        double latencyMs = Math.min(1e4, answered.percentileMs(75)) + 1e-3;
        double sent = roster.sum(group -> !group.active()
                ? 0
                : (group.habit() == Group.Habit.VISIT ? 1 + 3.0 / group.length() : 1)
                        / (group.rate() == null ? group.gapMs() + latencyMs : Math.max(group.gapMs(), latencyMs)));
        return roster.active() == roster.clients()
                ? sent
                : sent * (1 + (double) seen.result().messages().due() / Math.max(1, answered.count()));
    }

    private static double[] start(double demandMs, double latencyMs, double connectMs) {
        return Parameter.ALL.stream()
                .mapToDouble(parameter -> Math.log(parameter.start
                        * switch (parameter.unit) {
                            case DEMAND -> demandMs;
                            case LATENCY -> latencyMs;
                            case CONNECT_LATENCY -> connectMs;
                            case PLAIN -> 1;
                        }))
                .toArray();
    }
}
