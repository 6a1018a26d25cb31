package org.brokercast.model.recording;

import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.brokercast.model.session.Operation;

/** The distribution of latencies per operation, to 1 %. A failed operation counts as slower than any other. */
public final class Latencies {
    private static final double UNITS_PER_MS = 1e4;
    private static final long FAILED = 1L << 40;

    private final Histogram[] byOperation = new Histogram[Operation.ALL.size()];

    public Latencies() {
        Arrays.setAll(byOperation, i -> new Histogram(2 * FAILED, 2));
    }

    /** Adds an operation; an infinite latency stands for a failure. */
    public void add(Operation operation, double latencyMs) {
        byOperation[operation.ordinal()].recordValue((long) Math.min(FAILED, latencyMs * UNITS_PER_MS));
    }

    public void addAll(Latencies other) {
        for (int i = 0; i < byOperation.length; i++) {
            byOperation[i].add(other.byOperation[i]);
        }
    }

    public Distribution of(Operation operation) {
        return new Distribution(byOperation[operation.ordinal()]);
    }

    /** Several operations taken together. */
    public Distribution of(List<Operation> operations) {
        Histogram sum = new Histogram(2 * FAILED, 2);
        operations.forEach(operation -> sum.add(byOperation[operation.ordinal()]));
        return new Distribution(sum);
    }

    /** All operations that wait for the broker, which a disconnect does not. */
    public Distribution answered() {
        return of(List.of(Operation.CONNECT, Operation.SUBSCRIBE, Operation.PUBLISH, Operation.UNSUBSCRIBE));
    }

    /** A view of some operations' latencies. */
    public static final class Distribution {
        private final Histogram histogram;

        private Distribution(Histogram histogram) {
            this.histogram = histogram;
        }

        public long count() {
            return histogram.getTotalCount();
        }

        /** A percentile from 0 to 100; infinite where it falls among the failures. */
        public double percentileMs(double percentile) {
            long value = histogram.getValueAtPercentile(percentile);
            return value >= FAILED ? Double.POSITIVE_INFINITY : histogram.medianEquivalentValue(value) / UNITS_PER_MS;
        }

        /** The share of operations that were slower, or failed. */
        public double shareOver(double latencyMs) {
            long limit = (long) Math.min(FAILED - 1, latencyMs * UNITS_PER_MS);
            return count() == 0 ? 0 : 1 - (double) histogram.getCountBetweenValues(0, limit) / count();
        }
    }
}
