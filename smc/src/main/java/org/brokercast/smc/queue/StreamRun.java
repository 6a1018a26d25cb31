package org.brokercast.smc.queue;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.primes.Primes;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.session.Operation;
import org.brokercast.smc.sim.Server;
import org.jspecify.annotations.Nullable;

/** One run of an {@link ArrivalStream}, and the latency of every operation in it. */
final class StreamRun {
    /** A run has about so many jobs, unless its length would then be out of bounds. */
    private static final double USUAL_JOBS = 30_000;

    /** Beyond so many, one job stands for several operations. */
    private static final double MOST_JOBS = 90_000;

    private static final double LEAST_JOBS = 200;
    private static final double SHORTEST_MS = 1900;
    private static final double LONGEST_MS = 20_000;
    private static final double WARM_UP_SHARE = 0.3;
    private static final int OPERATIONS = Operation.ALL.size();

    /** A ticket holds its kind in so many bits, which is enough for the most groups and streams that a profile has. */
    private static final int KIND_BITS = 10;

    /** Of the part that counts. A prime number of the quota's periods, so that no rate keeps step with it. */
    final double lengthMs;

    private final ArrivalStream stream;
    private final SplittableRandom random;
    private final QueueServer server;
    private final @Nullable Arrivals[] arrivals;
    private final boolean[] delivered;

    // By kind, which is a group and an operation.
    private final double[] demandsMs;
    private final double[][] latenciesMs;
    private final int[] sent;
    private final int[][] stepsSent;
    private final int[] firstCounted;
    private final Queue<FollowUp> followUps = new PriorityQueue<>(Comparator.comparingDouble(FollowUp::atMs));

    private record FollowUp(double atMs, int place, int step) {}

    StreamRun(ArrivalStream stream, double slowness, double waitMs, SplittableRandom random) {
        this.stream = stream;
        this.random = random;
        FleetTraffic traffic = stream.traffic;
        List<GroupTraffic> groups = traffic.groups();
        this.server = new QueueServer(
                stream.model,
                stream.demands,
                new Server.Context(traffic.roster(), slowness, random.split(), this::answer));
        double subscriptions = traffic.sum(GroupTraffic::subscriptions);
        this.demandsMs = IntStream.range(0, groups.size() * OPERATIONS)
                .mapToDouble(kind -> stream.demands.ms(
                        kind / OPERATIONS,
                        operationOf(kind),
                        operationOf(kind) == Operation.PUBLISH ? traffic.deliveries(kind / OPERATIONS) : 0,
                        subscriptions))
                .toArray();
        this.latenciesMs = new double[demandsMs.length][16];
        this.sent = new int[demandsMs.length];
        this.stepsSent = new int[demandsMs.length][16];

        ToDoubleFunction<GroupTraffic> perMs =
                group -> (group.flows() ? group.perSecond() : 0) / 1000 * ArrivalStream.thinkingShare(group, waitMs);
        double allPerMs = traffic.sum(perMs);
        double wantedMs =
                Math.max(LEAST_JOBS / allPerMs, Math.max(SHORTEST_MS, Math.min(LONGEST_MS, USUAL_JOBS / allPerMs)));
        this.lengthMs = stream.model.refillEveryMs()
                * Primes.nextPrime((int) Math.min(1e6, wantedMs / stream.model.refillEveryMs()));
        double jobsPerGroup = MOST_JOBS / traffic.sum(group -> group.flows() ? 1 : 0);
        this.arrivals = new Arrivals[groups.size()];
        this.delivered = new boolean[groups.size()];
        for (int place = 0; place < arrivals.length; place++) {
            GroupTraffic group = groups.get(place);
            delivered[place] = traffic.deliveries(place) > 0;
            if (group.flows()) {
                double weight = Math.max(1, perMs.applyAsDouble(group) * lengthMs / jobsPerGroup);
                long senders = Math.max(1, Math.round(group.clients() / weight));
                Arrivals source = new Arrivals(group, senders, random.split());
                arrivals[place] = source;
                for (long waiting = (long) ((double) senders * (1 - ArrivalStream.thinkingShare(group, waitMs)));
                        waiting > 0;
                        waiting--) {
                    arrive(place, 0);
                }
            }
        }
        double warmMs = WARM_UP_SHARE * lengthMs;
        runUntil(warmMs);
        this.firstCounted = sent.clone();
        runUntil(warmMs + lengthMs);
        while (server.nextMs() < Double.POSITIVE_INFINITY) {
            server.advance();
        }
    }

    private static Operation operationOf(int kind) {
        return Operation.ALL.get(kind % OPERATIONS);
    }

    private void runUntil(double endMs) {
        while (true) {
            int place = -1;
            double nextMs = endMs;
            for (int i = 0; i < arrivals.length; i++) {
                Arrivals source = arrivals[i];
                if (source != null && source.nextMs() < nextMs) {
                    place = i;
                    nextMs = source.nextMs();
                }
            }
            FollowUp followUp = followUps.peek();
            if (followUp != null && followUp.atMs < Math.min(nextMs, server.nextMs())) {
                send(followUp.place, followUps.remove().step, followUp.atMs);
            } else if (server.nextMs() <= nextMs) {
                server.advance();
            } else if (place < 0) {
                return;
            } else {
                arrive(place, nextMs);
            }
        }
    }

    private void arrive(int place, double nowMs) {
        Arrivals source = Objects.requireNonNull(arrivals[place]);
        source.sent(nowMs);
        send(place, source.pickStep(random), nowMs);
    }

    private void send(int place, int step, double nowMs) {
        GroupTraffic group = stream.traffic.groups().get(place);
        Operation operation = group.steps().get(step).operation();
        int kind = place * OPERATIONS + operation.ordinal();
        int index = sent[kind]++;
        if (index == latenciesMs[kind].length) {
            latenciesMs[kind] = Arrays.copyOf(latenciesMs[kind], 4 * index);
            stepsSent[kind] = Arrays.copyOf(stepsSent[kind], 4 * index);
        }
        latenciesMs[kind][index] = -nowMs;
        stepsSent[kind][index] = step;
        server.submit(
                index << KIND_BITS | kind,
                group.group().qos(),
                operation,
                demandsMs[kind],
                delivered[place],
                Objects.requireNonNull(arrivals[place]).weight,
                nowMs);
    }

    private void answer(int ticket, double timeMs) {
        int kind = ticket & ((1 << KIND_BITS) - 1);
        latenciesMs[kind][ticket >> KIND_BITS] += timeMs;
        Arrivals source = Objects.requireNonNull(arrivals[kind / OPERATIONS]);
        int next = source.after(stepsSent[kind][ticket >> KIND_BITS]);
        if (source.follows(next)) {
            followUps.add(new FollowUp(timeMs, kind / OPERATIONS, next));
        } else {
            source.answered(timeMs);
        }
    }

    /** The latency that a kind of operation had at about a time. For one that was too rare to occur, that of the most frequent. */
    double latencyMs(int place, Operation operation, double atMs) {
        int kind = place * OPERATIONS + operation.ordinal();
        double ownMs = 0;
        if (counted(kind) == 0) {
            ownMs = demandsMs[kind];
            kind = IntStream.range(0, sent.length)
                    .boxed()
                    .max(Comparator.comparing(this::counted))
                    .orElseThrow();
        }
        double turns = atMs / lengthMs;
        return ownMs + latenciesMs[kind][firstCounted[kind] + (int) ((turns - Math.floor(turns)) * counted(kind))];
    }

    private int counted(int kind) {
        return sent[kind] - firstCounted[kind];
    }
}
