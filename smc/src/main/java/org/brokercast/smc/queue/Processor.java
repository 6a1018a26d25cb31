package org.brokercast.smc.queue;

import java.util.Objects;
import java.util.SplittableRandom;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/**
 * When the broker gets to run: the cap, and the machine's pauses and changes of speed.
 *
 * <p>The kernel refills the budget every period, and stops the broker when it finds the budget spent. It looks whenever
 * the broker wakes, but only now and then while it runs. So a busy broker overruns, and pays for that in later periods.
 */
final class Processor {
    /** How much of the machine's speed in one usual period carries over to the next: it changes within about a second. */
    private static final double MEMORY = 0.9;

    /** An idle broker never takes more than this share of its quota. */
    private static final double MOST_IDLE_SHARE = 0.9;

    private final SplittableRandom random;
    private final double quotaMs;
    private final double periodMs;
    private final double memory;
    private final double idleMs;
    private final double timerPeriods;
    private final double freeShare;
    private final double carryMs;
    private final double overrunMs;
    private final double wobble;
    private final double pauseMs;
    private final double betweenPausesMs;

    /** Under an even cap these take the budget's place, and the usual period only paces the changes of speed. */
    private final @Nullable Slices slices;

    private double periodEndMs;
    private double budgetMs;
    private double unnoticedMs;
    private double nextPauseMs;
    private double deviation;
    private double slowness = 1;
    private double usedMs;

    /** {@code backgroundCores} are taken evenly over time, and so slow every job down. */
    Processor(QueueModel model, double backgroundCores, SplittableRandom random) {
        freeShare = 1 - Math.min(MOST_IDLE_SHARE, backgroundCores / (1 + model.get(Parameter.MORE_WORKERS)));
        this.random = random;
        boolean even = model.leastSliceMs() != null && model.quotaMs() != null;
        periodMs = even ? Cap.PERIOD_MS : model.refillEveryMs();
        double usualPeriods = periodMs / Cap.PERIOD_MS;
        memory = Math.pow(MEMORY, usualPeriods);
        double refills = periodMs / model.refillEveryMs();
        quotaMs = refills * Objects.requireNonNullElse(model.quotaMs(), Double.POSITIVE_INFINITY);
        idleMs = Math.min(
                model.get(Parameter.IDLE) * usualPeriods + backgroundCores * periodMs, MOST_IDLE_SHARE * quotaMs);
        timerPeriods = model.get(Parameter.TIMER) / periodMs;
        carryMs = model.get(Parameter.CARRY);
        overrunMs = model.get(Parameter.OVERRUN);
        wobble = model.get(Parameter.WOBBLE);
        pauseMs = model.get(Parameter.PAUSE);
        betweenPausesMs = pauseMs / model.get(Parameter.PAUSE_SHARE);
        periodEndMs = -random.nextDouble() * periodMs;
        nextPauseMs = betweenPausesMs * random.nextExponential();
        deviation = random.nextGaussian();
        slices = even
                ? new Slices(Math.min(periodMs, quotaMs - idleMs) / refills, model.refillEveryMs(), periodEndMs)
                : null;
    }

    /**
     * Runs a job, and returns when it ends.
     *
     * @param waking whether the broker slept until now
     * @param workers how many cores work at once
     */
    double run(double startMs, double demandMs, boolean waking, double workers) {
        double nowMs = afterPauses(startMs);
        reach(nowMs);
        if (waking && slices == null && budgetMs <= 0) {
            nowMs = stall();
        }
        double leftMs = demandMs * slowness;
        usedMs += leftMs;
        if (slices != null) {
            return slices.end(nowMs, leftMs);
        }
        while (true) {
            double untilStoppedMs = budgetMs + unnoticedMs;
            double untilRefillMs = (periodEndMs - nowMs) * workers * freeShare;
            double ranMs = Math.max(0, Math.min(leftMs, Math.min(untilStoppedMs, untilRefillMs)));
            budgetMs -= ranMs;
            leftMs -= ranMs;
            if (leftMs <= 0) {
                return nowMs + ranMs / (workers * freeShare);
            }
            if (untilStoppedMs < untilRefillMs) {
                nowMs = stall();
            } else {
                nowMs = periodEndMs;
                refill();
            }
        }
    }

    /** CPU time used so far. */
    double usedMs(double nowMs) {
        return usedMs + idleMs * nowMs / periodMs;
    }

    private double afterPauses(double timeMs) {
        double nowMs = timeMs;
        while (nextPauseMs <= nowMs) {
            double endMs = nextPauseMs + pauseMs * random.nextExponential();
            nowMs = Math.max(nowMs, endMs);
            nextPauseMs = endMs + betweenPausesMs * random.nextExponential();
        }
        return nowMs;
    }

    private void reach(double nowMs) {
        while (periodEndMs <= nowMs) {
            refill();
        }
    }

    /** Waits for the first period in which the debt is paid, and returns its start. */
    private double stall() {
        do {
            refill();
        } while (budgetMs <= 0);
        return periodEndMs - periodMs;
    }

    private void refill() {
        periodEndMs += periodMs;
        boolean timer = timerPeriods <= 1 || timerPeriods * random.nextDouble() < 1;
        budgetMs = Math.min(budgetMs, carryMs) + quotaMs - (timer ? Math.max(1, timerPeriods) * idleMs : 0);
        unnoticedMs = 2 * overrunMs * random.nextDouble();
        deviation = memory * deviation + Math.sqrt(1 - memory * memory) * random.nextGaussian();
        slowness = Math.exp(wobble * deviation);
    }
}
