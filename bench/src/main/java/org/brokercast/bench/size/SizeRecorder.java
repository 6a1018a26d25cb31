package org.brokercast.bench.size;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.cap.Accounts;
import org.brokercast.engine.drive.HeldLoad;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.engine.fleet.Fleet;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.Budget;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.recording.CpuSeries;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.SizeQuestion;
import org.brokercast.model.recording.SizeRecording;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/** Records what {@code size} needs within a budget: it warms the broker up, surveys its memory, and repeats the plan under the cap. */
public final class SizeRecorder {
    /** With fewer connections, memory and growth cannot be told from noise. */
    private static final int LEAST_CLIENTS = 600;

    private static final int TRIAL_CLIENTS = 300;
    private static final int MOST_FAN_OUT = 1000;
    private static final double WARM_UP_SHARE = 0.36;
    private static final double CONNECTING_SHARE = 0.01;
    private static final int READINGS_PER_BUDGET = 400;
    private static final double SHORTEST_READING_MS = 300;
    private static final double LONGEST_READING_MS = 1000;

    private final Bench bench;
    private final CpuMeter meter;
    private final Budget time;
    private final Duration whole;
    private final Duration reading;
    private final int mostClients;
    private final boolean drops;

    private final Set<String> failed = new HashSet<>();
    private SizePlan plan;
    private @Nullable MemoryCosts memory;
    private @Nullable Double busiestThreadShare;
    private @Nullable Integer mostQos;

    private SizeRecorder(Bench bench, boolean drops, int mostClients, Budget time) {
        this.drops = drops;
        this.bench = bench;
        this.meter = new CpuMeter(bench);
        this.time = time;
        this.whole = time.left();
        this.reading = Units.ofMs(
                Math.max(SHORTEST_READING_MS, Math.min(LONGEST_READING_MS, Units.toMs(whole) / READINGS_PER_BUDGET)));
        this.mostClients = mostClients;
        this.plan = planFor(TRIAL_CLIENTS);
    }

    /**
     * Starts the broker, with its output in {@code folder}. Empty where an interrupt came before the first reading.
     *
     * @param settings with the fleet in its steady state, which is what is measured
     * @param fleet with its stages, which the recording keeps for later questions
     * @param mostClients the most connections to hold at once
     */
    public static Optional<SizeRecording> record(
            BrokerSpec spec,
            Settings settings,
            Profile fleet,
            SizeQuestion question,
            int mostClients,
            Budget time,
            Path folder,
            Progress progress,
            LoadWatcher watcher) {
        ClientLimit room = ClientLimit.ofFiles();
        int least =
                Math.max(LEAST_CLIENTS, settings.profile().leastClients() + TRIAL_CLIENTS + MemorySurvey.MORE_CLIENTS);
        InputException.require(
                mostClients >= least, "For this profile, " + Setting.MAX_CLIENTS + " must be at least " + least + ".");
        room.require(least);
        AtomicReference<SizeRecorder> made = new AtomicReference<>();
        try (Bench bench = Bench.open(
                spec.offeringTls(),
                settings,
                Preparation.warmedBy(uncapped -> {
                    fleet.requireQos(uncapped.settings().profile().highestQos());
                    made.set(new SizeRecorder(
                            uncapped,
                            Peak.anyDrop(fleet),
                            Math.min(mostClients, room.clients() - room.clients() / 10),
                            time));
                    Objects.requireNonNull(made.get()).prepare(spec.leastWarmup());
                }),
                folder,
                progress)) {
            bench.observe(watcher);
            return Objects.requireNonNull(made.get())
                    .record(question, bench.setup("size", bench.newRunner()).withProfile(fleet));
        } finally {
            Optional.ofNullable(made.get()).ifPresent(recorder -> recorder.meter.close());
        }
    }

    private SizePlan planFor(int wanted) {
        Profile own = bench.settings().profile();
        Profile fleet = own.standing() ? own : StandardFleets.PAIRS;
        int most = mostClients - MemorySurvey.MORE_CLIENTS;
        int clients =
                new Fleet(fleet, bench.settings().access()).mostClients(Math.min(most, fleet.leastClients() + wanted));
        // Under a small cap, one message to very many subscribers would take longer than a reading.
        while (clients - fleet.leastClients() > 2 * TRIAL_CLIENTS
                && new FleetTraffic(Roster.ofLoad(fleet, clients)).fanOut() > MOST_FAN_OUT) {
            clients -= (clients - fleet.leastClients()) / 4;
        }
        return new SizePlan(
                meter,
                bench.settings().cap(),
                own,
                clients,
                Math.min(most - fleet.leastClients(), Math.max(wanted, (int) Units.toMs(whole) / 20)));
    }

    /** Memory is surveyed on the fresh broker, since the plan's traffic leaves some behind. A warm broker connects more clients. */
    private void prepare(Duration leastWarmup) {
        attempt(new SizePlan.Task(
                "the highest QoS",
                false,
                unused -> mostQos =
                        bench.dialer().tryTopics(bench.settings().deadline(), 2).maximumQos()));
        SizePlan trial = plan;
        plan = planFor(affordableClients(trial.main()));
        surveyMemory();
        if (!leastWarmup.isZero()) {
            warmUp(trial, leastWarmup);
            plan = planFor(affordableClients(trial.main()));
        }
        watchThreads();
    }

    private int affordableClients(CpuSeries trial) {
        // The first time, Java itself is slow.

        meter.hold(trial.profile(), trial.clients(), trial.tls()).close();
        Countdown clock = new Countdown(Duration.ZERO);
        meter.hold(trial.profile(), trial.clients(), trial.tls()).close();
        double affordable = trial.clients() * CONNECTING_SHARE * Units.toMs(whole) / Units.toMs(clock.spent());
        return (int) Math.min(mostClients, Math.max(4 * TRIAL_CLIENTS, affordable));
    }

    private void warmUp(SizePlan trial, Duration least) {
        Duration allowed = Collections.min(
                List.of(least, bench.settings().mostWarmup(), Units.ofMs(WARM_UP_SHARE * Units.toMs(whole))));
        Countdown clock = new Countdown(allowed);
        while (!clock.expired()) {
            for (SizePlan.Task task : trial.round(drops)) {
                if (!clock.expired()) {
                    bench.progress().update("Warming up", clock.left());
                    attempt(task);
                }
            }
        }
        if (allowed.compareTo(least) < 0) {
            bench.progress()
                    .warn("The broker had " + Units.clock(allowed) + " of the " + Units.clock(least)
                            + " that it needs to be fully warm, so it may need less CPU than is said here. Raise "
                            + Setting.BUDGET + ".");
        }
    }

    private void surveyMemory() {
        bench.progress().update("Measuring memory", time.left());
        CpuSeries fleet = plan.main();
        if (fleet.clients() - fleet.profile().leastClients() < TRIAL_CLIENTS) {
            fleet = plan.busy(
                    fleet.purpose(),
                    false,
                    StandardFleets.PAIRS,
                    LEAST_CLIENTS - MemorySurvey.MORE_CLIENTS,
                    fleet.tls());
        }
        int least = fleet.profile().leastClients();
        CpuSeries fewer = plan.busy(
                fleet.purpose(),
                fleet.own(),
                fleet.profile(),
                least + Math.min((fleet.clients() - least) / 2, Math.max(TRIAL_CLIENTS, (fleet.clients() - least) / 4)),
                fleet.tls());
        CpuSeries largest = fleet;
        attempt(new SizePlan.Task(
                "memory",
                false,
                unused -> memory = MemorySurvey.of(bench, meter, fewer, largest).orElse(null)));
    }

    private void watchThreads() {
        CpuSeries main = plan.main();
        try (HeldLoad load = meter.holdPrimed(main)) {
            Map<String, Long> before = Accounts.threadTicks(bench.broker().pids());
            load.saturate(main.underWay(), reading.multipliedBy(2));
            LongSummaryStatistics ticks = Accounts.threadTicks(bench.broker().pids()).entrySet().stream()
                    .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
                    .summaryStatistics();
            busiestThreadShare = ticks.getSum() > 0 ? (double) ticks.getMax() / (double) ticks.getSum() : null;
        }
    }

    private Optional<SizeRecording> record(SizeQuestion question, Setup setup) {
        meter.startRecording();
        Map<String, Duration> took = new HashMap<>();
        try {
            for (boolean first = true, more = true; more; first = false) {
                more = round(first, took);
            }
        } catch (CancellationException interrupted) {
            // The budget sees the interrupt, and what was read so far still gives an answer.
            Thread.currentThread().interrupt();
            time.over();
        }

        return Optional.of(SizeRecording.of(setup, question, meter.series(), busiestThreadShare, memory, mostQos))
                .filter(recording -> recording.series(CpuSeries.Purpose.MAIN).isPresent());
    }

    /** Returns whether there is time for more. A task is not begun if it took longer last time than is left. */
    private boolean round(boolean first, Map<String, Duration> took) {
        for (SizePlan.Task task : plan.round(drops)) {
            boolean owed = task.needed() && !took.containsKey(task.subject());
            if (!owed && time.left().compareTo(took.getOrDefault(task.subject(), reading.multipliedBy(3))) < 0) {
                if (first) {
                    time.markCutShort();
                }
                return false;
            }
            bench.progress().update("Measuring " + task.subject(), time.left());
            Countdown clock = new Countdown(Duration.ZERO);
            attempt(task);
            took.put(task.subject(), clock.spent());
        }
        return true;
    }

    /** A broker may refuse what the user's own fleet never does, such as QoS 2, or topics outside its ACL. */
    private void attempt(SizePlan.Task task) {
        try {
            if (!failed.contains(task.subject())) {
                task.reading().accept(reading);
            }
        } catch (MachineException | InputException e) {
            if (task.needed() || bench.broker().death().isPresent()) {
                throw e;
            }
            failed.add(task.subject());
            bench.progress().warn("Nothing was learned of " + task.subject() + ". " + e.getMessage());
        }
    }
}
