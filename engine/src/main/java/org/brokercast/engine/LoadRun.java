package org.brokercast.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.brokercast.engine.drive.Client;
import org.brokercast.engine.drive.LoadLoop;
import org.brokercast.engine.drive.LoadLoops;
import org.brokercast.engine.drive.OtherWorkers;
import org.brokercast.engine.drive.SharedState;
import org.brokercast.engine.drive.Site;
import org.brokercast.engine.drive.ThisMachine;
import org.brokercast.engine.ledger.Absence;
import org.brokercast.engine.ledger.Account;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.session.SessionLoop;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.MissingDeliveries;
import org.brokercast.engine.tally.Tally;
import org.brokercast.engine.tally.Timeline;
import org.brokercast.engine.tally.WorkerSecond;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Pace;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.LoadStage;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;

/** Leads a load through its phases: connecting, warming up, measuring and draining. */
public final class LoadRun {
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

    /** A broker that answers nobody for less than this is not called gone. */
    private static final double LEAST_ROLL_CALL_MS = 3000;

    private final LoadPlan plan;
    private final Site site;
    private final LoadWatcher watcher;
    private final Runnable everySecond;
    private final SharedState shared;
    private final LoadLoops loops;
    private final Timeline timeline;
    private LoadWatcher.Phase phase = LoadWatcher.Phase.CONNECTING;
    private boolean interrupted;

    public LoadRun(SharedState shared, LoadLoops loops, LoadWatcher watcher, Runnable everySecond) {
        this.plan = shared.plan;
        this.site = shared.site;
        this.watcher = watcher;
        this.everySecond = everySecond;
        this.shared = shared;
        this.loops = loops;
        this.timeline = new Timeline(plan, site.broker(), watcher);
    }

    public static Measured run(Bench bench, LoadPlan plan, LoadWatcher watcher, OtherWorkers team) {
        SharedState shared =
                new SharedState(plan, new ThisMachine(bench.broker(), bench.dialer()), watcher.wantsRows(), team);
        try (LoadLoops loops = new LoadLoops(shared)) {
            try {
                return new LoadRun(shared, loops, watcher, bench.presence()::look).run();
            } finally {
                long behind = loops.leave(bench.broker().death().isEmpty() ? plan.deadline() : Duration.ZERO);
                shared.sweep(bench.dialer(), behind, bench.progress());
            }
        }
    }

    public Measured run() {
        Pace before = Pace.before(plan.profile().stages(), plan.rateFactor());
        loops.deal(plan.standing() ? LoadLoops::standing : mixed(SessionLoop.forLoad(shared)));
        Stretch first = new Stretch(0, false, before, shared.nowMs(), Double.MAX_VALUE);
        loops.each(loop -> loop.begin(first));
        connect();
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

    /** Where a connect sets messages off, those who are to get them subscribe first. Other workers get a moment for that. */
    private void connect() {
        Roster roster = plan.roster();
        boolean inTurn = roster.streams().stream().anyMatch(MessageStream::countsEarly);
        IntPredicate first = client -> inTurn && roster.group(client).connectsFirst();
        if (inTurn) {
            int count = loops.count(client -> first.test(client.number()));
            double lastMs = loops.start(first);
            waitUntil(lastMs + shared.deadlineMs, () -> loops.sum(loop -> loop.started) == count);
            waitUntil(shared.clients < roster.clients() ? lastMs + SILENCE_MS : 0, () -> false);
        }
        waitUntil(
                loops.start(first.negate()) + shared.deadlineMs,
                () -> loops.sum(loop -> loop.started) == shared.clients);
    }

    /** Clients with streams keep their connection, also beside others that run sessions. */
    private Function<LoadLoop, Client.Maker> mixed(Function<LoadLoop, Client.Maker> sessions) {
        return loop -> {
            Client.Maker passing = sessions.apply(loop);
            return (number, source) ->
                    (plan.roster().group(number).needsLoad() ? LoadLoops.standing(loop) : passing).make(number, source);
        };
    }

    /** Each stretch runs just what the measured one will, so that Java has nothing left to compile in that. */
    private void warmUp(Pace pace) {
        double untilMs = shared.nowMs() + Units.toMs(plan.mostWarmup());
        for (long compiledMs = Long.MAX_VALUE;
                compiledMs > QUIET_COMPILER_MS && shared.nowMs() < untilMs && !stopped(); ) {
            long before = site.compiledMs();
            Stretch stretch =
                    begin(LoadWatcher.Phase.WARMING_UP, pace, Math.min(WARMUP_STRETCH_MS, untilMs - shared.nowMs()));
            waitUntil(stretch.endMs(), () -> false);
            compiledMs = site.compiledMs() - before;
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

    /** The order matters: no message of the new round is sent before every thread has handed in what it counted for the old. */
    private Stretch begin(LoadWatcher.Phase next, Pace pace, double lengthMs) {
        loops.each(loop -> loop.begin(null));
        if (next.counts()) {
            // What the warm-up left in the broker's queues must not hold up the messages that count.
            waitUntil(shared.nowMs() + SILENCE_MS, () -> !waiting());
            shared.nextRound();
            shared.ledger.forgetSlowest();
        }
        endSecond();
        phase = next;
        double startMs = shared.nowMs() + loops.settingUpMs();
        if (next.counts()) {
            shared.team.requireInTime(startMs);
            startMs = Math.max(startMs, shared.team.startMs().orElseThrow());
        }
        Stretch stretch = new Stretch(shared.round, next.counts(), pace, startMs, startMs + lengthMs);
        timeline.resumeAt(startMs);
        loops.each(loop -> loop.begin(stretch));
        return stretch;
    }

    private Measured measure() {
        Stretch stretch = begin(
                LoadWatcher.Phase.MEASURING,
                new Pace(plan.profile().stages(), plan.rateFactor()),
                Units.toMs(plan.duration()));
        double cpuBefore = site.processCpuSeconds();
        List<Double> threadsBefore = loops.all(loop -> site.threadCpuMs());
        int atStart = connected();
        int deaf = loops.count(Client::deaf);
        followStages(stretch);
        waitUntil(stretch.endMs(), () -> false);
        double endMs = Math.min(stretch.endMs(), shared.nowMs());
        List<Double> threadsAfter = loops.all(loop -> site.threadCpuMs());
        int atEnd = connected();
        endSecond();
        phase = LoadWatcher.Phase.DRAINING;
        double sentUntilMs = endSending(endMs);
        boolean silent = drain();
        double cpuSeconds = site.processCpuSeconds() - cpuBefore;
        int answering = stopped() ? atEnd : callRoll(endMs);
        closeAccount(stretch, silent, deaf);
        double busiestMs = IntStream.range(0, threadsAfter.size())
                .mapToDouble(i -> threadsAfter.get(i) - threadsBefore.get(i))
                .max()
                .orElseThrow();
        return new Measured(
                plan,
                timeline,
                Math.min(atStart, Math.min(atEnd, answering)),
                Math.max(0, sentUntilMs - stretch.startMs()) / 1000,
                cpuSeconds,
                busiestMs / Math.max(1, endMs - stretch.startMs()),
                shared.stop.getNow(null),
                interrupted,
                null);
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
            }
            if (stage.disturbs()) {
                timeline.recoveries.begin(stage, atMs);
            }
            atMs += Units.toMs(stage.length());
        }
    }

    /** Gives the clients a moment for what they are behind with, and returns when the last message went. */
    private double endSending(double endMs) {
        double graceMs = Math.max(LEAST_GRACE_MS, GRACE_SHARE * Units.toMs(plan.duration()));
        waitUntil(Math.max(endMs, shared.nowMs()) + graceMs, () -> loops.count(Client::behind) == 0);
        // After an early end, what was due in the last moment may simply not have had its turn.
        double dueBeforeMs = stopped() ? endMs - LEAST_GRACE_MS : endMs;
        loops.each(loop -> {
            loop.clients.forEach(client -> client.giveUpBacklog(dueBeforeMs));
            loop.begin(null);
        });
        return Math.max(
                endMs, (double) loops.read(loop -> (long) loop.lastSentMs).getMax());
    }

    /** Waits for the messages on their way, and says whether the broker has fallen silent, so that the rest is lost. */
    private boolean drain() {
        shared.draining = true;
        loops.each(loop -> loop.clients.forEach(Client::drain));
        double sinceMs = awakeMs();
        double lastArrivalMs = sinceMs;
        double lookedMs = Double.NEGATIVE_INFINITY;
        for (long before = arrived(); ; pause(shared.nowMs() + POLL_MS)) {
            long arrived = arrived();
            double nowMs = awakeMs();
            lastArrivalMs = arrived == before ? lastArrivalMs : nowMs;
            // The ledger's account takes long for a large fleet, so it is not drawn while messages still pour in.
            boolean look = arrived == before && nowMs - lookedMs >= Math.min(SILENCE_MS, (nowMs - sinceMs) / 2);
            before = arrived;
            if (look && shared.team.allArrived() && !waiting()) {
                lookedMs = nowMs;
                if (allSettled()) {
                    pause(shared.nowMs() + LAST_COPIES_MS);
                    return true;
                }
            }
            double waitedMs = nowMs - sinceMs;
            if (waitedMs >= shared.deadlineMs && nowMs - lastArrivalMs >= Math.min(SILENCE_MS, shared.deadlineMs / 2)) {
                return true;
            }
            if (waitedMs >= (stopped() ? SILENCE_MS : (plan.patient() ? MOST_DEADLINES : 1) * shared.deadlineMs)) {
                return false;
            }
        }
    }

    /** A clock that stands still while we pause, since the broker's silence proves nothing then. */
    private double awakeMs() {
        loops.each(LoadLoop::awake);
        return shared.nowMs() - shared.ledger.ownDelays.pausedMs();
    }

    private boolean allSettled() {
        Account account = shared.ledger.account();
        return account.of(Absence.AWAITED) + account.of(Absence.STORED) == 0;
    }

    private long arrived() {
        ToLongFunction<Tally> answers = tally -> tally.arrived() + tally.get(Tally.Count.ACKNOWLEDGED);
        return answers.applyAsLong(timeline.total) + loops.sum(loop -> answers.applyAsLong(loop.tally));
    }

    private boolean waiting() {
        return loops.count(Client::waiting) > 0;
    }

    /** {@code deaf} subscribers were not listening when the stretch began. */
    private void closeAccount(Stretch stretch, boolean silent, int deaf) {
        loops.each(loop -> loop.clients.forEach(client -> client.giveUp(stretch)));
        shared.round = SharedState.CLOSED;
        loops.each(LoadLoop::countUntimed);
        endSecond();
        MissingDeliveries.enter(shared.ledger.account(), plan.roster().streams(), silent, timeline.last);
        timeline.last.add(Tally.Count.ABSENCES, (long) deaf + loops.count(Client::deaf));
        timeline.total.add(timeline.last);
        shared.team.drained(silent);
    }

    /**
     * Counts the clients whose connection has worked since a time, and pings those that do not know. A socket stays open
     * while its broker is frozen or cut off, so it proves nothing by itself. Nor does a connect that has no answer yet.
     */
    private int callRoll(double sinceMs) {
        double patienceMs = Math.max(LEAST_ROLL_CALL_MS, shared.deadlineMs);
        loops.each(loop -> loop.clients.forEach(client -> client.callUnlessHeardSince(sinceMs)));
        double untilMs = awakeMs() + patienceMs + POLL_MS;
        while (!stopped() && loops.count(client -> client.undecidedSince(sinceMs)) > 0 && awakeMs() < untilMs) {
            pause(shared.nowMs() + POLL_MS / 5);
        }
        if (!stopped() && loops.count(client -> client.heardSince(sinceMs)) == 0) {
            site.probe(Units.ofMs(LEAST_ROLL_CALL_MS))
                    .filter(failure -> failure.kind() == Failure.Kind.CONNECTION)
                    .ifPresent(failure -> shared.stop.complete("The broker at "
                            + site.broker().endpoint() + " no longer answers (" + failure.message() + ")."));
        }
        return loops.count(client -> client.presentSince(interrupted ? Double.NEGATIVE_INFINITY : sinceMs));
    }

    private int connected() {
        return loops.count(client -> client.presentSince(Double.NEGATIVE_INFINITY));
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
        site.sleep(Math.min(Math.min(untilMs, nowMs + 2 * POLL_MS), timeline.secondEndsMs()) - nowMs);
        interrupted |= Thread.interrupted();
        if (phase.counts() && !plan.profile().stages().isEmpty()) {
            timeline.recoveries.look(shared.nowMs(), loops.sum(loop -> loop.awayByPlan) == 0);
        }
        if (timeline.secondIsOver(shared.nowMs())) {
            endSecond();
            everySecond.run();
        }
        shared.checkAlive();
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
                .filter(row -> phase.counts()
                        || row.kind() == LoadLatency.CONNECT
                        || (row.stream() != null && row.stream().countsEarly()))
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
