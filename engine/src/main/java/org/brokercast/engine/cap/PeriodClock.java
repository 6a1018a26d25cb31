package org.brokercast.engine.cap;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the moments at which the kernel refills a group's budget. Setting a quota refills it too, so a quota that is
 * set at any other moment gives the group all that it has used since for free.
 */
final class PeriodClock {

    private static final long EARLY_NANOS = 1_500_000;
    private static final long POLL_NANOS = 100_000;
    private static final long SEARCH_POLL_NANOS = 700_000;

    private final Supplier<List<String>> statistics;
    private @Nullable Long refillNanos;

    /** Takes a reader of the group's {@code cpu.stat}. */
    PeriodClock(Supplier<List<String>> statistics) {
        this.statistics = statistics;
    }

    /** Returns just after a refill, or after a period without one. An idle group has none, and has used nothing. */
    void awaitRefill(long periodNanos) {
        if (refillNanos != null) {
            LockSupport.parkNanos(Math.floorMod(refillNanos - EARLY_NANOS - System.nanoTime(), periodNanos));
        }
        List<String> before = periods();
        for (long start = System.nanoTime(); System.nanoTime() - start < periodNanos + EARLY_NANOS; ) {
            LockSupport.parkNanos(System.nanoTime() - start < 2 * EARLY_NANOS ? POLL_NANOS : SEARCH_POLL_NANOS);
            if (!periods().equals(before)) {
                refillNanos = System.nanoTime();
                return;
            }
        }
    }

    private List<String> periods() {
        return statistics.get().stream()
                .filter(line -> line.startsWith("nr_periods "))
                .toList();
    }
}
