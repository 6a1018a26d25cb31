package org.brokercast.engine.run;

import org.brokercast.engine.mqtt.Failure;
import org.brokercast.model.lifecycle.Efsm;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Answer;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Step;
import org.jspecify.annotations.Nullable;

/** One operation under way. */
final class PendingOperation {
    final Step step;
    final Row.Place place;
    final Answer expected;
    final boolean connectedBefore;
    final Features features = new Features();
    /** When it was really sent. */
    long sentNanos;

    /** From when its latency counts. */
    long startNanos;

    /** How late the recorder's own timer sent it. */
    long timerLagNanos;

    long lagAtSendNanos;

    @Nullable
    Publication publication;

    int throttled;
    boolean refused;
    boolean answered;
    long answeredNanos;

    /**
     * When an operation at a fixed rate should be sent.
     *
     * @param freeNanos when it could be sent at the earliest, after the client's last one
     */
    record PlannedTime(long nanos, long freeNanos) {}

    PendingOperation(Step step, Row.Place place, Efsm state) {
        this.step = step;
        this.place = place;
        this.expected = state.expects(step.operation());
        this.connectedBefore = state.connected();
    }

    /** Starts the clock. */
    void start(long nowNanos, @Nullable PlannedTime due) {
        sentNanos = nowNanos;
        startNanos = due == null ? nowNanos : Math.min(nowNanos, due.nanos());
        timerLagNanos = due == null ? 0 : Math.max(0, nowNanos - due.freeNanos() - LagClock.SLACK_NANOS);
    }

    /** Whether the broker has answered, and every subscriber that is still there has the message. */
    boolean done() {
        return answered && (publication == null || publication.missing() == 0);
    }

    /** When a {@link #done} operation ended or, if it is censored, the earliest time at which it could have. */
    long endNanos() {
        return publication == null ? answeredNanos : Math.max(answeredNanos, publication.lackedUntilNanos());
    }

    /** What was unusual about it, or nothing. */
    String remark() {
        return throttled == 0 ? "" : "THROTTLED: retried " + throttled + " times";
    }

    String timeOutMessage() {
        return Failure.LATE.message()
                + (throttled == 0 ? "" : ": " + remark())
                + (answered && publication != null
                        ? ": " + publication.missing() + " subscribers lack the message"
                        : "");
    }
}
