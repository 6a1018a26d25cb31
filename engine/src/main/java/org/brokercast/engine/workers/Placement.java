package org.brokercast.engine.workers;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.brokercast.engine.tally.Lanes;
import org.brokercast.model.workload.Roster;

/**
 * Deals a load's clients out to workers. A publisher and its subscribers stay together unless they are more than one
 * worker's share. A shared group always does, since only one account can tell a second copy from a first.
 */
public final class Placement {
    private static final int UNPLACED = -1;

    private final int[] workerOfClient;
    private boolean crosses;

    public Placement(Roster roster, int workers) {
        Lanes lanes = new Lanes(roster);
        int[] circleOfClient = circles(lanes);
        int[] sizes = new int[roster.clients() + lanes.topics.size()];
        IntStream.of(circleOfClient).forEach(circle -> sizes[circle]++);
        int share = (roster.clients() + workers - 1) / workers;

        int[] loads = new int[workers];
        PriorityQueue<Integer> idlest = new PriorityQueue<>(
                Comparator.<Integer>comparingInt(worker -> loads[worker]).thenComparingInt(worker -> worker));
        IntStream.range(0, workers).forEach(idlest::add);
        int[] workerOfCircle = new int[sizes.length];
        Arrays.fill(workerOfCircle, UNPLACED);
        workerOfClient = new int[roster.clients()];
        crosses = workers > 1 && roster.profile().changesSubscriptions();
        // Listeners go first, so that they are spread evenly however few they are.
        for (int client : roster.listenersFirst().toArray()) {
            int circle = circleOfClient[client];
            boolean whole = sizes[circle] <= Math.max(2, share);
            if (whole && workerOfCircle[circle] != UNPLACED) {
                workerOfClient[client] = workerOfCircle[circle];
            } else if (lanes.inboxOf(client) != client) {
                workerOfClient[client] = workerOfClient[lanes.inboxOf(client)];
            } else {
                int worker = idlest.remove();
                loads[worker] += whole
                        ? sizes[circle]
                        : roster.group(client).sharedAs().isEmpty() ? 1 : roster.size(roster.place(client));
                idlest.add(worker);
                workerOfClient[client] = worker;
                crosses |= workerOfCircle[circle] != UNPLACED && workerOfCircle[circle] != worker;
                workerOfCircle[circle] = worker;
            }
        }
    }

    /** Gives clients the same number if messages link them. Topics and filters are numbered after the clients. */
    private static int[] circles(Lanes lanes) {
        int clients = lanes.roster.clients();
        int[] parents = IntStream.range(0, clients + lanes.topics.size()).toArray();
        BitSet subscribed = new BitSet();
        for (int i = 0; i < clients; i++) {
            int client = i;
            lanes.subscriptions(client).forEach(address -> {
                subscribed.set(address);
                parents[root(parents, client)] = root(parents, clients + address);
            });
        }
        for (int i = 0; i < clients; i++) {
            int client = i;
            lanes.reached(client)
                    .filter(subscribed::get)
                    .forEach(address -> parents[root(parents, client)] = root(parents, clients + address));
        }
        return IntStream.range(0, clients).map(client -> root(parents, client)).toArray();
    }

    private static int root(int[] parents, int member) {
        int at = member;
        while (parents[at] != at) {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        return at;
    }

    public int workerOf(int client) {
        return workerOfClient[client];
    }

    /** Whether any message goes from one worker to another. */
    public boolean crosses() {
        return crosses;
    }
}
