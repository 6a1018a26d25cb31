package org.brokercast.smc.queue;

import java.util.Arrays;

/** The jobs that wait for the broker: a ring in parallel arrays, which allocates only to grow. */
final class Jobs {
    /** The ticket of a job for which nobody waits. */
    static final long NOBODY = -1;

    private long[] tickets = new long[64];
    private int[] rounds = new int[64];
    private double[] demandsMs = new double[64];
    private double[] transitsMs = new double[64];
    private int head;
    private int size;

    int size() {
        return size;
    }

    /** Adds a job that needs {@code demandMs} in each of its rounds, and {@code transitMs} outside the broker. */
    void add(long ticket, int roundsLeft, double demandMs, double transitMs) {
        if (size == tickets.length) {
            grow();
        }
        int at = slot(size++);
        tickets[at] = ticket;
        rounds[at] = roundsLeft;
        demandsMs[at] = demandMs;
        transitsMs[at] = transitMs;
    }

    /** Lets a waiting job change places with the first. */
    void promote(int position) {
        int at = slot(position);
        long ticket = tickets[at];
        int roundsLeft = rounds[at];
        double demandMs = demandsMs[at];
        double transitMs = transitsMs[at];
        copy(head, at);
        tickets[head] = ticket;
        rounds[head] = roundsLeft;
        demandsMs[head] = demandMs;
        transitsMs[head] = transitMs;
    }

    double firstDemandMs() {
        return demandsMs[head];
    }

    double firstTransitMs() {
        return transitsMs[head];
    }

    /** Ends a round of the first job. Returns its ticket if that was its last round; else the job goes to the back. */
    long finishFirst() {
        int first = head;
        head = slot(1);
        size--;
        if (rounds[first] == 1) {
            return tickets[first];
        }
        add(tickets[first], rounds[first] - 1, demandsMs[first], transitsMs[first]);
        return NOBODY;
    }

    private int slot(int position) {
        return (head + position) & (tickets.length - 1);
    }

    private void grow() {
        tickets = Arrays.copyOf(tickets, 2 * size);
        rounds = Arrays.copyOf(rounds, 2 * size);
        demandsMs = Arrays.copyOf(demandsMs, 2 * size);
        transitsMs = Arrays.copyOf(transitsMs, 2 * size);
        for (int i = 0; i < head; i++) {
            copy(i, size + i);
        }
    }

    private void copy(int from, int to) {
        tickets[to] = tickets[from];
        rounds[to] = rounds[from];
        demandsMs[to] = demandsMs[from];
        transitsMs[to] = transitsMs[from];
    }
}
