package org.brokercast.engine.session;

import org.brokercast.engine.mqtt.Failure;
import org.brokercast.model.lifecycle.Call;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Answer;
import org.brokercast.model.session.Features;
import org.jspecify.annotations.Nullable;

/** One operation of a real client, with its times in ms. */
public final class LiveCall extends Call<LiveCall> {
    public final int client;
    public final Features features = new Features();
    public boolean connectedBefore;

    /** From when its latency counts. */
    public double startMs;

    /** What a {@link Journal} notes on it. */
    public long rank = -1;

    public Row.@Nullable Place place;
    public Row.@Nullable Outcome outcome;

    final OperationTimer timer;
    Answer expected = Answer.CLOSED;
    double sentMs;

    /** The thread's lag when it was sent, less that of the timer that sent it. */
    double lagBeforeMs;

    double answeredMs = Double.NaN;
    int throttled;
    boolean refused;

    Audience.@Nullable Publication publication;

    LiveCall(int client, OperationTimer timer) {
        this.client = client;
        this.timer = timer;
    }

    boolean answered() {
        return !Double.isNaN(answeredMs);
    }

    /** Whether the broker has answered, and every subscriber that is still there has the message. */
    boolean done() {
        return answered() && (publication == null || publication.missing == 0);
    }

    /** When a {@link #done} operation ended or, if it is censored, the earliest time at which it could have. */
    double endMs() {
        return publication == null ? answeredMs : Math.max(answeredMs, publication.lackedUntilMs());
    }

    private String remark() {
        return throttled == 0 ? "" : "THROTTLED: retried " + throttled + " times";
    }

    String timeOutMessage() {
        return Failure.LATE.message()
                + (throttled == 0 ? "" : ": " + remark())
                + (answered() && publication != null
                        ? ": " + publication.missing + " subscribers lack the message"
                        : "");
    }

    /** {@code lagMs} is the thread's lag by now. */
    Row.Outcome outcome(double endMs, @Nullable Failure failure, int activeRequests, double lagMs) {
        double durationMs = endMs - startMs;
        return new Row.Outcome(
                durationMs,
                failure == null
                        ? Row.Ending.SUCCEEDED
                        : failure.cause() == Failure.Cause.TIMED_OUT ? Row.Ending.TIMED_OUT : Row.Ending.REFUSED,
                failure == null ? remark() : failure.message(),
                activeRequests,
                publication == null ? 0 : publication.receivers,
                Math.min(durationMs, lagMs - lagBeforeMs),
                sentMs - startMs,
                failure == null && publication != null && publication.censored(),
                answered() ? answeredMs - startMs : durationMs,
                durationMs);
    }
}
