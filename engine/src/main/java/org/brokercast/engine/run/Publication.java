package org.brokercast.engine.run;

import java.util.HashSet;
import java.util.Set;

/** One publish under way, and how many of its subscribers it has not reached. */
final class Publication {
    final CaseMessages.Stamp stamp;
    final Sent sent;

    private final Runnable onChange;
    private boolean answered;
    private int missing;
    private int receivers;
    private long lastArrivalNanos;
    private long lastLeaveNanos;

    /** Those that left without the message, and have not got it since. */
    private Set<Deliveries.Subscriber> departed = Set.of();

    /** A message as it was sent, and the time from which its latency counts. */
    record Sent(String topic, int qos, boolean retained, int bytes, long nanos) {}

    /** {@code onChange} runs whenever one fewer is missing. */
    Publication(CaseMessages.Stamp stamp, Sent sent, Runnable onChange) {
        this.stamp = stamp;
        this.sent = sent;
        this.lastArrivalNanos = sent.nanos;
        this.lastLeaveNanos = sent.nanos;
        this.onChange = onChange;
    }

    int missing() {
        return missing;
    }

    int receivers() {
        return receivers;
    }

    /** Whether it is unknown when the message would have reached one of its subscribers. */
    boolean censored() {
        return !departed.isEmpty();
    }

    /** Until when a subscriber was seen to lack the message. */
    long lackedUntilNanos() {
        return censored() ? Math.max(lastArrivalNanos, lastLeaveNanos) : lastArrivalNanos;
    }

    /** Notes an answer, and says whether it is the first. */
    boolean answer() {
        boolean first = !answered;
        answered = true;
        return first;
    }

    void await() {
        missing++;
    }

    void leftBy(Deliveries.Subscriber subscriber, long nowNanos) {
        departed = departed.isEmpty() ? new HashSet<>() : departed;
        departed.add(subscriber);
        lastLeaveNanos = nowNanos;
        missing--;
        onChange.run();
    }

    /** One that is no longer {@code awaited} may have unsubscribed while the message was on its way, so its time is known after all. */
    void reached(Deliveries.Subscriber subscriber, boolean awaited, long nowNanos) {
        if (awaited || (censored() && departed.remove(subscriber))) {
            receivers++;
            lastArrivalNanos = nowNanos;
        }
        if (awaited) {
            missing--;
            onChange.run();
        }
    }
}
