package org.brokercast.model.lifecycle;

import java.util.Arrays;

/**
 * The clients' next events, earliest first: a binary heap in two arrays, which allocates only to grow. Taking an event leaves a
 * hole at the root, which the next one to be added fills; that halves the sifting.
 */
public final class Agenda {
    private static final long NEVER = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

    /** The bits of the times, which sort as those do, and compare faster. */
    private long[] times;

    private int[] clients;
    /** With the hole, if there is one. */
    private int size;

    private boolean hole;

    public Agenda(int capacity) {
        // Every place past the size holds infinity, so that no child needs a test of its index.
        times = new long[capacity + 3];
        clients = new int[times.length];
        Arrays.fill(times, NEVER);
    }

    public double firstMs() {
        return Double.longBitsToDouble(hole ? times[earlier(1)] : times[0]);
    }

    /** A time before 0 counts as 0. */
    public void add(int client, double timeMs) {
        long time = Math.max(0, Double.doubleToRawLongBits(timeMs));
        if (hole) {
            hole = false;
            sink(client, time);
            return;
        }
        if (size + 3 > times.length) {
            int before = times.length;
            times = Arrays.copyOf(times, 2 * before);
            clients = Arrays.copyOf(clients, 2 * before);
            Arrays.fill(times, before, times.length, NEVER);
        }
        int at = size++;
        while (at > 0 && times[(at - 1) / 2] > time) {
            move((at - 1) / 2, at);
            at = (at - 1) / 2;
        }
        times[at] = time;
        clients[at] = client;
    }

    /** Removes the earliest event, and returns its client. */
    public int takeFirst() {
        if (hole) {
            long last = times[--size];
            times[size] = NEVER;
            sink(clients[size], last);
        }
        hole = true;
        return clients[0];
    }

    private void sink(int client, long time) {
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            child = earlier(child);
            if (times[child] >= time) {
                break;
            }
            move(child, at);
            at = child;
        }
        times[at] = time;
        clients[at] = client;
    }

    /** The earlier of a place and the next one, found without a branch. */
    private int earlier(int at) {
        return at + (int) ((times[at + 1] - times[at]) >>> (Long.SIZE - 1));
    }

    private void move(int from, int to) {
        times[to] = times[from];
        clients[to] = clients[from];
    }
}
