package org.brokercast.smc.sim;

import java.util.Arrays;

/** The clients that the broker has not yet answered, the earliest deadline first: a doubly linked ring in arrays. */
final class Unanswered {
    private static final int ABSENT = -1;

    private final int[] next;
    private final int[] previous;
    private final double[] deadlinesMs;

    /** The ring's one entry that is no client. Its deadline never comes. */
    private final int end;

    Unanswered(int clients) {
        end = clients;
        next = new int[clients + 1];
        previous = new int[clients + 1];
        deadlinesMs = new double[clients + 1];
        Arrays.fill(next, ABSENT);
        next[end] = end;
        previous[end] = end;
        deadlinesMs[end] = Double.POSITIVE_INFINITY;
    }

    /** No deadline may be earlier than the one added before it. */
    void add(int client, double deadlineMs) {
        deadlinesMs[client] = deadlineMs;
        previous[client] = previous[end];
        next[client] = end;
        next[previous[end]] = client;
        previous[end] = client;
    }

    boolean contains(int client) {
        return next[client] != ABSENT;
    }

    /** Returns the client's deadline. */
    double remove(int client) {
        next[previous[client]] = next[client];
        previous[next[client]] = previous[client];
        next[client] = ABSENT;
        return deadlinesMs[client];
    }

    int first() {
        return next[end];
    }

    double firstDeadlineMs() {
        return deadlinesMs[next[end]];
    }
}
