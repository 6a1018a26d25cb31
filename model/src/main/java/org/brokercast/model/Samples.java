package org.brokercast.model;

/** How many samples a figure needs before it is printed or ranked. */
public final class Samples {
    /** No figure rests on fewer. */
    public static final int LEAST = 20;

    private static final double RISK = 0.05;

    private Samples() {}

    /** So many that, 95 times in 100, one of them lies beyond the true percentile: 59 for p95, and 299 for p99. */
    public static long neededFor(double percentile) {
        double inside = Math.max(percentile, 100 - percentile) / 100;
        return Math.max(LEAST, (long) Math.ceil(Math.log(RISK) / Math.log(inside)));
    }

    /** Whether so many samples tell a percentile, which lies between 0 and 100. */
    public static boolean enough(long count, double percentile) {
        return count >= neededFor(percentile);
    }

    /** The rule as a sentence. */
    public static String rule() {
        return "A figure needs at least " + LEAST + " operations, a p95 needs " + neededFor(95) + ", and a p99 needs "
                + neededFor(99) + ".";
    }
}
