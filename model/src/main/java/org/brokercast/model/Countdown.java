package org.brokercast.model;

import java.time.Duration;

/** A budget of wall-clock time that is being spent. */
public final class Countdown {
    private final long startNanos = System.nanoTime();
    private final Duration budget;

    public Countdown(Duration budget) {
        this.budget = budget;
    }

    public Duration spent() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    /** Never negative. */
    public Duration left() {
        Duration left = budget.minus(spent());
        return left.isNegative() ? Duration.ZERO : left;
    }

    public boolean expired() {
        return left().isZero();
    }
}
