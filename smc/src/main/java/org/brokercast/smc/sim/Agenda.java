package org.brokercast.smc.sim;

/** The clients' next events, earliest first: a binary heap in two arrays, which allocates nothing. */
final class Agenda {
    private final double[] times;
    private final int[] clients;
    private int size;

    Agenda(int capacity) {
        times = new double[capacity];
        clients = new int[capacity];
    }

    double firstMs() {
        return size == 0 ? Double.POSITIVE_INFINITY : times[0];
    }

    void add(int client, double timeMs) {
        int at = size++;
        while (at > 0 && times[(at - 1) / 2] > timeMs) {
            move((at - 1) / 2, at);
            at = (at - 1) / 2;
        }
        times[at] = timeMs;
        clients[at] = client;
    }

    /** Removes the earliest event, and returns its client. */
    int takeFirst() {
        int first = clients[0];
        size--;
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            child += child + 1 < size && times[child + 1] < times[child] ? 1 : 0;
            if (times[child] >= times[size]) {
                break;
            }
            move(child, at);
            at = child;
        }
        move(size, at);
        return first;
    }

    private void move(int from, int to) {
        times[to] = times[from];
        clients[to] = clients[from];
    }
}
