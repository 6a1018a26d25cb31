package org.brokercast.bench.size;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Settings;
import org.brokercast.engine.drive.HeldLoad;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.run.Runner;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.CpuSeries;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/** Reads the broker's CPU time around stretches of traffic, under the cap. Clients come and go with the cap lifted. */
final class CpuMeter implements AutoCloseable {
    private static final Cap WHILE_SETTING_UP = new Cap(100);
    private static final Duration PRIMING = Duration.ofMillis(100);
    private static final Duration MOST_TIME_TO_PRIME = Duration.ofSeconds(3);
    private static final Duration MOST_TIME_TO_SETTLE = Duration.ofSeconds(2);
    private static final Duration LOOK = Duration.ofMillis(50);
    private static final double SETTLED_CORES = 0.03;

    private static final Duration LAST_PERIOD = Units.ofMs(1.1 * Cap.PERIOD_MS);

    private final Bench bench;
    private final @Nullable Dialer other;
    private final Map<CpuSeries, List<CpuSeries.Reading>> readings = new LinkedHashMap<>();
    private Cap inForce = Cap.NONE;
    private boolean recording;
    private boolean unsettled;
    private int cases;

    CpuMeter(Bench bench) {
        this.bench = bench;
        Settings settings = bench.settings();
        this.other = bench.broker()
                .tlsListener()
                .map(listener -> tls()
                        ? new Dialer(listener.plain(), settings.protocol(), settings.access(), settings.driver())
                        : new Dialer(
                                listener.endpoint(),
                                settings.protocol(),
                                settings.access().withCaFile(listener.certificate()),
                                settings.driver()))
                .orElse(null);
    }

    /** Whether the user's fleet connects with TLS. */
    boolean tls() {
        return bench.dialer().endpoint().scheme().secure();
    }

    /** Whether the broker can be reached both with TLS and without. */
    boolean bothTransports() {
        return other != null;
    }

    private Dialer dialer(boolean tls) {
        return tls == tls() ? bench.dialer() : Objects.requireNonNull(other);
    }

    /** Until now the broker had no cap, and readings were only a warm-up. */
    void startRecording() {
        recording = true;
        inForce = bench.settings().cap();
    }

    private void limit(Cap cap) {
        if (inForce.limits() && !inForce.equals(cap)) {
            bench.broker().limit(cap);
            inForce = cap;
        }
    }

    /** Lets clients connect or leave at full speed, until the next reading. */
    void lift() {
        limit(inForce.percent() > WHILE_SETTING_UP.percent() ? inForce : WHILE_SETTING_UP);
        unsettled = true;
    }

    /** Connects clients, and has them stay silent. */
    HeldLoad hold(Profile profile, int clients, boolean tls) {
        lift();
        return bench.hold(dialer(tls), Roster.ofLoad(profile, clients));
    }

    /** Connects clients, and has each send once, since a broker sets some things up for a connection's first message. */
    HeldLoad holdPrimed(CpuSeries series) {
        HeldLoad load = hold(series.profile(), series.clients(), series.tls());
        try {
            Countdown time = new Countdown(MOST_TIME_TO_PRIME);
            for (long left = series.roster().active(); left > 0 && !time.expired(); ) {
                left -= whole(load.saturate(series.underWay(), PRIMING)).messages();
            }
            return load;
        } catch (RuntimeException e) {
            load.close();
            throw e;
        }
    }

    static HeldLoad.Sent whole(HeldLoad.Sent sent) {
        if (sent.problem() != null) {
            throw new MachineException("The broker failed with only a few messages under way: " + sent.problem()
                    + ". Try the profile with 'load'.");
        }
        return sent;
    }

    /** Takes a reading of traffic that returns once it is all done. */
    CpuSeries.Reading read(CpuSeries series, int held, Supplier<HeldLoad.Sent> traffic) {
        return around(
                series,
                (seconds, cpuMs, sent) -> new CpuSeries.Reading(
                        seconds,
                        cpuMs,
                        Map.of(Operation.PUBLISH, sent.messages()),
                        sent.deliveries(),
                        held,
                        series.underWay() == 0 ? sent.medianMs() : null),
                () -> whole(traffic.get()));
    }

    void readSilence(CpuSeries series, int held, Duration time) {
        around(
                series,
                (seconds, cpuMs, nothing) -> new CpuSeries.Reading(seconds, cpuMs, Map.of(), 0, held, null),
                () -> pause(time.minus(LAST_PERIOD)));
    }

    /** Takes a reading of clients that run sessions without thinking. */
    void readSessions(CpuSeries series, Duration time) {
        Map<Operation, Long> operations = new EnumMap<>(Operation.class);
        LongAdder deliveries = new LongAdder();
        Watcher counter = new Watcher() {
            @Override
            public void row(Row row) {
                if (row.outcome().refused()) {
                    throw new MachineException("The broker refused a " + row.operation() + ": "
                            + row.outcome().message() + ".");
                }
                operations.merge(row.operation(), 1L, Long::sum);
                deliveries.add(row.outcome().receivers());
            }
        };
        Runner runner = bench.newRunner(dialer(series.tls()));
        around(
                series,
                (seconds, cpuMs, result) ->
                        new CpuSeries.Reading(seconds, cpuMs, operations, deliveries.sum(), 0, null),
                () -> runner.run(
                        new Case(cases++, Role.TRAIN, series.clients(), series.profile(), Units.toMs(time) / 2, null),
                        counter));
    }

    private interface ReadingOf<T> {
        CpuSeries.Reading of(double seconds, double cpuMs, T outcome);
    }

    private <T> CpuSeries.Reading around(CpuSeries series, ReadingOf<T> reading, Supplier<T> traffic) {
        settle();
        limit(series.cap());
        bench.presence().look();
        Countdown clock = new Countdown(Duration.ZERO);
        double beforeMs = cpuMs();
        T outcome = traffic.get();
        awaitLastWork(series);
        CpuSeries.Reading taken = reading.of(Units.toMs(clock.spent()) / 1000, cpuMs() - beforeMs, outcome);
        if (recording && (taken.count() > 0 || taken.operations().isEmpty())) {
            readings.computeIfAbsent(series, first -> new ArrayList<>()).add(taken);
        }
        return taken;
    }

    /** A throttled broker goes on for some periods after the last delivery, with the acknowledgements. */
    private void awaitLastWork(CpuSeries series) {
        Countdown time = new Countdown(MOST_TIME_TO_SETTLE);
        double beforeMs;
        do {
            beforeMs = cpuMs();
            pause(LAST_PERIOD);
        } while (series.underWay() > 0 && cpuMs() - beforeMs > series.cap().quotaMs() / 2 && !time.expired());
    }

    /** Waits until the broker has got over the clients that came and went. */
    void settle() {
        Countdown time = new Countdown(MOST_TIME_TO_SETTLE);
        while (unsettled && !time.expired()) {
            double beforeMs = cpuMs();
            pause(LOOK);
            unsettled = cpuMs() - beforeMs > SETTLED_CORES * Units.toMs(LOOK);
        }
        unsettled = false;
    }

    private double cpuMs() {
        return bench.broker()
                .usage()
                .orElseThrow(() -> new MachineException(bench.broker()
                        .death()
                        .map(how -> "The broker died: " + how)
                        .orElse("The broker's CPU time cannot be read here, so it cannot be sized.")))
                .cpuMs();
    }

    private static Duration pause(Duration time) {
        try {
            Thread.sleep(Math.max(0, time.toMillis()));
            return time;
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        }
    }

    List<CpuSeries> series() {
        return readings.entrySet().stream()
                .map(entry -> entry.getKey().with(entry.getValue()))
                .toList();
    }

    @Override
    public void close() {
        if (other != null) {
            other.close();
        }
    }
}
