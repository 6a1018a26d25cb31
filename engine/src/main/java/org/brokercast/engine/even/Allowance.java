package org.brokercast.engine.even;

/** Says how long a program may run in each period, so that it gets its share however long the slices really turn out. */
final class Allowance {
    /** A busy program that has missed slices may make up for so many. An idle one saves nothing, as on slower hardware. */
    private static final int MOST_MISSED = 25;

    private static final double LONGEST_SLICE = 1.5;

    private double creditNanos;
    private long grantedNanos;

    /** Takes what has happened since the last call, and returns the next slice, which is 0 where the program is ahead. */
    long next(double share, long periodNanos, long passedNanos, long usedNanos) {
        double slice = share * periodNanos;
        boolean busy = usedNanos >= grantedNanos / 2;
        creditNanos = Math.min(creditNanos + share * passedNanos - usedNanos, busy ? MOST_MISSED * slice : slice);
        grantedNanos = creditNanos < slice / 2
                ? 0
                : (long) Math.min((double) periodNanos, Math.min(creditNanos, LONGEST_SLICE * slice));
        return grantedNanos;
    }

    /** How far the program is ahead of its share. */
    double debtNanos() {
        return -creditNanos;
    }
}
