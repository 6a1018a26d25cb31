package org.brokercast.cep.experiment;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.brokercast.cep.node.Event;
import org.brokercast.cep.node.Shedding;
import org.brokercast.cep.node.Trace;
import org.brokercast.cep.pattern.Balance;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;

/** Runs one configuration, and holds every trace of it. */
final class ConfigurationRun implements Rig.Listener {
    static final int MOST_EVENTS = 3_000_000;
    /** This wait lets the last events arrive, and a throttled node get to them. */
    static final Duration DRAIN = Duration.ofMillis(120);

    private final Map<String, List<Trace>> traces = new LinkedHashMap<>();
    private final Map<String, Long> sinks = new TreeMap<>();
    private int count;

    private ConfigurationRun(Topology scenario) {
        scenario.operators().forEach(operator -> traces.put(operator.name(), new ArrayList<>()));
        scenario.sinks().forEach(sink -> sinks.put(sink, 0L));
    }

    /** The partial matches build up while {@code settling}, which is logged and not measured. */
    static Measurement measure(
            Rig rig, LoadPhase settling, LoadPhase measured, Shedding shedding, Path log, Runnable now) {
        checkSize(settling.time(), settling, measured);
        ConfigurationRun run = new ConfigurationRun(rig.scenario);
        rig.cut(shedding, rig.scenario.settle() == null || settling.time().isZero() ? Map.of() : settling.loads());
        rig.takeStall();
        rig.listen(run);
        Map<String, Long> due = rig.produce(settling, now);
        OptionalDouble cpuBefore = rig.cpuMs();
        long start = Event.nowMicros();
        rig.produce(measured, now).forEach((operator, events) -> due.merge(operator, events, Long::sum));
        // A producer that fell behind has taken longer, and so shows a lower rate.
        double seconds = (Event.nowMicros() - start) / 1e6;
        OptionalDouble cpuAfter = rig.cpuMs();
        rig.idle(DRAIN);
        rig.cut(shedding);
        rig.listen((operator, trace) -> {});
        Double cpuPercent =
                cpuBefore.isEmpty() ? null : (cpuAfter.orElseThrow() - cpuBefore.orElseThrow()) / seconds / 10;
        Topology scenario = rig.scenario;
        List<Observed> observed = new ArrayList<>();
        synchronized (run) {
            if (run.count > MOST_EVENTS) {
                throw tooMany();
            }
            EventLog.write(log, scenario, run.traces, start);
            run.traces.forEach((name, all) -> observed.add(Observed.of(
                    scenario.operator(name),
                    Balance.total(measured.loads().getOrDefault(name, Map.of())),
                    all.stream()
                            .filter(trace -> trace.sentMicros() >= start && trace.sentMicros() <= start + seconds * 1e6)
                            .toList(),
                    seconds,
                    Math.max(0, due.getOrDefault(name, 0L) - all.size()))));
            return new Measurement(
                    Measurement.FORMAT,
                    Measurement.VERSION,
                    seconds,
                    cpuPercent,
                    observed,
                    run.sinks,
                    rig.disturbed(),
                    rig.takeStall(),
                    rig.speed());
        }
    }

    static void checkSize(Duration settlingTime, LoadPhase settling, LoadPhase measured) {
        if (settling.rate() * settlingTime.toSeconds()
                        + measured.rate() * measured.time().toSeconds()
                > MOST_EVENTS) {
            throw tooMany();
        }
    }

    private static InputException tooMany() {
        return new InputException("A configuration has at most " + MOST_EVENTS + " events. Lower the rates or "
                + Setting.DURATION + ", and use " + Setting.REPEATS + ".");
    }

    @Override
    public synchronized void traced(String operator, Trace trace) {
        if (++count <= MOST_EVENTS) {
            Objects.requireNonNull(traces.get(operator)).add(trace);
        }
    }

    @Override
    public synchronized void sunk(String sink) {
        sinks.merge(sink, 1L, Long::sum);
    }
}
