package org.brokercast.smc.queue;

import java.util.ArrayDeque;
import java.util.Queue;

/**
 * The connections that the kernel holds while a broker is stalled, or busy with one job. Past its backlog the kernel drops a client's SYN
 * without a word, and the client sends it again a second later. A broker is taken to accept them all between any two jobs.
 */
final class ListenQueue {
    private static final double RETRY_MS = 1000;

    /** Linux spaces later tries further apart. A connect is slower than any usual limit by then, and is let in. */
    private static final int MOST_RETRIES = 5;

    private final double backlog;
    private final Queue<Dropped> dropped = new ArrayDeque<>();
    private double connections;

    /** A job for {@code weight} connects. */
    record Connect(int ticket, int rounds, double demandMs, double transitMs, double weight) {}

    record Dropped(Connect connect, int retries, double againMs) {}

    ListenQueue(double backlog) {
        this.backlog = backlog;
    }

    /** Whether there is room for a connect. If not, it comes back by {@link #takeDropped}. */
    boolean admits(Connect connect, int retries, double nowMs) {
        if (connections > backlog && retries < MOST_RETRIES) {
            dropped.add(new Dropped(connect, retries + 1, nowMs + RETRY_MS));
            return false;
        }
        connections += connect.weight;
        return true;
    }

    void acceptAll() {
        connections = 0;
    }

    double nextRetryMs() {
        return dropped.isEmpty() ? Double.POSITIVE_INFINITY : dropped.element().againMs;
    }

    Dropped takeDropped() {
        return dropped.remove();
    }
}
