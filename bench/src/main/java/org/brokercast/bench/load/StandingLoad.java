package org.brokercast.bench.load;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.bench.Bench;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;
import org.brokercast.model.session.Group;
import org.brokercast.model.session.LoadStage;
import org.brokercast.model.session.Roster;

/** Leads a load whose clients keep their connections through its phases: connecting, warming up, measuring and draining. */
final class StandingLoad {
    private static final double POLL_MS = 50;
    private static final double WARMUP_STRETCH_MS = 1000;

    /** The warm-up ends with the first of its stretches in which Java compiled for less than this. */
    private static final long QUIET_COMPILER_MS = 40;

    /** How long after the end a client may still send what it is behind with: this, or a share of the duration. */
    private static final double LEAST_GRACE_MS = 500;

    private static final double GRACE_SHARE = 0.02;
    private static final double LAST_COPIES_MS = 100;
    private static final double SILENCE_MS = 1000;
    private static final int MOST_DEADLINES = 4;

    private final LoadPlan plan;
    private final Bench bench;
    private final LoadWatcher watcher;
    private final SharedState shared;
    private final LoadLoops loops;
    private final Timeline timeline;
    private LoadWatcher.Phase phase = LoadWatcher.Phase.CONNECTING;
    private boolean interrupted;
    private final List<LoadStage> drops = new ArrayList<>();

    private StandingLoad(Bench bench, SharedState shared, LoadLoops loops, LoadWatcher watcher) {
        this.plan = shared.plan;
        this.bench = bench;
        this.watcher = watcher;
        this.shared = shared;
        this.loops = loops;
        this.timeline = new Timeline(plan, bench.broker(), watcher);
    }

    static Measured run(Bench bench, LoadPlan plan, LoadWatcher watcher, Team team) {
        SharedState shared = new SharedState(plan, bench.dialer(), watcher.wantsRows(), team);
        try (LoadLoops loops = new LoadLoops(shared)) {
            try {
                return new StandingLoad(bench, shared, loops, watcher).run();
            } finally {
                long behind = loops.leave(bench.broker().death().isEmpty() ? plan.deadline() : Duration.ZERO);
                if (behind > 0 && !bench.broker().info().launched()) {
                    bench.progress()
                            .warn(Units.counted(behind, "kept session") + " could not be removed from the broker.");
                }
            }
        }
    }

    private Measured run() {
        Pace before = Pace.before(plan.profile().stages(), plan.rateFactor());
        double lastConnectMs = loops.connect(new Stretch(shared.ledger, before, shared.nowMs(), Double.MAX_VALUE));
        waitUntil(lastConnectMs + shared.deadlineMs, () -> connected() == shared.clients);
        if (plan.profile().groups().stream().anyMatch(Group::active)) {
            warmUp(before);
        }
        awaitTeam(before);
        if (stopped()) {
            endSecond();
            return new Measured(plan, timeline, connected(), 0, 0, 0, shared.stop.getNow(null), interrupted, null);
        }
        return measure();
    }

    /** Each stretch runs just what the measured one will, so that Java has nothing left to compile in that. */
    private void warmUp(Pace pace) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        Countdown time = new Countdown(plan.mostWarmup());
        for (long compiledMs = Long.MAX_VALUE; compiledMs > QUIET_COMPILER_MS && !time.expired() && !stopped(); ) {
            long before = compiler.getTotalCompilationTime();
            Stretch stretch =
                    begin(LoadWatcher.Phase.WARMING_UP, pace, Math.min(WARMUP_STRETCH_MS, Units.toMs(time.left())));
            waitUntil(stretch.endMs(), () -> false);
            compiledMs = compiler.getTotalCompilationTime() - before;
        }
    }

    /** The warm-up goes on until all workers are warm, and then until just before the time that they agree on. */
    private void awaitTeam(Pace pace) {
        if (shared.team.startMs().isEmpty() && !stopped()) {
            begin(LoadWatcher.Phase.WARMING_UP, pace, Double.MAX_VALUE);
            waitUntil(Double.MAX_VALUE, () -> shared.team.startMs().isPresent());
            waitUntil(shared.team.startMs().orElse(0) - 2 * SILENCE_MS - loops.settingUpMs(), () -> false);
        }
    }

    /** The order matters: no message enters the new ledger before every thread has handed in what it counted for the old. */
    private Stretch begin(LoadWatcher.Phase next, Pace pace, double lengthMs) {
        loops.each(loop -> loop.begin(null));
        if (next == LoadWatcher.Phase.MEASURING) {
            // What the warm-up left in the broker's queues must not hold up the messages that count.
            waitUntil(shared.nowMs() + SILENCE_MS, () -> loops.sum(loop -> loop.waiting() ? 1 : 0) == 0);
        }
        // Workers warm up out of step, so where they send to each other they keep their first ledger until then.
        if (next.counts() || !shared.team.crosses()) {
            shared.openLedger(next.counts() ? shared.team.key() : Ledger.newKey());
        }
        endSecond();
        phase = next;
        double startMs = shared.nowMs() + loops.settingUpMs();
        if (next.counts()) {
            shared.team.requireInTime(startMs);
            startMs = Math.max(startMs, shared.team.startMs().orElseThrow());
        }
        Stretch stretch = new Stretch(shared.ledger, pace, startMs, startMs + lengthMs);
        timeline.resumeAt(startMs);
        loops.each(loop -> loop.begin(stretch));
        return stretch;
    }

    private Measured measure() {
        Stretch stretch = begin(
                LoadWatcher.Phase.MEASURING,
                new Pace(plan.profile().stages(), plan.rateFactor()),
                Units.toMs(plan.duration()));
        double cpuBefore = Measured.processCpuSeconds();
        List<Double> threadsBefore = loops.all(loop -> threadCpuMs());
        followStages(stretch);
        waitUntil(stretch.endMs(), () -> false);
        double endMs = Math.min(stretch.endMs(), shared.nowMs());
        List<Double> threadsAfter = loops.all(loop -> threadCpuMs());
        int connected = (int) Math.min(shared.clients, loops.sum(loop -> loop.connected + loop.awayByPlan));
        endSecond();
        phase = LoadWatcher.Phase.DRAINING;
        waitUntil(
                endMs + Math.max(LEAST_GRACE_MS, GRACE_SHARE * Units.toMs(plan.duration())),
                () -> loops.sum(loop -> loop.behind() ? 1 : 0) == 0);
        // After an early end, what was due in the last moment may simply not have had its turn.
        double dueBeforeMs = stopped() ? endMs - LEAST_GRACE_MS : endMs;
        loops.each(loop -> {
            loop.clients.forEach(client -> client.giveUpBacklog(dueBeforeMs));
            loop.begin(null);
        });
        double sentUntilMs = Math.max(
                endMs, (double) loops.read(loop -> (long) loop.lastSentMs).getMax());
        boolean settled = drain();
        double cpuSeconds = Measured.processCpuSeconds() - cpuBefore;
        shared.openLedger(Ledger.newKey());
        endSecond();
        countMissing(stretch.ledger(), settled);
        shared.team.drained(settled);
        double busiestMs = IntStream.range(0, threadsAfter.size())
                .mapToDouble(i -> threadsAfter.get(i) - threadsBefore.get(i))
                .max()
                .orElseThrow();
        return new Measured(
                plan,
                timeline,
                connected,
                Math.max(0, sentUntilMs - stretch.startMs()) / 1000,
                cpuSeconds,
                busiestMs / Math.max(1, endMs - stretch.startMs()),
                shared.stop.getNow(null),
                interrupted,
                null);
    }

    private static double threadCpuMs() {
        return (double) ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e6;
    }

    private void followStages(Stretch stretch) {
        double atMs = stretch.startMs();
        for (LoadStage stage : plan.profile().stages()) {
            waitUntil(Math.min(atMs, stretch.endMs()), () -> false);
            if (stopped() || atMs >= stretch.endMs()) {
                return;
            }
            if (stage.drop() != null) {
                loops.drop(stage);
                drops.add(stage);
            }
            if (stage.drop() != null || stage.spike() != null) {
                timeline.recoveries.begin(stage, atMs);
            }
            atMs += Units.toMs(stage.length());
        }
    }

    /** Waits for the messages on their way, and says whether those that are still missing can be called lost. */
    private boolean drain() {
        shared.draining = true;
        loops.each(loop -> loop.clients.forEach(LoadClient::hurry));
        double sinceMs = shared.nowMs();
        double lastArrivalMs = sinceMs;
        for (long before = -1; ; pause(shared.nowMs() + POLL_MS)) {
            long missing = missing();
            double nowMs = shared.nowMs();
            lastArrivalMs = missing == before ? lastArrivalMs : nowMs;
            before = missing;
            if (shared.team.allArrived(missing) && loops.sum(loop -> loop.waiting() ? 1 : 0) == 0) {
                pause(nowMs + LAST_COPIES_MS);
                return true;
            }
            boolean silent = nowMs - lastArrivalMs >= Math.min(SILENCE_MS, shared.deadlineMs / 2);
            if (nowMs - sinceMs >= shared.deadlineMs && silent) {
                return true;
            }
            if (nowMs - sinceMs
                    >= (stopped()
                            ? SILENCE_MS
                            : plan.patient() ? MOST_DEADLINES * shared.deadlineMs : shared.deadlineMs)) {
                return false;
            }
        }
    }

    private long missing() {
        return timeline.total.get(Tally.Count.DUE)
                - timeline.total.arrived()
                + loops.sum(loop -> loop.tally.get(Tally.Count.DUE) - loop.tally.arrived());
    }

    /** The inboxes that may miss messages. Where those are another worker's, the plan must tell. */
    private Set<Integer> excused() {
        Roster roster = plan.roster();
        Stream<Integer> clients = shared.team.crosses()
                ? IntStream.range(0, roster.clients())
                        .filter(client -> drops.stream().anyMatch(stage -> LoadLoops.drops(stage, roster, client))
                                && LoadClient.missesWhileAway(roster.group(client), plan.profile()))
                        .boxed()
                : loops
                        .all(loop -> loop.clients.stream()
                                .filter(LoadClient::excused)
                                .map(client -> client.client)
                                .toList())
                        .stream()
                        .flatMap(List::stream);
        return clients.map(shared.streams::inboxOf).collect(Collectors.toSet());
    }

    /** Where messages cross, a worker's counts may be below 0, and only their sums over all workers mean something. */
    private void countMissing(Ledger ledger, boolean settled) {
        Set<Integer> excused = excused();
        IntToLongFunction missing = ledger.missingByInbox();
        for (int inbox = 0; inbox < plan.roster().clients(); inbox++) {
            long count = shared.team.crosses() ? missing.applyAsLong(inbox) : Math.max(0, missing.applyAsLong(inbox));
            boolean away = excused.contains(inbox);
            timeline.total.add(
                    away ? Tally.Count.MISSED_WHILE_AWAY : settled ? Tally.Count.LOST : Tally.Count.UNSETTLED, count);
            timeline.total.add(
                    Tally.Count.NEVER_TIMED,
                    away || plan.roster().group(inbox).setup().connection().readRate() != null ? 0 : count);
        }
    }

    private int connected() {
        return (int) loops.sum(loop -> loop.connected);
    }

    private boolean stopped() {
        return interrupted || shared.stop.isDone();
    }

    private void waitUntil(double ms, BooleanSupplier done) {
        while (!stopped() && shared.nowMs() < ms && !done.getAsBoolean()) {
            pause(ms);
        }
    }

    /** Sleeps for a moment, at most until a time, and looks after the seconds, the broker and Ctrl-C. */
    private void pause(double untilMs) {
        double nowMs = shared.nowMs();
        LockSupport.parkNanos(Math.round(1e6
                * (Math.min(Math.min(untilMs, nowMs + 2 * POLL_MS), timeline.secondEndsMs()) - nowMs)));
        interrupted |= Thread.interrupted();
        if (phase.counts() && !plan.profile().stages().isEmpty() && loops.sum(loop -> loop.awayByPlan) == 0) {
            timeline.recoveries.allBack(shared.nowMs());
        }
        if (timeline.secondIsOver(shared.nowMs())) {
            endSecond();
            bench.presence().look();
        }
        bench.broker().death().ifPresent(how -> shared.stop.complete("The broker died: " + how));
    }

    private void endSecond() {
        List<LoadWatcher.Timing> rows = new ArrayList<>();
        double nowMs = shared.nowMs();
        long connected = loops.sum(loop -> {
            synchronized (rows) {
                loop.handOver(timeline.current, rows);
            }
            return loop.connected;
        });
        rows.stream()
                .filter(row -> phase.counts() || row.kind() == LoadLatency.CONNECT)
                .forEach(watcher::row);
        shared.team.second(() -> new WorkerSecond(
                timeline.secondStartMs(),
                nowMs,
                phase,
                (int) connected,
                (int) loops.sum(loop -> loop.awayByPlan),
                !shared.draining,
                timeline.current.pack()));
        timeline.endSecond(nowMs, phase, (int) connected);
    }
}
