package org.brokercast.smc.queue;

import java.util.Arrays;
import org.brokercast.smc.sim.Server;

/** The jobs that wait for the broker: a ring in parallel arrays, which allocates only to grow. */
final class Jobs {
    /** The client of a job for which nobody waits. */
    static final int NOBODY = -1;

    private int[] clients = new int[64];
    private int[] rounds = new int[64];
    private double[] demandsMs = new double[64];
    private double[] transitsMs = new double[64];
    private int head;
    private int size;

    int size() {
        return size;
    }

    /** Adds a job that needs {@code demandMs} in each of its rounds, and {@code transitMs} outside the broker. */
    void add(int client, int roundsLeft, double demandMs, double transitMs) {
        if (size == clients.length) {
            grow();
        }
        int at = slot(size++);
        clients[at] = client;
        rounds[at] = roundsLeft;
        demandsMs[at] = demandMs;
        transitsMs[at] = transitMs;
    }

    /** Lets a waiting job change places with the first. */
    void promote(int position) {
        int at = slot(position);
        int client = clients[at];
        int roundsLeft = rounds[at];
        double demandMs = demandsMs[at];
        double transitMs = transitsMs[at];
        copy(head, at);
        clients[head] = client;
        rounds[head] = roundsLeft;
        demandsMs[head] = demandMs;
        transitsMs[head] = transitMs;
    }

    double firstDemandMs() {
        return demandsMs[head];
    }

    /** Ends a round of the first job, which either is answered or goes to the back. */
    void finishFirst(double nowMs, Server.Answers answers) {
        int first = head;
        head = slot(1);
        size--;
        if (rounds[first] > 1) {
            add(clients[first], rounds[first] - 1, demandsMs[first], transitsMs[first]);
        } else if (clients[first] != NOBODY) {
            answers.at(clients[first], nowMs + transitsMs[first]);
        }
    }

    private int slot(int position) {
        return (head + position) & (clients.length - 1);
    }

    private void grow() {
        clients = Arrays.copyOf(clients, 2 * size);
        rounds = Arrays.copyOf(rounds, 2 * size);
        demandsMs = Arrays.copyOf(demandsMs, 2 * size);
        transitsMs = Arrays.copyOf(transitsMs, 2 * size);
        for (int i = 0; i < head; i++) {
            copy(i, size + i);
        }
    }

    private void copy(int from, int to) {
        clients[to] = clients[from];
        rounds[to] = rounds[from];
        demandsMs[to] = demandsMs[from];
        transitsMs[to] = transitsMs[from];
    }
}
