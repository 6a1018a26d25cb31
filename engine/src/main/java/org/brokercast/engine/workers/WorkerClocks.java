package org.brokercast.engine.workers;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** What the leader knows of its workers' clocks, from when it read their entries and sent its signals. Times are µs. */
public final class WorkerClocks {
    /** How quickly a clock is taken to drift at most. NTP assumes the same. */
    private static final double DRIFT = 15e-6;

    /** A worker's clock is at least this far ahead of ours, since no entry is read before it is written. */
    private final Map<Integer, Long> leastAhead = new HashMap<>();

    private final Map<Integer, Double> doubtsMs = new HashMap<>();
    private final Map<Integer, Double> comparedMs = new HashMap<>();
    private long signalled;

    /** Sightings after the signal would not change the start that the worker was told. */
    public void saw(int worker, long clock, long readNanos) {
        if (signalled == 0) {
            leastAhead.merge(worker, clock - SteadyClock.at(readNanos), Math::max);
        }
    }

    public void signalNow() {
        signalled = SteadyClock.now();
    }

    /** One of our times on a worker's clock. */
    public long onClockOf(int worker, long ours) {
        return ours + leastAhead.getOrDefault(worker, 0L);
    }

    /** No signal is heard before it is sent, which bounds the clock from the other side. */
    public void heard(int worker, LoadOrders.Heard heard) {
        doubtsMs.put(worker, (heard.clock() - onClockOf(worker, signalled)) / 1e3);
        if (heard.errorMs() != null) {
            comparedMs.put(worker, heard.errorMs());
        }
    }

    /** By how much any two workers may disagree, so long after they compared their clocks. */
    public double boundMs(double elapsedMs) {
        return doubtsMs.keySet().stream()
                        .filter(worker -> worker > 0)
                        .map(worker -> comparedMs.getOrDefault(
                                worker, doubtsMs.getOrDefault(worker, 0.0) + doubtsMs.getOrDefault(0, 0.0)))
                        .sorted(Comparator.reverseOrder())
                        .limit(2)
                        .mapToDouble(Double::doubleValue)
                        .sum()
                + 2 * DRIFT * elapsedMs;
    }

    public double largestOffsetMs() {
        return leastAhead.values().stream()
                .mapToDouble(micros -> Math.abs(micros) / 1e3)
                .max()
                .orElse(0);
    }
}
