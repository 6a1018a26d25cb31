package org.brokercast.model.lifecycle;

import java.util.Objects;
import java.util.SplittableRandom;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Rhythm;
import org.jspecify.annotations.Nullable;

/**
 * Says when one client's operations are due, and how long it waits before it connects again. Its draws depend on the seed
 * and the client alone, so a recording, a load and a simulation give the client the same times. Times are in ms.
 */
public final class Pacer {
    /** A stream on the clock sends this early in its period. A ramp from nothing never gets to 0 itself. */
    private static final double ON_THE_CLOCK = 1e-9;

    private final Group group;
    private final SplittableRandom random;
    private final double gapMs;
    private final boolean fixedRate;
    private final Rhythm rhythm;

    /** Places the client's operations within the period. */
    private final double phase;

    private @Nullable Stretch stretch;

    /** Of the operation that is due next, in the terms of {@link Pace}. It is NaN where none is planned. */
    private double work = Double.NaN;

    public Pacer(Group group, long seed, int client) {
        this(group, group.gapMs(), group.rate() != null, Rhythm.EVEN, new SplittableRandom(seed).nextLong() + client);
    }

    private Pacer(Group group, double gapMs, boolean fixedRate, Rhythm rhythm, long seed) {
        this.group = group;
        this.gapMs = gapMs;
        this.fixedRate = fixedRate;
        this.rhythm = rhythm;
        this.random = new SplittableRandom(seed);
        this.phase = random.nextDouble();
    }

    /** For one of the same client's streams. */
    public Pacer of(MessageStream.Repeated stream) {
        return new Pacer(group, stream.rate().periodMs(), true, stream.rhythm(), random.nextLong());
    }

    /** The mean time from one operation to the next, at the profile's own pace. */
    public double gapMs() {
        return gapMs;
    }

    /** From now on operations fall within a stretch, at its pace. A client with a rate needs one. */
    public void follow(Stretch next) {
        stretch = next;
        skipBacklog();
    }

    /** Whether a step with this pause keeps to a fixed rate, so that its latency counts from when it was due. */
    public boolean timed(double pauseMs) {
        return fixedRate && pauseMs > 0;
    }

    /** When the next step is due; never, if that is past the stretch. At a fixed rate it is in the past for a client that has fallen behind. */
    public double next(double nowMs, double pauseMs) {
        Stretch current = stretch;
        if (current == null || !group.active()) {
            return nowMs + pauseMs;
        }
        if (pauseMs == 0) {
            return nowMs < current.endMs() ? Math.max(nowMs, current.startMs()) : Double.POSITIVE_INFINITY;
        }
        if (rhythm == Rhythm.RANDOM) {
            work = gapMs * random.nextExponential() + (Double.isNaN(work) ? current.workAt(nowMs) : work);
        } else if (Double.isNaN(work)) {
            // A warm-up is many short stretches, and must not begin each of them with a burst.
            double place = rhythm == Rhythm.CLOCK && current.counts() ? ON_THE_CLOCK : phase;
            work = (Math.ceil(current.workAt(nowMs) / gapMs - place) + place) * gapMs;
        } else {
            work = pauseMs + (timed(pauseMs) ? work : current.workAt(nowMs));
        }
        return dueMs();
    }

    /** When the operation that was planned last is due. */
    public double dueMs() {
        return Objects.requireNonNull(stretch).dueMs(work);
    }

    /** Gives up the operations that it is behind with. */
    public void skipBacklog() {
        work = Double.NaN;
    }

    /** Gives up the planned operation and all that are due before a time, and returns their number. */
    public long skipTo(double ms) {
        double until = Objects.requireNonNull(stretch).workAt(ms);
        long skipped = 0;
        if (rhythm == Rhythm.RANDOM) {
            for (; skipped == 0 || work < until; skipped++) {
                work += gapMs * random.nextExponential();
            }
        } else {
            skipped = (long) Math.max(1, Math.ceil((until - work) / gapMs));
            work += (double) skipped * gapMs;
        }
        return skipped;
    }

    /** Each wait is cut by up to a half at random, so that a fleet does not return in step. */
    public double backOffMs(int earlierWaits) {
        return group.setup().connection().waitMs(earlierWaits) * random.nextDouble(0.5, 1);
    }
}
