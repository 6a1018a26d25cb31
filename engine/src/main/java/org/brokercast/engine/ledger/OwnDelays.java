package org.brokercast.engine.ledger;

import java.util.Arrays;

/** The stretches of time in which we ourselves held messages up. Any thread may use it. */
public final class OwnDelays {
    /** A thread that is this late has paused. */
    public static final double LEAST_PAUSE_MS = 20;

    /** A broker that is 80 % busy takes so many times a pause to work off the burst after it. */
    private static final int AFTERMATH = 4;

    /** The start and the end of each stretch, in order. No two overlap. */
    private double[] bounds = new double[2];

    private int size;
    private double pausedMs;
    private double pausedUntilMs = Double.NEGATIVE_INFINITY;
    private volatile double lastEndMs = Double.NEGATIVE_INFINITY;

    /** Adds a stretch, and joins it with all that end after its start. */
    public synchronized void add(double fromMs, double toMs) {
        double from = fromMs;
        for (; size > 0 && bounds[size - 1] >= fromMs; size -= 2) {
            from = Math.min(from, bounds[size - 2]);
        }
        if (size == bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * size);
        }
        lastEndMs = Math.max(lastEndMs, toMs);
        bounds[size++] = from;
        bounds[size++] = lastEndMs;
    }

    /**
     * Our process stood still. That disturbs more than the pause itself: what it had not yet read waits in the broker,
     * and what it had not sent follows as a burst.
     */
    public synchronized void paused(double fromMs, double toMs) {
        double lengthMs = toMs - fromMs;
        add(fromMs - lengthMs, toMs + AFTERMATH * lengthMs);
        pausedMs += Math.max(0, toMs - Math.max(fromMs, pausedUntilMs));
        pausedUntilMs = Math.max(pausedUntilMs, toMs);
    }

    /** For how long any of our threads has stood still so far. */
    public synchronized double pausedMs() {
        return pausedMs;
    }

    /** How much of a stretch of time they cover. */
    public double within(double fromMs, double toMs) {
        return fromMs < lastEndMs ? overlap(fromMs, toMs) : 0;
    }

    private synchronized double overlap(double fromMs, double toMs) {
        double ms = 0;
        for (int end = size - 1; end > 0 && bounds[end] > fromMs; end -= 2) {
            ms += Math.max(0, Math.min(toMs, bounds[end]) - Math.max(fromMs, bounds[end - 1]));
        }
        return ms;
    }
}
