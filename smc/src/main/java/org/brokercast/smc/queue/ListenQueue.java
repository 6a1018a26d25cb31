package org.brokercast.smc.queue;

import java.util.ArrayDeque;
import java.util.Queue;

/**
 * The connections that the kernel holds until a broker with one thread comes round to accepting them. Past its backlog the kernel drops
 * a client's SYN without a word, and the client sends it again a second later.
 */
final class ListenQueue {
    private static final double RETRY_MS = 1000;

    /** Linux spaces later tries further apart. A connect is slower than any usual limit by then, and is let in. */
    private static final int MOST_RETRIES = 5;

    private final double backlog;
    private final Queue<Held> held = new ArrayDeque<>();
    private final Queue<Dropped> dropped = new ArrayDeque<>();
    private double connections;

    /** A job for {@code weight} connects. */
    record Connect(int ticket, int rounds, double demandMs, double transitMs, double weight) {}

    /** It is accepted once the broker has served so many rounds of jobs in all. */
    private record Held(long acceptedAfter, double weight) {}

    record Dropped(Connect connect, int retries, double againMs) {}

    ListenQueue(double backlog) {
        this.backlog = backlog;
    }

    /** Whether there is room for a connect that finds so many jobs waiting. If not, it comes back by {@link #takeDropped}. */
    boolean admits(Connect connect, int retries, long served, int waiting, double nowMs) {
        while (!held.isEmpty() && held.element().acceptedAfter < served) {
            connections -= held.remove().weight;
        }
        if (connections > backlog && retries < MOST_RETRIES) {
            dropped.add(new Dropped(connect, retries + 1, nowMs + RETRY_MS));
            return false;
        }
        held.add(new Held(served + waiting, connect.weight));
        connections += connect.weight;
        return true;
    }

    double nextRetryMs() {
        return dropped.isEmpty() ? Double.POSITIVE_INFINITY : dropped.element().againMs;
    }

    Dropped takeDropped() {
        return dropped.remove();
    }
}
