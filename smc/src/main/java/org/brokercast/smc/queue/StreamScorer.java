package org.brokercast.smc.queue;

import java.util.List;
import java.util.SplittableRandom;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Score;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.LoadLength;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/**
 * Scores the streams of a profile over the time of a load. A message has the latency that its stream had in a {@link StreamRun},
 * and waits besides for the bursts: the streams that fire once, on the clock or for a whole group. A burst is too large to
 * simulate message by message, so its work is taken to drain like a fluid.
 */
final class StreamScorer {
    /** As in a load, a stream with fewer messages is filled up with some that are in time, unless it is the only one asked about. */
    private static final int ENOUGH_MESSAGES = 100;

    private final ArrivalStream fleet;
    private final FleetTraffic traffic;
    private final Roster roster;
    private final @Nullable StreamRun run;
    private final double deadlineMs;
    private final double loadMs;
    private final double steadyCores;
    private final double threads;
    private final List<Burst> bursts;

    /** {@code everyMs} is infinite for one that comes once. */
    private record Burst(MessageStream stream, double firstMs, double everyMs, double workMs) {}

    /** Without a run, the broker is overloaded. */
    StreamScorer(ArrivalStream fleet, @Nullable StreamRun run, double slowness, double deadlineMs) {
        this.fleet = fleet;
        this.traffic = fleet.traffic;
        this.roster = traffic.roster();
        this.run = run;
        this.deadlineMs = deadlineMs;
        this.loadMs = Units.toMs(new LoadLength(roster.profile()).usual());
        this.steadyCores = slowness * fleet.steadyCores();
        this.threads = 1 + fleet.model.get(Parameter.MORE_WORKERS);
        this.bursts = roster.streams().stream()
                .filter(stream -> stream.bursts() && !(stream.trigger() instanceof MessageStream.Answering))
                .map(stream -> new Burst(
                        stream,
                        stream.trigger() instanceof MessageStream.Once once ? once.atMs() : 0,
                        stream.trigger() instanceof MessageStream.Repeated repeated
                                ? repeated.rate().periodMs()
                                : Double.POSITIVE_INFINITY,
                        slowness * workMs(stream)))
                .toList();
    }

    /** Of one firing, with the answers to it. */
    private double workMs(MessageStream request) {
        double held = traffic.sum(GroupTraffic::subscriptions);
        return roster.streams().stream()
                .filter(stream -> stream.index() == request.index() || stream.answers(request))
                .mapToDouble(stream -> {
                    int entry = traffic.entryOf(stream);
                    return traffic.sentIn(stream, Double.MIN_NORMAL)
                            * fleet.demands.ms(entry, Operation.PUBLISH, traffic.deliveries(entry), held);
                })
                .sum();
    }

    /** Each stream is a part of the score. The latencies are kept in the proportions of the streams' messages. */
    void score(Scope scope, int samples, SplittableRandom random, Score score) {
        List<MessageStream> named = scope.among(roster.streams(), roster.profile()).stream()
                .filter(MessageStream::written)
                .toList();
        double most = named.stream()
                .mapToDouble(stream -> traffic.sentIn(stream, loadMs))
                .max()
                .orElse(0);
        for (MessageStream stream : named) {
            double messages = traffic.sentIn(stream, loadMs);
            double real = named.size() == 1 ? samples : samples * messages / ENOUGH_MESSAGES;
            for (int i = 0; i < samples; i++) {
                double ms = i < real ? latencyMs(stream, scope.roundTrip() != null, random) : 0;
                score.addMessage(
                        ms > deadlineMs ? Double.POSITIVE_INFINITY : ms, i < Math.min(real, samples * messages / most));
            }
            score.endPart();
        }
    }

    private double latencyMs(MessageStream stream, boolean roundTrip, SplittableRandom random) {
        if (run == null) {
            return Double.POSITIVE_INFINITY;
        }
        Burst own = bursts.stream()
                .filter(burst -> burst.stream.index() == stream.index() || stream.answers(burst.stream))
                .findAny()
                .orElse(null);
        double atMs = own == null ? random.nextDouble() * loadMs : own.firstMs;
        if (own != null && stream.answers(own.stream)) {
            atMs += random.nextDouble() * doneMs(own.workMs, fleet.usableCores());
        }
        double inRunMs = random.nextDouble() * run.lengthMs;
        double ms = run.latencyMs(traffic.entryOf(stream), Operation.PUBLISH, inRunMs) + waitMs(stream, atMs, random);
        if (roundTrip) {
            List<MessageStream> answers = roster.streams().stream()
                    .filter(other -> other.answers(stream))
                    .toList();
            MessageStream answer = answers.get(random.nextInt(answers.size()));
            ms += ((MessageStream.Answering) answer.trigger()).after().pickMs(random.nextDouble());
            ms += run.latencyMs(traffic.entryOf(answer), Operation.PUBLISH, inRunMs + ms)
                    + waitMs(answer, atMs + ms, random);
        }
        return ms;
    }

    /**
     * A broker takes its connections in turn. So a message waits for all of a burst that many clients send. It also waits for that of its own
     * client, which gets only the time that the other connections leave. Behind another single client's, it waits only while the quota is used up.
     */
    private double waitMs(MessageStream stream, double atMs, SplittableRandom random) {
        double crowdMs = 0;
        double ownMs = 0;
        double othersMs = 0;
        double sinceMs = 0;
        double freeCores = fleet.usableCores() - steadyCores;
        for (Burst burst : bursts) {
            double agoMs = (atMs - burst.firstMs) % burst.everyMs;
            if (agoMs >= 0 && doneMs(burst.workMs, freeCores) > agoMs) {
                // Of those that fire at the same moment, a random part is ahead.
                double workMs = agoMs == 0 ? random.nextDouble() * burst.workMs : burst.workMs;
                MessageStream other = burst.stream;
                if (other.each() ? roster.size(other.place()) > 1 : other.taken(roster.size(other.place())) > 1) {
                    crowdMs += workMs;
                } else if (other.place() == stream.place()) {
                    ownMs += workMs;
                } else {
                    othersMs += workMs;
                }
                sinceMs = Math.max(sinceMs, agoMs);
            }
        }
        double inLineMs = ownMs > 0
                ? doneMs(ownMs + crowdMs, freeCores)
                : crowdMs > 0 ? doneMs(crowdMs + steadyCores * sinceMs, fleet.usableCores()) : 0;
        double throttledMs = othersMs > spareMs()
                ? fleet.model.refillEveryMs() * (random.nextDouble() - fleet.usableCores() / threads)
                : 0;
        return Math.max(0, Math.max(inLineMs - sinceMs, throttledMs));
    }

    /** What is left of a period's quota, on average, and can be used at full speed. */
    private double spareMs() {
        return Math.max(0, fleet.usableCores() - steadyCores / 2) * fleet.model.refillEveryMs();
    }

    /** How long the broker takes for so much work, from rest, if it has so many cores for it once the quota binds. */
    private double doneMs(double workMs, double cores) {
        return Math.min(workMs, spareMs()) / threads + Math.max(0, workMs - spareMs()) / cores;
    }
}
