package org.brokercast.engine.session;

import io.netty.buffer.ByteBufAllocator;
import java.net.InetAddress;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import org.brokercast.engine.drive.Client;
import org.brokercast.engine.drive.LoadLoop;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.engine.tally.Lanes;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.lifecycle.ClientLifecycle;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Group;
import org.jspecify.annotations.Nullable;

/** Drives one client's life cycle in real time, and enters its operations in the tally. */
final class SessionClient extends ClientLifecycle<LiveCall> implements Client {
    /** A slow consumer has read its backlog once nothing has come for so long. */
    private static final double QUIET_MS = 300;

    private final SessionLoop sessions;
    private final LoadLoop loop;
    private final OperationTimer timer;
    private @Nullable Future<?> pause;

    /** In a load. Its operations count where they fall within this. */
    private @Nullable Stretch stretch;

    private @Nullable Backlog backlog;

    /** When its next operation could be sent at the earliest. */
    private double freeMs;

    private boolean started;
    private boolean everConnected;
    private boolean dropped;
    private boolean failedSinceDrop;
    private boolean retired;
    private boolean leftBehind;

    SessionClient(SessionLoop sessions, int index, @Nullable InetAddress source, SplittableRandom random) {
        super(index, sessions.all, random);
        this.sessions = sessions;
        this.loop = sessions.loop;
        this.timer = new OperationTimer(sessions, this, index, source);
    }

    private double nowMs() {
        return loop.shared.nowMs();
    }

    @Override
    protected void wakeAt(double timeMs) {
        cancelPause();
        double nowMs = nowMs();
        freeMs = Math.max(nowMs, timeMs);
        if (timeMs < Double.POSITIVE_INFINITY) {
            pause = loop.after(timeMs - nowMs, () -> {
                pause = null;
                markStarted(group.habit() == Group.Habit.VISIT);
                wake(nowMs());
            });
        }
    }

    private void cancelPause() {
        if (pause != null) {
            pause.cancel(false);
        }
    }

    private void markStarted(boolean now) {
        loop.started += now && !started ? 1 : 0;
        started |= now;
    }

    @Override
    protected LiveCall newCall() {
        return new LiveCall(index, timer);
    }

    /** Whether the tally and the ledger's account are to hold an operation. */
    boolean counts(LiveCall call) {
        double atMs = call.timed ? call.dueMs : call.sentMs;
        return stretch == null
                ? call.phase == Phase.MEASURE
                : stretch.counts() && atMs >= stretch.startMs() && atMs < stretch.endMs();
    }

    /** The round that its message bears. A case tallies round 0 alone. */
    int round(LiveCall call) {
        return stretch != null && (counts(call) || !stretch.counts())
                ? stretch.round()
                : stretch == null && counts(call) ? 0 : Stamps.ROUNDS - 1;
    }

    @Override
    protected void send(LiveCall call) {
        double nowMs = nowMs();
        call.sentMs = nowMs;
        call.startMs = call.timed ? Math.min(nowMs, call.dueMs) : nowMs;
        call.lagBeforeMs =
                loop.lagMs(nowMs) - (call.timed && !pipelined() ? Math.max(0, nowMs - freeMs - LoadLoop.SLACK_MS) : 0);
        if (backlog != null && call.timed && counts(call)) {
            backlog.skipTo(call.dueMs);
        }
        if (sessions.journal != null) {
            sessions.journal.sent(call);
        }
        timer.send(call);
    }

    /** An operation has ended, perhaps with a failure that the client has already hung up on. */
    void finished(LiveCall call, double endMs, @Nullable Failure failure) {
        note(call, endMs, failure);
        boolean connected = failure == null && call.operation == Operation.CONNECT;
        everConnected |= connected;
        failedSinceDrop |= failure != null;
        if (dropped && (ready() || call.phase == Phase.TIDY)) {
            dropped = false;
            loop.awayByPlan--;
        }
        markStarted(failure != null || ready());
        ended(call, nowMs(), failure == null);
    }

    @Override
    protected void abandon(LiveCall call) {
        if (counts(call) && call.publication != null && call.publication.missing > 0) {
            sessions.awaitedUntilMs =
                    Math.max(sessions.awaitedUntilMs, call.sentMs + loop.shared.deadlineMs + QUIET_MS);
        }
        note(call, nowMs(), timer.giveUp(call));
    }

    private void note(LiveCall call, double endMs, @Nullable Failure failure) {
        if (failure != null) {
            tallyFailure(call, failure);
        } else if (call.operation != Operation.PUBLISH && call.phase != Phase.TIDY) {
            loop.time(LoadLatency.valueOf(call.operation.name()), null, index, call.startMs, endMs - call.startMs);
        }
        if (group.active() && !(pipelined() && call.timed) && stretch != null && counts(call)) {
            loop.stalled(index, call.sentMs, Math.min(endMs, stretch.endMs()));
        }
        if (sessions.journal != null) {
            call.outcome = call.outcome(endMs, failure, sessions.all.features().activeRequests(), loop.lagMs(nowMs()));
            sessions.journal.ended(call, failure, endMs);
        }
    }

    /** The outbox counts the publishes that were refused. */
    private void tallyFailure(LiveCall call, Failure failure) {
        if (call.operation != Operation.PUBLISH || !call.refused) {
            loop.error("a " + call.operation + " failed (" + failure.message().replaceFirst(": \\d+ subscribers.*", "")
                    + ")");
        }
        if (backlog != null) {
            backlog.excused = false;
        }
        if (call.operation != Operation.PUBLISH && call.phase != Phase.TIDY && group.active()) {
            // A failure ends the session, and with it the publishes that were to come.
            loop.count(loop.shared.lanes.streamsOf(index).findFirst().orElseThrow(), Tally.Count.UNSENT);
        }
    }

    @Override
    protected void completed(LiveCall call) {
        if (sessions.journal != null) {
            sessions.journal.completed(call);
        }
    }

    @Override
    protected void renew() {
        timer.renew();
    }

    @Override
    protected void cut(double backMs) {
        loop.awayByPlan += dropped ? 0 : 1;
        dropped = true;
        failedSinceDrop = false;
        if (backlog != null) {
            backlog.excuseFrom(nowMs() - ConnectionHabits.LAST_WORDS_MS);
        }
        timer.cut(backMs);
    }

    @Override
    protected void leftBehind() {
        leftBehind = true;
    }

    @Override
    protected void retired() {
        cancelPause();
        timer.release();
        loop.purging -= timer.leaving ? 1 : 0;
        retired = true;
    }

    void abort() {
        cancelPause();
        timer.abort();
    }

    @Override
    public int number() {
        return index;
    }

    @Override
    public double start(double startMs, double turnMs) {
        sessions.all.schedule().beginAt(startMs);
        return start();
    }

    /** Between two stretches it follows one that is over. */
    @Override
    public void begin(@Nullable Stretch next) {
        double nowMs = nowMs();
        stretch = next == null ? Objects.requireNonNull(stretch).endedAt(nowMs) : next;
        backlog = next != null && next.counts() && group.active() && group.rate() != null
                ? new Backlog(loop, index, next)
                : null;
        follow(stretch, nowMs);
    }

    @Override
    public boolean behind() {
        return backlog != null && backlog.before(nowMs()) > 0;
    }

    @Override
    public void giveUpBacklog(double ms) {
        if (backlog != null) {
            backlog.skipTo(ms);
        }
    }

    /** A recording's first connects are in its warm-up, or all at once, so it only has the thread reserve its buffers. */
    @Override
    public void rehearse() {
        if (sessions.journal == null) {
            timer.rehearse();
        } else {
            ByteBufAllocator.DEFAULT.ioBuffer().release();
        }
    }

    @Override
    public void drop() {
        drop(nowMs());
    }

    @Override
    public boolean waiting() {
        return timer.waiting();
    }

    @Override
    public void drain() {
        timer.drain();
    }

    @Override
    public void giveUp(Stretch ended) {
        timer.giveUp(ended);
    }

    @Override
    public boolean deaf() {
        return group.standing() && !group.filters().isEmpty() && !ready();
    }

    /** One that comes and goes, and has lost its connection since, has a failed operation to show for it. */
    @Override
    public boolean presentSince(double ms) {
        return group.standing()
                ? ready() || (dropped && !failedSinceDrop)
                : everConnected || (started && group.habit() == Group.Habit.VISIT);
    }

    @Override
    public boolean heardSince(double ms) {
        return timer.heardMs() >= ms;
    }

    @Override
    public void leave() {
        if (!retired && !timer.leaving) {
            timer.leaving = true;
            loop.purging++;
            stopOnceQuiet(nowMs());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The loop reports what its tasks throw.
    private void stopOnceQuiet(double leftAtMs) {
        boolean reading = !Lanes.timed(group)
                && nowMs() - timer.heardMs() < QUIET_MS
                && nowMs() < leftAtMs + loop.shared.deadlineMs;
        if (!group.active() && (reading || nowMs() < sessions.awaitedUntilMs)) {
            loop.after(QUIET_MS, () -> stopOnceQuiet(leftAtMs));
        } else {
            stop(nowMs());
        }
    }

    @Override
    public boolean leftSessionBehind() {
        return leftBehind || !retired;
    }
}
