package org.brokercast.engine.run;

import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import org.brokercast.model.lifecycle.ClientLifecycle;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.Group;
import org.jspecify.annotations.Nullable;

/** Drives one client's life cycle in real time, and reports the sessions that count. */
final class LiveClient extends ClientLifecycle implements OperationTimer.Owner {
    private static final long NO_RANK = -1;

    private final ClientContext context;
    private final CaseControl control;
    private final OperationTimer timer;
    private @Nullable Future<?> pause;
    private long freeNanos;
    private int step;
    private long operations;
    private long rank = NO_RANK;
    private double slowestMs;
    private double withoutLagMs;

    LiveClient(ClientContext context, Set<OperationTimer> waiting, int index, Group group, SplittableRandom random) {
        super(index, group, context.load(), context.control().schedule, random);
        this.context = context;
        this.control = context.control();
        this.timer = new OperationTimer(context, waiting, this, index, group);
    }

    @Override
    protected void wakeAt(double timeMs) {
        cancelPause();
        long now = context.thread().nanos();
        long delayNanos = Math.max(0, control.nanosAt(timeMs) - now);
        freeNanos = now + delayNanos;
        pause = context.after(delayNanos, () -> {
            pause = null;
            wake(context.elapsedMs());
        });
    }

    private void cancelPause() {
        if (pause != null) {
            pause.cancel(false);
        }
    }

    @Override
    protected void sessionBegan(boolean fresh) {
        if (fresh) {
            timer.renew();
        }
        rank = phase() == Phase.MEASURE && control.scope.coversSessions(group) ? control.nextRank() : NO_RANK;
        step = 0;
        slowestMs = 0;
        withoutLagMs = 0;
    }

    @Override
    protected void send(Operation operation, int topic, int payloadBytes, double dueMs, boolean timed) {
        if (phase() == Phase.MEASURE && control.scope.covers(group, operation, false)) {
            rank = control.nextRank();
        }
        control.throughput.sent(index, timed);
        timer.send(
                new Step(operation, topic, payloadBytes, 0),
                new Row.Place(
                        control.spec.id(),
                        index,
                        session(),
                        step++,
                        phase(),
                        context.naming().nextGlobalId(),
                        operations++),
                timed ? new PendingOperation.PlannedTime(control.nanosAt(dueMs), freeNanos) : null);
    }

    @Override
    public void operationEnded(Operation operation, Row.Outcome outcome) {
        double latencyMs = outcome.success() ? outcome.estimateMs() : Double.POSITIVE_INFINITY;
        double lagFreeMs = (outcome.refused() ? latencyMs : outcome.latencyMs()) - outcome.lagMs();
        slowestMs = Math.max(slowestMs, latencyMs);
        withoutLagMs = Math.max(withoutLagMs, lagFreeMs);
        if (phase() == Phase.MEASURE && control.scope.covers(group, operation, !outcome.success())) {
            report(rank == NO_RANK ? control.nextRank() : rank, latencyMs, lagFreeMs);
        }
        ended(context.elapsedMs(), outcome.success());
    }

    @Override
    public void connectionLost() {
        dropped(context.elapsedMs());
    }

    @Override
    protected void sessionEnded() {
        if (rank != NO_RANK) {
            report(rank, slowestMs, withoutLagMs);
        }
    }

    private void report(long place, double latencyMs, double lagFreeMs) {
        control.results.add(new Watcher.SessionResult(place, latencyMs, lagFreeMs));
        rank = NO_RANK;
    }

    @Override
    protected void leftBehind() {
        control.leftBehind();
    }

    @Override
    protected void retired() {
        timer.release();
        control.retired();
    }

    void abort() {
        cancelPause();
        timer.abort();
    }
}
