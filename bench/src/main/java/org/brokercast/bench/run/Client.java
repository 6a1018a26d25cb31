package org.brokercast.bench.run;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import java.util.concurrent.Future;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Step;
import org.jspecify.annotations.Nullable;

/** One client of a case: runs sessions step by step, and tidies up after each. */
final class Client {
    /** Keeps a client without think time from hammering a broker that refuses it. */
    private static final double PAUSE_AFTER_FAILURE_MS = 100;

    private static final double MOST_STOP_SPREAD_MS = 1000;
    private static final int TIDY_TRIES = 3;

    private final CaseRun run;
    private final int index;
    private final Random random;
    private final Link link;
    private final Deque<Step> steps = new ArrayDeque<>();
    private @Nullable Future<?> pause;
    private Phase phase = Phase.TIDY;
    private int session = -1;
    private int step;
    private long operations;
    private long rank;
    private double slowestMs;
    private double withoutLagMs;
    private int tidyTries;

    Client(CaseRun run, int index, long seed) {
        this.run = run;
        this.index = index;
        this.random = new Random(seed);
        this.link = new Link(run, this, index);
    }

    void start() {
        pause = run.after(run.schedule.startMs(random.nextDouble()), this::beginSession);
    }

    /** Gives up the session before its next step. An operation under way, and tidying, run to their end. */
    void stop() {
        if (pause != null && (session < 0 || phase != Phase.TIDY) && pause.cancel(false)) {
            pause = null;
            if (step == 0) {
                run.retire();
            } else {
                giveUp();
            }
        }
    }

    /** If all clients tidied up at once, their connects would overflow the broker's listen queue. */
    private void giveUp() {
        tidy(random.nextDouble()
                * Math.min(MOST_STOP_SPREAD_MS, run.spec.profile().sessionMs() / 3));
    }

    /** Drops everything at once. */
    void abort() {
        if (pause != null) {
            pause.cancel(false);
        }
        link.abort();
    }

    private void beginSession() {
        if (run.stopping() || (session >= 0 && !run.schedule.steady())) {
            run.retire();
            return;
        }
        steps.addAll(run.sessions.next(random).steps());
        phase = run.schedule.begin(run.elapsedMs());
        rank = phase == Phase.MEASURE ? run.nextRank() : -1;
        session++;
        step = 0;
        slowestMs = 0;
        withoutLagMs = 0;
        tidyTries = 0;
        link.renew();
        pauseBeforeStep(0);
    }

    private void pauseBeforeStep(double extraMs) {
        pause = run.after(steps.getFirst().thinkMs() + extraMs, this::sendStep);
    }

    private void sendStep() {
        pause = null;
        link.send(
                steps.removeFirst(),
                new Row.Place(run.spec.id(), index, session, step++, phase, run.nextGlobalId(), operations++));
    }

    /** The operation under way has ended. */
    void ended(Row.Outcome outcome) {
        double extraMs = outcome.success() ? 0 : PAUSE_AFTER_FAILURE_MS;
        if (phase == Phase.TIDY) {
            afterTidyStep(outcome.success(), extraMs);
            return;
        }
        double latencyMs = outcome.success() ? outcome.durationMs() : Double.POSITIVE_INFINITY;
        slowestMs = Math.max(slowestMs, latencyMs);
        withoutLagMs = Math.max(withoutLagMs, (outcome.refused() ? latencyMs : outcome.durationMs()) - outcome.lagMs());
        if (!outcome.success() || steps.isEmpty()) {
            run.sessionEnded(phase, new Watcher.SessionResult(rank, slowestMs, withoutLagMs));
            tidy(extraMs);
        } else if (run.stopping()) {
            giveUp();
        } else {
            pauseBeforeStep(0);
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
