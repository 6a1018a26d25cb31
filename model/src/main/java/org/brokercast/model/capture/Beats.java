package org.brokercast.model.capture;

/** The messages of one topic at one QoS, with what their gaps say of a period. */
final class Beats extends Series {
    /** Two gaps agree if they differ by less than this share. One pair in nine of random gaps does. */
    private static final double AGREEMENT = 0.2;

    /** How many gaps agreed with the one before. */
    int agreeing;

    private float gap;
    private float shortest = Float.POSITIVE_INFINITY;
    private float longest;
    private double gapSquares;

    @Override
    void add(double seconds, int bytes, boolean retain) {
        if (count > 0) {
            float next = (float) (seconds - last);
            agreeing += count > 1 && Math.abs(next - gap) < AGREEMENT * Math.max(next, gap) ? 1 : 0;
            gap = next;
            shortest = Math.min(shortest, next);
            longest = Math.max(longest, next);
            gapSquares += (double) next * next;
        }
        super.add(seconds, bytes, retain);
    }

    /** The mean gap without the shortest and the longest, which a restart or a pause would spoil. It needs two messages. */
    double period() {
        return count > 3 ? (span() - shortest - longest) / (count - 3) : gap;
    }

    /** The variance of the gaps over the square of their mean, less the variance that the clock adds: 1 if random, 0 if even. */
    double unevenness(double clockVariance) {
        double mean = span() / (count - 1);
        return mean == 0 ? 1 : (gapSquares / (count - 1) - clockVariance) / (mean * mean) - 1;
    }
}
