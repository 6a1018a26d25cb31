package org.brokercast.model.lifecycle;

import java.util.List;
import java.util.SplittableRandom;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.Group;

/**
 * What one client does over a run: when it starts, which operation it sends next and when, how it pauses after a
 * failure, and how it tidies up. The recorder drives it in real time and the simulator in virtual time, so that both
 * run the same experiment. Times are ms since the run began. It allocates nothing.
 */
public abstract class ClientLifecycle {
    /** Keeps a client without think time from hammering a broker that refuses it. */
    private static final double PAUSE_AFTER_FAILURE_MS = 100;

    private static final int TIDY_TRIES = 3;

    protected final int index;
    protected final Group group;
    private final FeatureTracker load;
    private final Schedule schedule;
    private final SplittableRandom random;
    private final Pacer pacer;
    private Activity activity = Activity.STARTING;
    private Phase phase = Phase.TIDY;
    private List<Operation> tidying = List.of();
    private int session = -1;
    private int stepsLeft;
    private int tidyTries;
    private boolean onBroker;
    private boolean awaited;
    private boolean stopping;
    private Operation operation = Operation.CONNECT;
    private int topic;
    private int payloadBytes;
    private double dueMs;
    private boolean timed;

    private enum Activity {
        STARTING,
        PAUSING,
        WAITING,
        LISTENING,
        RETIRED
    }

    /** The same stream of random numbers gives the same sessions, whatever the broker answers. */
    protected ClientLifecycle(int index, Group group, FeatureTracker load, Schedule schedule, SplittableRandom random) {
        this.index = index;
        this.group = group;
        this.load = load;
        this.schedule = schedule;
        this.random = random;
        this.pacer = new Pacer(group, random::nextDouble);
    }

    /** Asks for {@link #wake} to be called at a time that may have passed. It replaces an earlier request. */
    protected abstract void wakeAt(double timeMs);

    /**
     * Sends an operation, and calls {@link #ended} later.
     *
     * @param timed whether it keeps to a fixed rate, so that its latency counts from {@code dueMs}
     */
    protected abstract void send(Operation operation, int topic, int payloadBytes, double dueMs, boolean timed);

    /** A session begins. A {@code fresh} one needs a client id of which the broker knows nothing. */
    protected abstract void sessionBegan(boolean fresh);

    /** A session has run to its end, or to a failure. */
    protected abstract void sessionEnded();

    /** A session could not be removed from the broker. */
    protected void leftBehind() {}

    /** The client will do nothing more. */
    protected void retired() {}

    protected final Phase phase() {
        return phase;
    }

    /** The number of the present session, from 0. */
    protected final int session() {
        return session;
    }

    public final void start() {
        awaited = schedule.steady() && group.habit() != Group.Habit.VISIT;
        if (awaited) {
            schedule.await();
        }
        wakeAt(schedule.startMs(random.nextDouble()));
    }

    public final void wake(double nowMs) {
        if (activity == Activity.STARTING) {
            beginSession(nowMs);
        } else if (activity == Activity.PAUSING) {
            activity = Activity.WAITING;
            onBroker = true;
            if (phase == Phase.TIDY && operation == Operation.CONNECT) {
                load.forget(index);
            }
            send(operation, topic, payloadBytes, dueMs, timed);
        }
    }

    /** The operation under way has ended. After a failure, the client has closed its connection. */
    public final void ended(double nowMs, boolean success) {
        if (awaited) {
            awaited = false;
            schedule.arrived(nowMs);
        }
        if (!success) {
            load.leave(index);
        }
        if (phase == Phase.TIDY) {
            afterTidyStep(nowMs, success);
        } else if (!success || stepsLeft == 0) {
            endSession(nowMs, success);
        } else if (stopping) {
            giveUp(nowMs);
        } else {
            planStep(nowMs);
        }
    }

    /** The connection broke between operations. A listener has no next one that would fail, so it sends one. */
    public final void dropped(double nowMs) {
        if (activity == Activity.LISTENING) {
            plan(Operation.DISCONNECT, nowMs);
        }
    }

    /** Gives up the session before its next step. An operation under way, and tidying, run to their end. */
    public final void stop(double nowMs) {
        stopping = true;
        boolean idle = activity == Activity.STARTING
                || activity == Activity.LISTENING
                || (activity == Activity.PAUSING && phase != Phase.TIDY);
        if (idle && onBroker) {
            giveUp(nowMs);
        } else if (idle) {
            retire();
        }
    }

    private void beginSession(double nowMs) {
        if (stopping || (session >= 0 && !schedule.steady())) {
            retire();
            return;
        }
        boolean fresh = phase == Phase.TIDY;
        if (fresh) {
            load.forget(index);
            onBroker = false;
        }
        phase = group.active() ? schedule.begin(nowMs) : Phase.WARMUP;
        session++;
        stepsLeft = group.length();
        tidyTries = 0;
        sessionBegan(fresh);
        planStep(nowMs);
    }

    private void planStep(double nowMs) {
        Efsm state = load.client(index);
        operation = state.pickOperation(random.nextDouble());
        topic = state.pickTopic(operation, random.nextDouble());
        double sizeDraw = random.nextDouble();
        payloadBytes = operation == Operation.PUBLISH ? group.payload().pickBytes(sizeDraw) : 0;
        double pauseMs = state.pickPauseMs(random.nextDouble());
        timed = pacer.timed(pauseMs);
        dueMs = pacer.next(nowMs, pauseMs);
        stepsLeft--;
        activity = Activity.PAUSING;
        wakeAt(dueMs);
    }

    private void plan(Operation connectOrDisconnect, double atMs) {
        operation = connectOrDisconnect;
        topic = Step.NO_TOPIC;
        payloadBytes = 0;
        timed = false;
        dueMs = atMs;
        activity = Activity.PAUSING;
        wakeAt(atMs);
    }

    private void endSession(double nowMs, boolean success) {
        schedule.end(phase);
        sessionEnded();
        if (!success) {
            // The steps that were not run use up their draws, so that a failure does not change the later sessions.
            for (int i = Efsm.DRAWS_PER_STEP * stepsLeft; i > 0; i--) {
                random.nextDouble();
            }
            pacer.skipBacklog();
            tidy(nowMs + PAUSE_AFTER_FAILURE_MS);
        } else if (group.habit() == Group.Habit.VISIT) {
            tidy(nowMs);
        } else if (stopping) {
            giveUp(nowMs);
        } else if (group.active()) {
            beginSession(nowMs);
        } else {
            activity = Activity.LISTENING;
        }
    }

    /** If all clients tidied up at once, their connects would overflow the broker's listen queue. */
    private void giveUp(double nowMs) {
        tidy(nowMs + random.nextDouble() * schedule.stopSpreadMs());
    }

    private void tidy(double atMs) {
        phase = Phase.TIDY;
        tidying = load.client(index).tidying();
        stepsLeft = tidying.size();
        planTidyStep(atMs);
    }

    private void planTidyStep(double atMs) {
        plan(tidying.get(tidying.size() - stepsLeft--), atMs);
    }

    private void afterTidyStep(double nowMs, boolean success) {
        if (!success && ++tidyTries < TIDY_TRIES) {
            tidy(nowMs + PAUSE_AFTER_FAILURE_MS);
        } else if (success && stepsLeft > 0) {
            planTidyStep(nowMs);
        } else {
            if (!success) {
                leftBehind();
            }
            beginSession(nowMs);
        }
    }

    private void retire() {
        activity = Activity.RETIRED;
        retired();
    }
}
