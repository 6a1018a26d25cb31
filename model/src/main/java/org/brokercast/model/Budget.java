package org.brokercast.model;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The wall-clock time for a computation that can give its best answer so far. Each stage takes a {@link #share} of what
 * is left, so time that one does not need goes to the later ones. Any thread may ask whether it is over.
 */
public final class Budget {
    private static final Duration FOREVER = Duration.ofDays(10_000);

    private final Countdown clock;
    private final @Nullable Budget whole;

    /** The thread whose interrupt ends the budget. Without one, an interrupt cancels the work. */
    private final @Nullable Thread owner;

    private volatile boolean cutShort;
    private volatile boolean interrupted;

    /** Abandons a piece of work whose budget is over. */
    public static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Spent() {
            super("The budget is spent.");
        }
    }

    private Budget(Duration time, @Nullable Budget whole, @Nullable Thread owner) {
        this.clock = new Countdown(time);
        this.whole = whole;
        this.owner = owner;
    }

    /** An interrupt cancels the work, as it does all other work. */
    public static Budget of(Duration time) {
        return new Budget(time, null, null);
    }

    public static Budget unlimited() {
        return of(FOREVER);
    }

    /** An interrupt of the calling thread ends this budget early, and so does the time where one is given. */
    public static Budget untilInterrupt(@Nullable Duration time) {
        return new Budget(Objects.requireNonNullElse(time, FOREVER), null, Thread.currentThread());
    }

    /** A part of the time that is left, beginning now. */
    public Budget share(double share) {
        return atMost(Duration.ofNanos((long) (share * (double) left().toNanos())));
    }

    /** The time that is left, but no more than {@code time}. */
    public Budget atMost(Duration time) {
        return new Budget(Collections.min(List.of(time, left())), this, owner);
    }

    public Duration left() {
        return interrupted() ? Duration.ZERO : clock.left();
    }

    /** Ask this only where work remains, because a yes marks the answer as {@linkplain #cutShort cut short}. */
    public boolean over() {
        boolean over = left().isZero();
        if (over) {
            markCutShort();
        }
        return over;
    }

    /** Throws {@link Spent} once the budget is over. It cancels nothing, so work without a limit can always finish. */
    public void check() {
        if ((owner != null || clock.expired()) && over()) {
            throw new Spent();
        }
    }

    /** The result of some work, unless it was abandoned. */
    public static <T> Optional<T> attempt(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (Spent e) {
            return Optional.empty();
        }
    }

    /** Notes that work was left out for want of time. */
    public void markCutShort() {
        cutShort = true;
        if (whole != null) {
            whole.markCutShort();
        }
    }

    /** Whether work was left out under this budget or a share of it. */
    public boolean cutShort() {
        return cutShort;
    }

    /** Whether an interrupt has ended it. On the owner's thread this clears the interrupt, so that the answer can be saved. */
    public boolean interrupted() {
        if (whole != null) {
            return whole.interrupted();
        }
        if (owner == null) {
            Progress.checkInterrupt();
        } else if (owner.isInterrupted()) {
            interrupted = true;
            if (owner.equals(Thread.currentThread())) {
                Thread.interrupted();
            }
        }
        return interrupted;
    }
}
