package org.brokercast.bench.record;

import org.jspecify.annotations.Nullable;

/** Steps the number of clients towards where a test's outcome changes, and takes a smaller step after each turn. */
final class Staircase {
    private final double[] steps;
    private double clients;
    private int turns;
    private @Nullable Boolean lastTooMany;

    Staircase(double clients, double... steps) {
        this.clients = clients;
        this.steps = steps.clone();
    }

    int clients() {
        return Loads.whole(clients);
    }

    /** Whether it has turned at every size of step. */
    boolean settled() {
        return turns >= steps.length;
    }

    /** Takes the outcome at {@link #clients()}, and moves by at least one client. */
    void step(boolean tooMany) {
        turns += lastTooMany != null && lastTooMany != tooMany ? 1 : 0;
        lastTooMany = tooMany;
        double step = steps[Math.min(turns, steps.length - 1)];
        clients = tooMany ? Math.max(1, Math.min(clients - 1, clients / step)) : Math.max(clients + 1, clients * step);
    }
}
