package org.brokercast.model.lifecycle;

import java.util.Arrays;

/**
 * The clients' next events, earliest first: a binary heap in two arrays, which allocates only to grow. Taking an event leaves a
 * hole at the root, which the next one to be added fills; that halves the sifting.
 */
public final class Agenda {
    private double[] times;
    private int[] clients;
    /** With the hole, if there is one. */
    private int size;

    private boolean hole;

    public Agenda(int capacity) {
        // Every place past the size holds infinity, so that no child needs a test of its index.
        times = new double[capacity + 3];
        clients = new int[times.length];
        Arrays.fill(times, Double.POSITIVE_INFINITY);
    }

    public double firstMs() {
        return hole ? times[times[2] < times[1] ? 2 : 1] : times[0];
    }

    public void add(int client, double timeMs) {
        if (hole) {
            hole = false;
            sink(client, timeMs);
            return;
        }
        if (size + 3 > times.length) {
            int before = times.length;
            times = Arrays.copyOf(times, 2 * before);
            clients = Arrays.copyOf(clients, 2 * before);
            Arrays.fill(times, before, times.length, Double.POSITIVE_INFINITY);
        }
        int at = size++;
        while (at > 0 && times[(at - 1) / 2] > timeMs) {
            move((at - 1) / 2, at);
            at = (at - 1) / 2;
        }
        times[at] = timeMs;
        clients[at] = client;
    }

    /** Removes the earliest event, and returns its client. */
    public int takeFirst() {
        if (hole) {
            double lastMs = times[--size];
            times[size] = Double.POSITIVE_INFINITY;
            sink(clients[size], lastMs);
        }
        hole = true;
        return clients[0];
    }

    private void sink(int client, double timeMs) {
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            child += times[child + 1] < times[child] ? 1 : 0;
            if (times[child] >= timeMs) {
                break;
            }
            move(child, at);
            at = child;
        }
        times[at] = timeMs;
        clients[at] = client;
    }

    private void move(int from, int to) {
        times[to] = times[from];
        clients[to] = clients[from];
    }
}
