package org.brokercast.model.recording;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.jspecify.annotations.Nullable;

/**
 * Exact statistics of the operations of a recording's measured sessions.
 *
 * @param operations by name; one that never ran is left out
 */
public record Description(Map<String, Statistics> operations) {

    /**
     * One operation's statistics. Latencies are of the successful ones, and absent where none succeeded.
     *
     * @param count how many ran, the failed ones among them
     */
    public record Statistics(
            long count,
            long failed,
            @Nullable Double meanMs,
            @Nullable Double deviationMs,
            @Nullable Double minMs,
            @Nullable Double p50Ms,
            @Nullable Double p95Ms,
            @Nullable Double p99Ms,
            @Nullable Double maxMs) {}

    public static Description of(Recording recording) {
        List<DescriptiveStatistics> latencies =
                Operation.ALL.stream().map(o -> new DescriptiveStatistics()).toList();
        long[] failed = new long[Operation.ALL.size()];
        recording.forEachRow(row -> {
            if (row.place().phase() == Phase.MEASURE && row.outcome().success()) {
                latencies.get(row.operation().ordinal()).addValue(row.outcome().durationMs());
            } else if (row.place().phase() == Phase.MEASURE) {
                failed[row.operation().ordinal()]++;
            }
        });
        Map<String, Statistics> operations = new LinkedHashMap<>();
        for (Operation operation : Operation.ALL) {
            Statistics statistics = summarise(latencies.get(operation.ordinal()), failed[operation.ordinal()]);
            if (statistics.count() > 0) {
                operations.put(operation.toString(), statistics);
            }
        }
        return new Description(operations);
    }

    private static Statistics summarise(DescriptiveStatistics ms, long failed) {
        if (ms.getN() == 0) {
            return new Statistics(failed, failed, null, null, null, null, null, null, null);
        }
        ms.setPercentileImpl(new Percentile().withEstimationType(Percentile.EstimationType.R_7));
        return new Statistics(
                ms.getN() + failed,
                failed,
                ms.getMean(),
                ms.getStandardDeviation(),
                ms.getMin(),
                ms.getPercentile(50),
                ms.getPercentile(95),
                ms.getPercentile(99),
                ms.getMax());
    }
}
