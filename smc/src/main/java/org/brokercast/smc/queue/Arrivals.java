package org.brokercast.smc.queue;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Rhythm;
import org.jspecify.annotations.Nullable;

/** When the operations of one group reach the broker in a run of an {@link ArrivalStream}. */
final class Arrivals {
    /** While no more than this share of a group waits for answers, an answer does not move the next arrival. */
    private static final double FEW_WAITING = 0.005;

    /** How many operations each arrival stands for. */
    final double weight;

    private final double senders;
    private final double gapMs;
    private final List<Step> steps;
    private final boolean pauses;
    private final boolean periodic;
    private final boolean heldBack;
    private final long periodSeed;
    private SplittableRandom random;
    private double nextMs;
    private double periodEndMs;
    private long leftInPeriod;
    private int waiting;

    Arrivals(GroupTraffic traffic, long jobs, SplittableRandom random) {
        this.senders = (double) jobs;
        this.weight = traffic.clients() / senders;
        this.steps = traffic.steps();
        this.pauses = traffic.group().gapMs() > 0;
        this.gapMs = traffic.gapMs()
                * steps.size()
                / (double) IntStream.range(0, steps.size())
                        .filter(step -> !follows(step))
                        .count();
        this.heldBack = traffic.group().rate() == null;
        this.periodic = !heldBack && traffic.group().standing() && even(traffic.stream());
        this.periodSeed = random.nextLong();
        this.random = random;
        advance(0);
    }

    /** Answers come as their requests do, which is taken to be at random. */
    private static boolean even(@Nullable MessageStream stream) {
        return stream == null
                || (stream.trigger() instanceof MessageStream.Repeated repeated && repeated.rhythm() == Rhythm.EVEN);
    }

    /** Whether a step of the sample has no pause, and so is no arrival but follows the answer to the step before it. */
    boolean follows(int step) {
        return pauses && steps.get(step).thinkMs() == 0;
    }

    int after(int step) {
        return (step + 1) % steps.size();
    }

    /** The step with which the next arrival begins. */
    int pickStep(SplittableRandom draws) {
        int step;
        do {
            step = draws.nextInt(steps.size());
        } while (follows(step));
        return step;
    }

    double nextMs() {
        return nextMs;
    }

    /** An operation is sent, and its client waits. */
    void sent(double nowMs) {
        waiting++;
        advance(nowMs);
    }

    private void advance(double nowMs) {
        if (!periodic) {
            drawFrom(nowMs);
            return;
        }
        // Each client has a random place in the period. Drawing them in order from one seed repeats them without
        // storing them.
        if (leftInPeriod == 0) {
            nextMs = periodEndMs;
            periodEndMs += gapMs;
            leftInPeriod = (long) senders;
            random = new SplittableRandom(periodSeed);
        }
        double step = random.nextExponential() / (double) leftInPeriod--;
        nextMs += (periodEndMs - nextMs) * (step < 1e-3 ? step : -Math.expm1(-step));
    }

    void answered(double timeMs) {
        if (heldBack && waiting-- > FEW_WAITING * senders && nextMs > timeMs) {
            drawFrom(timeMs);
        }
    }

    private void drawFrom(double timeMs) {
        double thinking = heldBack ? senders - waiting : senders;
        nextMs = thinking <= 0 ? Double.POSITIVE_INFINITY : timeMs + gapMs / thinking * random.nextExponential();
    }
}
