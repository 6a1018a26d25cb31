package org.brokercast.smc.queue;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Group;
import org.brokercast.smc.sim.Server;
import org.brokercast.smc.stats.Interval;
import org.jspecify.annotations.Nullable;

/** The queue model's broker during one run: turns operations into jobs, and serves them. */
final class QueueServer implements Server {
    private static final int QUANTILES = 64;
    private static final double[] NORMAL = IntStream.range(0, QUANTILES)
            .mapToDouble(i -> Interval.normalQuantile((i + 0.5) / QUANTILES))
            .toArray();

    private static final double WRITE_MS = 0.05;

    private final Context context;
    private final SplittableRandom random;
    private final Processor processor;
    private final Jobs jobs = new Jobs();
    private final double[] value;
    private final Demands demands;
    private final int[] qosByGroup;
    private final double[] demandFactors;
    private final double[] transitFactors;
    private final double closeMs;
    private final @Nullable ListenQueue listenQueue;

    private double endMs = Double.POSITIVE_INFINITY;
    private double sleepingSinceMs = Double.NEGATIVE_INFINITY;
    private double untilBurstMs;

    QueueServer(QueueModel model, Demands demands, Context context) {
        this.demands = demands;
        this.context = context;
        this.random = context.random();
        this.processor = new Processor(model, demands.backgroundCores * context.slowness(), random.split());
        this.value = Parameter.ALL.stream().mapToDouble(model::get).toArray();
        this.demandFactors = factors(model.get(Parameter.SPREAD));
        this.transitFactors = factors(model.get(Parameter.TRANSIT_SPREAD));
        this.closeMs = model.closeMs();
        this.listenQueue = model.listenBacklog() == null ? null : new ListenQueue(model.listenBacklog());
        this.qosByGroup = context.roster().profile().groups().stream()
                .mapToInt(Group::qos)
                .toArray();
        this.untilBurstMs = betweenBurstsMs();
    }

    /** Quantiles of a log-normal distribution with a mean of 1. */
    private static double[] factors(double spread) {
        double[] raw = Arrays.stream(NORMAL).map(z -> Math.exp(spread * z)).toArray();
        double mean = Arrays.stream(raw).sum() / raw.length;
        return Arrays.stream(raw).map(factor -> factor / mean).toArray();
    }

    private double get(Parameter parameter) {
        return value[parameter.ordinal()];
    }

    @Override
    public void submit(int ticket, int client, Operation operation, Features features, double nowMs) {
        int group = context.roster().place(client);
        long subscribers = features.get(Feature.SUBSCRIBERS);
        submit(
                ticket,
                qosByGroup[group],
                operation,
                demands.ms(group, operation, (double) subscribers, (double) features.get(Feature.TOTAL_SUBSCRIPTIONS)),
                subscribers > 0,
                1,
                nowMs);
    }

    /**
     * Takes a job that stands for {@code weight} operations alike, and so takes as much longer and wakes the broker as often.
     *
     * @param delivered whether a publish has any subscriber
     */
    void submit(
            int ticket,
            int qos,
            Operation operation,
            double meanDemandMs,
            boolean delivered,
            double weight,
            double nowMs) {
        double demandMs = weight * meanDemandMs * demandFactors[random.nextInt(QUANTILES)];
        double scatter = transitFactors[random.nextInt(QUANTILES)];
        if (operation == Operation.DISCONNECT || (operation == Operation.PUBLISH && qos == 0 && !delivered)) {
            // Nothing comes back, so the client does not wait for the broker. Only a disconnect has a socket to close.
            context.answers().at(ticket, nowMs + scatter * (operation == Operation.DISCONNECT ? closeMs : WRITE_MS));
            jobs.add(Jobs.NOBODY, 1, demandMs, 0);
        } else {
            int rounds = 1 + (int) (moreRounds(operation) + random.nextDouble());
            double transitMs = transitMs(qos, operation) * scatter;
            if (operation == Operation.CONNECT && listenQueue != null) {
                knock(listenQueue, new ListenQueue.Connect(ticket, rounds, demandMs, transitMs, weight), 0, nowMs);
                return;
            }
            jobs.add(ticket, rounds, demandMs / rounds, transitMs);
        }
        wake(demandMs, weight, nowMs);
    }

    private void knock(ListenQueue listener, ListenQueue.Connect connect, int retries, double nowMs) {
        if (listener.admits(connect, retries, nowMs)) {
            jobs.add(connect.ticket(), connect.rounds(), connect.demandMs() / connect.rounds(), connect.transitMs());
            wake(connect.demandMs(), connect.weight(), nowMs);
        }
    }

    /** Starts on a job that has just come, if it is the only one. */
    private void wake(double demandMs, double weight, double nowMs) {
        if (jobs.size() == 1) {
            double coolingMs = weight * get(Parameter.COOLING);
            double chill = 1 - coolingMs / (coolingMs + nowMs - sleepingSinceMs);
            serve(
                    nowMs,
                    weight * demands.wakeMs + chill * (weight * get(Parameter.WAKE) + get(Parameter.COLD) * demandMs),
                    true);
        }
    }

    private double moreRounds(Operation operation) {
        return switch (operation) {
            case CONNECT -> get(Parameter.CONNECT_ROUNDS);
            case PUBLISH -> get(Parameter.PUBLISH_ROUNDS);
            default -> get(Parameter.SUBSCRIBE_ROUNDS);
        };
    }

    private double transitMs(int qos, Operation operation) {
        int roundTrips = operation == Operation.PUBLISH && qos == 2 ? 2 : 1;
        return operation == Operation.CONNECT ? get(Parameter.HANDSHAKE) : roundTrips * get(Parameter.TRANSIT);
    }

    private void serve(double nowMs, double extraMs, boolean waking) {
        double demandMs = jobs.firstDemandMs() + extraMs;
        untilBurstMs -= demandMs;
        if (untilBurstMs < 0) {
            demandMs += get(Parameter.BURST) * random.nextExponential();
            untilBurstMs = betweenBurstsMs();
        }
        double workers = Math.min(jobs.size(), 1 + get(Parameter.MORE_WORKERS));
        endMs = processor.run(nowMs, demandMs * context.slowness(), waking, workers);
    }

    private double betweenBurstsMs() {
        return get(Parameter.BURST) / get(Parameter.BURST_SHARE) * random.nextExponential();
    }

    @Override
    public double nextMs() {
        return listenQueue == null ? endMs : Math.min(endMs, listenQueue.nextRetryMs());
    }

    @Override
    public void advance() {
        if (listenQueue != null && listenQueue.nextRetryMs() < endMs) {
            ListenQueue.Dropped dropped = listenQueue.takeDropped();
            knock(listenQueue, dropped.connect(), dropped.retries(), dropped.againMs());
            return;
        }
        if (listenQueue != null) {
            listenQueue.acceptAll();
        }
        double nowMs = endMs;
        double transitMs = jobs.firstTransitMs();
        long ticket = jobs.finishFirst();
        if (ticket != Jobs.NOBODY) {
            context.answers().at((int) ticket, nowMs + transitMs);
        }
        if (jobs.size() == 0) {
            endMs = Double.POSITIVE_INFINITY;
            sleepingSinceMs = nowMs;
            return;
        }
        if (jobs.size() > 1 && random.nextDouble() * (1 + get(Parameter.DISORDER)) > 1) {
            jobs.promote(random.nextInt(jobs.size()));
        }
        serve(nowMs, 0, false);
    }

    @Override
    public double cpuMs(double nowMs) {
        return processor.usedMs(nowMs);
    }
}
