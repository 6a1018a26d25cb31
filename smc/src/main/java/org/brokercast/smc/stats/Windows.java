package org.brokercast.smc.stats;

import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleConsumer;

/**
 * Turns the sessions of a live run into samples. Clients stall together, so a sample is the fraction of successes in a
 * window of sessions begun one after another. Between two windows every client begins more than one further session, so
 * that the windows do not meet the same stall.
 *
 * <p>Windows are cut by the order in which sessions began, and handed on in that order. Cutting by the order in which
 * they end would favour the quick ones.
 */
public final class Windows {
    private static final double SIZE_IN_CLIENTS = 0.25;
    private static final double GAP_IN_CLIENTS = 1.25;

    /** About how many sessions each client begins from one sample to the next. */
    public static final double STRIDE_IN_CLIENTS = SIZE_IN_CLIENTS + GAP_IN_CLIENTS;

    private final int size;
    private final int stride;
    private final DoubleConsumer samples;
    private final Map<Long, int[]> endedAndSucceeded = new HashMap<>();
    private long next;

    public Windows(int clients, DoubleConsumer samples) {
        this.size = size(clients);
        this.stride = stride(clients);
        this.samples = samples;
    }

    private static int size(int clients) {
        return (int) Math.ceil(SIZE_IN_CLIENTS * clients);
    }

    /** How many sessions are begun from one sample to the next. */
    public static int stride(int clients) {
        return size(clients) + (int) (GAP_IN_CLIENTS * clients);
    }

    /** Adds a session that has ended, by how many were begun before it. */
    public void add(long rank, boolean success) {
        if (rank % stride >= size) {
            return;
        }
        int[] counts = endedAndSucceeded.computeIfAbsent(rank / stride, window -> new int[2]);
        counts[0]++;
        counts[1] += success ? 1 : 0;
        for (int[] oldest = endedAndSucceeded.get(next);
                oldest != null && oldest[0] == size;
                oldest = endedAndSucceeded.get(next)) {
            endedAndSucceeded.remove(next++);
            samples.accept((double) oldest[1] / size);
        }
    }
}
