package org.brokercast.engine.run;

/**
 * Measures how long the clients' thread has been behind. A heartbeat is due at a fixed interval; the clock runs from
 * when one is overdue until it comes. Read before and after an operation, it tells how much of that latency is ours.
 */
final class LagClock {
    static final long INTERVAL_NANOS = 5_000_000;

    /** A timer that is this late says nothing about the recorder. */
    static final long SLACK_NANOS = 1_000_000;

    private long overdueAtNanos;
    private long totalNanos;

    LagClock(long nowNanos) {
        overdueAtNanos = nowNanos + INTERVAL_NANOS + SLACK_NANOS;
    }

    void beat(long nowNanos) {
        totalNanos = read(nowNanos);
        overdueAtNanos = nowNanos + INTERVAL_NANOS + SLACK_NANOS;
    }

    long read(long nowNanos) {
        return totalNanos + Math.max(0, nowNanos - overdueAtNanos);
    }
}
