package org.brokercast.model.lifecycle;

import java.util.List;
import java.util.SplittableRandom;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.Group;
import org.jspecify.annotations.Nullable;

/**
 * What one client does over a run: when it starts, which operation it sends next and when, how it comes back after a
 * drop or a failure, and how it tidies up. The engine drives it in real time and the simulator in virtual time, so that
 * both run the same experiment. Times are in ms. It allocates nothing.
 */
public abstract class ClientLifecycle<C extends Call<C>> {
    /** Keeps a client without think time from hammering a broker that refuses it. */
    private static final double PAUSE_AFTER_FAILURE_MS = 100;

    private static final int TIDY_TRIES = 3;

    protected final int index;
    protected final Group group;
    private final FeatureTracker features;
    private final Efsm state;
    private final Schedule schedule;
    private final SplittableRandom random;
    private final Pacer pacer;
    private final boolean standing;
    private final int window;
    private Activity activity = Activity.STARTING;
    private Phase phase = Phase.TIDY;
    private List<Operation> tidying = List.of();
    private int session = -1;
    private int step;
    private int stepsLeft;
    private int tidyTries;
    private int failures;
    private boolean onBroker;
    private boolean awaited;
    private boolean stopping;
    private boolean dropping;

    // The step that is planned.
    private Operation operation = Operation.CONNECT;
    private int topic;
    private int payloadBytes;
    private double pauseMs;
    private double dueMs;

    // The calls that are not completed, in the order in which they were sent.
    private @Nullable C oldest;
    private @Nullable C newest;
    private int underWay;

    /** The same stream of random numbers gives the same sessions, whatever the broker answers. */
    protected ClientLifecycle(int index, Population all, SplittableRandom random) {
        this.index = index;
        this.group = all.roster().group(index);
        this.features = all.features();
        this.state = features.client(index);
        this.schedule = all.schedule();
        this.random = random;
        this.pacer = new Pacer(group, all.seed(), index);
        this.standing = group.standing() && schedule.steady();
        this.window = standing && group.pipelined() ? group.window() : 1;
    }

    /** Asks for {@link #wake} to be called at a time that may have passed, or may never come. It replaces an earlier request. */
    protected abstract void wakeAt(double timeMs);

    protected abstract C newCall();

    /** Sends an operation, and calls {@link #ended} later, but not from within this method. */
    protected abstract void send(C call);

    /** A call is given up, since another one has failed and taken the connection with it. */
    protected abstract void abandon(C call);

    /** A call has ended, and so have all before it. */
    protected abstract void completed(C call);

    /** The client takes an id of which the broker knows nothing. */
    protected void renew() {}

    /** The client loses its connection without a word, and connects again at a time. */
    protected void cut(double backMs) {}

    /** A session could not be removed from the broker. */
    protected void leftBehind() {}

    /** The client will do nothing more. */
    protected void retired() {}

    /** Whether it sends on without waiting for the answers. */
    protected final boolean pipelined() {
        return window > 1;
    }

    /** Whether it has its connection and, unless it subscribes as it pleases, its subscriptions. */
    protected final boolean ready() {
        return state.connected() && !state.owesSubscription();
    }

    /** Returns when it will begin its first session. */
    public final double start() {
        awaited = schedule.awaits(group);
        schedule.firstStretch(group).ifPresent(pacer::follow);
        double startMs = schedule.startMs(index, random.nextDouble());
        wakeAt(startMs);
        return startMs;
    }

    public final void wake(double nowMs) {
        if (activity == Activity.PAUSING) {
            transmit(nowMs);
        } else if (activity == Activity.AWAY && group.active() && stepsLeft > 0) {
            planStep(nowMs);
        } else if (activity == Activity.STARTING || activity == Activity.AWAY) {
            beginSession(nowMs);
        }
    }

    /** From now on its operations fall within a stretch. A client that only publishes begins a new session with it. */
    public final void follow(Stretch stretch, double nowMs) {
        pacer.follow(stretch);
        if (phase == Phase.TIDY || !group.active()) {
            return;
        }
        if (standing && step > 0) {
            closeSession();
            numberSession();
        }
        if (activity.planning()) {
            planAt(pacer.next(nowMs, pauseMs));
        }
    }

    private void transmit(double nowMs) {
        if (underWay >= window) {
            activity = Activity.BLOCKED;
            return;
        }
        activity = Activity.WAITING;
        onBroker = true;
        if (phase == Phase.TIDY && operation == Operation.CONNECT) {
            features.forget(index);
        } else if (phase != Phase.TIDY && step == 0 && standing && group.active()) {
            phase = schedule.begin(nowMs);
        }
        C call = enqueue();
        call.last = --stepsLeft == 0;
        send(call);
        if (window > 1 && call.operation == Operation.PUBLISH) {
            proceed(nowMs);
        }
    }

    private C enqueue() {
        C call = newCall();
        call.operation = operation;
        call.topic = topic;
        call.payloadBytes = payloadBytes;
        call.dueMs = dueMs;
        call.timed = pacer.timed(pauseMs);
        call.session = session;
        call.step = step++;
        call.phase = phase;
        call.over = false;
        call.next = null;
        if (newest == null) {
            oldest = call;
        } else {
            newest.next = call;
        }
        newest = call;
        underWay++;
        return call;
    }

    /** An operation has ended. After a failure, the client has closed its connection. */
    public final void ended(C call, double nowMs, boolean success) {
        if (awaited) {
            awaited = false;
            schedule.arrived(nowMs);
        }
        call.over = true;
        underWay--;
        if (!success) {
            abandonAll();
        } else if (phase != Phase.TIDY) {
            failures = 0;
        }
        completeInOrder();
        if (phase == Phase.TIDY) {
            afterTidyStep(nowMs, success);
        } else if (!success) {
            afterFailure(nowMs);
        } else if (activity == Activity.BLOCKED) {
            transmit(nowMs);
        } else if (activity == Activity.WAITING && underWay == 0) {
            proceed(nowMs);
        }
    }

    private void abandonAll() {
        features.leave(index);
        for (C other = oldest; other != null; other = other.next) {
            if (!other.over) {
                other.over = true;
                abandon(other);
            }
        }
        underWay = 0;
        closeSession();
    }

    private void completeInOrder() {
        for (C done = oldest; done != null && done.over; done = oldest) {
            oldest = done.next;
            newest = oldest == null ? null : newest;
            if (done.last) {
                schedule.end(done.phase);
            }
            completed(done);
        }
    }

    /** Makes the call that was sent last the end of its session. */
    private void closeSession() {
        if (newest != null) {
            newest.last = true;
        } else if (stepsLeft > 0) {
            schedule.end(phase);
        }
    }

    private void proceed(double nowMs) {
        if (stepsLeft == 0 && group.habit() == Group.Habit.VISIT) {
            tidy(nowMs);
        } else if (stopping) {
            giveUp(nowMs);
        } else if (dropping && state.connected()) {
            leaveByPlan(nowMs);
        } else if (!group.active() && ready()) {
            activity = Activity.LISTENING;
        } else if (stepsLeft > 0) {
            planStep(nowMs);
        } else {
            beginSession(nowMs);
        }
    }

    /** The connection broke between operations. A client that means to keep it sends one at once, which then fails. */
    public final void broke(double nowMs) {
        if (activity == Activity.LISTENING || (standing && activity == Activity.PAUSING && phase != Phase.TIDY)) {
            plan(Operation.DISCONNECT, nowMs);
        }
    }

    /** Loses its connection as a stage demands, if it has one, once the operations under way have ended. */
    public final void drop(double nowMs) {
        if (state.connected() && phase != Phase.TIDY && !stopping) {
            dropping = true;
            activity = Activity.WAITING;
            if (underWay == 0) {
                leaveByPlan(nowMs);
            }
        }
    }

    private void leaveByPlan(double nowMs) {
        double backMs = nowMs + pacer.backOffMs(0);
        cut(backMs);
        stayAway(backMs);
    }

    private void stayAway(double backMs) {
        dropping = false;
        pacer.skipBacklog();
        features.leave(index);
        if (!group.keepsSession()) {
            features.forget(index);
        }
        activity = Activity.AWAY;
        wakeAt(backMs);
    }

    /** Gives up the session before its next step. Operations under way, and tidying, run to their end. */
    public final void stop(double nowMs) {
        boolean idle = !stopping
                && activity != Activity.WAITING
                && activity != Activity.RETIRED
                && !(activity.planning() && phase == Phase.TIDY);
        stopping = true;
        if (idle && underWay > 0) {
            activity = Activity.WAITING;
        } else if (idle && onBroker) {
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
        if (phase == Phase.TIDY) {
            features.forget(index);
            onBroker = false;
            renew();
        }
        // A session of a client that only publishes begins with its first operation, since the last may still be under
        // way.
        phase = group.active() && !standing ? schedule.begin(nowMs) : Phase.WARMUP;
        tidyTries = 0;
        numberSession();
        planStep(nowMs);
    }

    private void numberSession() {
        session++;
        step = 0;
        stepsLeft = group.length();
    }

    private void planStep(double nowMs) {
        dropping = false;
        operation = state.pickOperation(random.nextDouble());
        topic = state.pickTopic(operation, random.nextDouble());
        double sizeDraw = random.nextDouble();
        payloadBytes = operation == Operation.PUBLISH ? group.payload().pickBytes(sizeDraw) : 0;
        pauseMs = state.pickPauseMs(random.nextDouble());
        planAt(pacer.next(nowMs, pauseMs));
    }

    private void plan(Operation connectOrDisconnect, double atMs) {
        operation = connectOrDisconnect;
        topic = Step.NO_TOPIC;
        payloadBytes = 0;
        pauseMs = 0;
        planAt(atMs);
    }

    private void planAt(double ms) {
        dueMs = ms;
        activity = Activity.PAUSING;
        wakeAt(ms);
    }

    private void afterFailure(double nowMs) {
        // The steps that were not run use up their draws, so that a failure does not change the later sessions.
        for (int i = Efsm.DRAWS_PER_STEP * stepsLeft; i > 0; i--) {
            random.nextDouble();
        }
        stepsLeft = 0;
        pacer.skipBacklog();
        boolean backsOff = !stopping && (standing || group.setup().connection().reconnect() != null);
        double backMs = nowMs + (backsOff ? pacer.backOffMs(failures++) : PAUSE_AFTER_FAILURE_MS);
        if (standing && !stopping) {
            stayAway(backMs);
        } else {
            tidy(backMs);
        }
    }

    /** If all clients tidied up at once, their connects would overflow the broker's listen queue. */
    private void giveUp(double nowMs) {
        tidy(nowMs + random.nextDouble() * schedule.stopSpreadMs());
    }

    private void tidy(double atMs) {
        phase = Phase.TIDY;
        tidying = state.tidying();
        stepsLeft = tidying.size();
        plan(tidying.get(0), atMs);
    }

    private void afterTidyStep(double nowMs, boolean success) {
        if (!success && ++tidyTries < TIDY_TRIES) {
            tidy(nowMs + PAUSE_AFTER_FAILURE_MS);
        } else if (success && stepsLeft > 0) {
            plan(tidying.get(tidying.size() - stepsLeft), nowMs);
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
