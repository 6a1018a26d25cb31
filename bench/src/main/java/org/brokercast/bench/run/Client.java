package org.brokercast.bench.run;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import java.util.concurrent.Future;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Efsm;
import org.brokercast.model.session.Group;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Pacer;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Step;
import org.jspecify.annotations.Nullable;

/** One client of a case: runs sessions step by step, and tidies up what they leave on the broker. */
final class Client {
    /** Keeps a client without think time from hammering a broker that refuses it. */
    private static final double PAUSE_AFTER_FAILURE_MS = 100;

    private static final double MOST_STOP_SPREAD_MS = 1000;
    private static final int TIDY_TRIES = 3;
    private static final long NO_RANK = -1;

    private final CaseRun run;
    private final int index;
    private final Group group;
    private final Random random;
    private final Pacer pacer;
    private final Link link;

    /** The state in which the steps that were generated so far end. */
    private final Efsm planned;

    private final Deque<Step> steps = new ArrayDeque<>();
    private @Nullable Future<?> pause;
    private Phase phase = Phase.TIDY;
    private int session = -1;
    private int step;
    private long operations;
    private long rank = NO_RANK;
    private double slowestMs;
    private double withoutLagMs;
    private int tidyTries;
    private boolean onBroker;
    private boolean listening;
    private boolean awaited;

    Client(CaseRun run, int index, long seed) {
        this.run = run;
        this.index = index;
        this.group = run.roster.group(index);
        this.random = new Random(seed);
        this.pacer = new Pacer(group, random::nextDouble);
        this.planned = new Efsm(group);
        this.link = new Link(run, this, index);
    }

    void start() {
        awaited = run.schedule.steady() && group.habit() != Group.Habit.VISIT;
        if (awaited) {
            run.schedule.await();
        }
        pause = run.after(run.schedule.startMs(random.nextDouble()), this::beginSession);
    }

    /** Gives up the session before its next step. An operation under way, and tidying, run to their end. */
    void stop() {
        if (listening || (pause != null && (session < 0 || phase != Phase.TIDY) && pause.cancel(false))) {
            listening = false;
            pause = null;
            if (onBroker) {
                giveUp();
            } else {
                retire();
            }
        }
    }

    /** If all clients tidied up at once, their connects would overflow the broker's listen queue. */
    private void giveUp() {
        Profile profile = run.spec.profile();
        tidy(random.nextDouble()
                * Math.max(profile.rampUpMs(), Math.min(MOST_STOP_SPREAD_MS, profile.sessionMs() / 3)));
    }

    /** Drops everything at once. */
    void abort() {
        if (pause != null) {
            pause.cancel(false);
        }
        link.abort();
    }

    /** The connection broke between operations. A listener has no next one that would fail, so it sends one. */
    void dropped() {
        if (listening) {
            listening = false;
            steps.add(Step.immediate(Operation.DISCONNECT));
            pauseBeforeStep(0);
        }
    }

    private void retire() {
        link.release();
        run.retire();
    }

    private void beginSession() {
        if (run.stopping() || (session >= 0 && !run.schedule.steady())) {
            retire();
            return;
        }
        if (phase == Phase.TIDY) {
            planned.reset();
            link.renew();
            onBroker = false;
        }
        steps.addAll(run.sessionsOf(index).next(random, planned).steps());
        phase = group.active() ? run.schedule.begin(run.elapsedMs()) : Phase.WARMUP;
        rank = phase == Phase.MEASURE && run.scope.coversSessions(group) ? run.nextRank() : NO_RANK;
        session++;
        step = 0;
        slowestMs = 0;
        withoutLagMs = 0;
        tidyTries = 0;
        pauseBeforeStep(0);
    }

    private void pauseBeforeStep(double extraMs) {
        double nowMs = run.elapsedMs();
        double dueMs = pacer.next(nowMs, steps.getFirst().thinkMs()) + extraMs;
        pause = run.after(Math.max(0, dueMs - nowMs), () -> sendStep(dueMs, Math.max(nowMs, dueMs)));
    }

    private void sendStep(double dueMs, double freeMs) {
        Step next = steps.removeFirst();
        boolean timed = pacer.timed(next.thinkMs());
        pause = null;
        onBroker = true;
        if (phase == Phase.MEASURE && run.scope.covers(group, next.operation(), false)) {
            rank = run.nextRank();
        }
        run.throughput.sent(index, timed);
        link.send(
                next,
                new Row.Place(run.spec.id(), index, session, step++, phase, run.nextGlobalId(), operations++),
                timed ? new Attempt.Due(run.nanosAt(dueMs), run.nanosAt(freeMs)) : null);
    }

    /** The operation under way has ended. */
    void ended(Operation operation, Row.Outcome outcome) {
        if (awaited) {
            awaited = false;
            run.schedule.arrived(run.elapsedMs());
        }
        double extraMs = outcome.success() ? 0 : PAUSE_AFTER_FAILURE_MS;
        if (phase == Phase.TIDY) {
            afterTidyStep(outcome.success(), extraMs);
            return;
        }
        double latencyMs = outcome.success() ? outcome.estimateMs() : Double.POSITIVE_INFINITY;
        double lagFreeMs = (outcome.refused() ? latencyMs : outcome.latencyMs()) - outcome.lagMs();
        slowestMs = Math.max(slowestMs, latencyMs);
        withoutLagMs = Math.max(withoutLagMs, lagFreeMs);
        if (phase == Phase.MEASURE && run.scope.covers(group, operation, !outcome.success())) {
            report(rank == NO_RANK ? run.nextRank() : rank, latencyMs, lagFreeMs);
        }
        if (!outcome.success() || steps.isEmpty()) {
            endSession(outcome.success(), extraMs);
        } else if (run.stopping()) {
            giveUp();
        } else {
            pauseBeforeStep(0);
        }
    }

    private void report(long place, double latencyMs, double lagFreeMs) {
        run.results.add(new Watcher.SessionResult(place, latencyMs, lagFreeMs));
        rank = NO_RANK;
    }

    private void endSession(boolean success, double extraMs) {
        run.schedule.end(phase);
        if (rank != NO_RANK) {
            report(rank, slowestMs, withoutLagMs);
        }
        if (!success) {
            pacer.skipBacklog();
        }
        if (!success || group.habit() == Group.Habit.VISIT) {
            tidy(extraMs);
        } else if (run.stopping()) {
            giveUp();
        } else if (group.active()) {
            beginSession();
        } else {
            listening = true;
        }
    }

    private void afterTidyStep(boolean success, double extraMs) {
        if (!success && ++tidyTries < TIDY_TRIES) {
            tidy(extraMs);
        } else if (success && !steps.isEmpty()) {
            pauseBeforeStep(0);
        } else {
            if (!success) {
                steps.clear();
                run.leftBehind();
            }
            beginSession();
        }
    }

    private void tidy(double extraMs) {
        phase = Phase.TIDY;
        steps.clear();
        run.load.client(index).tidying().forEach(operation -> steps.add(Step.immediate(operation)));
        pauseBeforeStep(extraMs);
    }
}
