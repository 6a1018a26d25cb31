package org.brokercast.model.capture;

import java.util.Arrays;

/** Counts of messages in equal stretches of time from 0, which double in length as the time goes on. */
final class Bins {
    private static final int BINS = 24;

    private final int[] counts = new int[BINS];
    private double seconds = 1;

    /** The length of each. */
    double seconds() {
        return seconds;
    }

    void add(double time, int count) {
        while (time >= BINS * seconds) {
            widen();
        }
        int bin = (int) (time / seconds);
        counts[bin] = sum(counts[bin], count);
    }

    void addAll(Bins other) {
        while (seconds < other.seconds) {
            widen();
        }
        for (int i = 0; i < BINS; i++) {
            if (other.counts[i] > 0) {
                add(i * other.seconds, other.counts[i]);
            }
        }
    }

    /** The count of the bins that begin at or after one time, and before another. */
    double between(double from, double to) {
        double sum = 0;
        for (int i = 0; i < BINS; i++) {
            sum += i * seconds >= from && i * seconds < to ? counts[i] : 0;
        }
        return sum;
    }

    private static int sum(int one, int other) {
        return (int) Math.min(Integer.MAX_VALUE, (long) one + other);
    }

    private void widen() {
        for (int i = 0; i < BINS / 2; i++) {
            counts[i] = sum(counts[2 * i], counts[2 * i + 1]);
        }
        Arrays.fill(counts, BINS / 2, BINS, 0);
        seconds *= 2;
    }
}
