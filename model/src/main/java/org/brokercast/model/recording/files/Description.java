package org.brokercast.model.recording.files;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.brokercast.model.Percentiles;
import org.brokercast.model.Samples;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.jspecify.annotations.Nullable;

/**
 * Exact statistics of the operations of a recording's measured sessions.
 *
 * @param operations by name; one that never ran is left out
 */
public record Description(Map<String, Statistics> operations, Statistics all) {
    /** The features of the thesis's tables, by their names in JSON. */
    private static final Map<Feature, String> FEATURES = Map.of(
            Feature.ACTIVE_REQUESTS, "activeRequests",
            Feature.TOTAL_SUBSCRIPTIONS, "totalSubscriptions",
            Feature.SUBSCRIBERS, "subscribers",
            Feature.TOPIC_SIZE, "topicSize",
            Feature.MSG_SIZE, "msgSize");

    /**
     * One operation's statistics. Latencies and features are of the successful ones, and absent where none succeeded.
     * A percentile is also absent where too few did.
     *
     * @param count how many ran, the failed ones among them
     * @param censored how many publishes count with an estimate, because a subscriber left before their end
     */
    public record Statistics(
            long count,
            long failed,
            @Nullable Double meanMs,
            @Nullable Double deviationMs,
            @Nullable Double minMs,
            @Nullable Double p25Ms,
            @Nullable Double p50Ms,
            @Nullable Double p75Ms,
            @Nullable Double p95Ms,
            @Nullable Double p99Ms,
            @Nullable Double maxMs,
            Map<String, Spread> features,
            Long censored) {
        public Statistics {
            features = Objects.requireNonNullElse(features, Map.of());
            censored = Objects.requireNonNullElse(censored, 0L);
        }

        /** Without the percentiles that rest on too few {@link Samples}. */
        public Statistics withoutThinPercentiles() {
            BiFunction<@Nullable Double, Integer, @Nullable Double> told =
                    (ms, percentile) -> Samples.enough(count - failed, percentile) ? ms : null;
            return new Statistics(
                    count,
                    failed,
                    meanMs,
                    deviationMs,
                    minMs,
                    told.apply(p25Ms, 25),
                    told.apply(p50Ms, 50),
                    told.apply(p75Ms, 75),
                    told.apply(p95Ms, 95),
                    told.apply(p99Ms, 99),
                    maxMs,
                    features,
                    censored);
        }

        @JsonProperty(access = JsonProperty.Access.READ_ONLY)
        public double failedShare() {
            return count == 0 ? 0 : (double) failed / count;
        }
    }

    public record Spread(double mean, double deviation) {}

    public static Description of(Recording recording) {
        Map<Operation, Tally> tallies = new EnumMap<>(Operation.class);
        Tally all = new Tally();
        recording.forEachRow(row -> {
            if (row.place().phase() == Phase.MEASURE) {
                tallies.computeIfAbsent(row.operation(), operation -> new Tally())
                        .add(row);
                all.add(row);
            }
        });
        Map<String, Statistics> operations = new LinkedHashMap<>();
        tallies.forEach((operation, tally) -> operations.put(operation.toString(), tally.statistics()));
        return new Description(operations, all.statistics()).withoutThinPercentiles();
    }

    /** Without the percentiles that rest on too few {@link Samples}, which a stored description may have. */
    public Description withoutThinPercentiles() {
        Map<String, Statistics> told = new LinkedHashMap<>(operations);
        told.replaceAll((name, statistics) -> statistics.withoutThinPercentiles());
        return new Description(told, all.withoutThinPercentiles());
    }

    private static final class Tally {
        private final DescriptiveStatistics ms = new DescriptiveStatistics();
        private final Map<Feature, SummaryStatistics> byFeature = new EnumMap<>(Feature.class);
        private long failed;
        private long censored;

        void add(Row row) {
            if (!row.outcome().success()) {
                failed++;
                return;
            }
            censored += row.outcome().censored() ? 1 : 0;
            ms.addValue(row.outcome().latencyMs());
            for (Feature feature : FEATURES.keySet()) {
                byFeature.computeIfAbsent(feature, f -> new SummaryStatistics()).addValue((double)
                        row.features().get(feature));
            }
        }

        Statistics statistics() {
            if (ms.getN() == 0) {
                return new Statistics(
                        failed, failed, null, null, null, null, null, null, null, null, null, Map.of(), 0L);
            }
            Map<String, Spread> features = new LinkedHashMap<>();
            byFeature.forEach((feature, seen) ->
                    features.put(FEATURES.get(feature), new Spread(seen.getMean(), seen.getStandardDeviation())));
            double[] values = ms.getValues();
            return new Statistics(
                    ms.getN() + failed,
                    failed,
                    ms.getMean(),
                    ms.getStandardDeviation(),
                    ms.getMin(),
                    Percentiles.describe(values, 25),
                    Percentiles.describe(values, 50),
                    Percentiles.describe(values, 75),
                    Percentiles.describe(values, 95),
                    Percentiles.describe(values, 99),
                    ms.getMax(),
                    features,
                    censored);
        }
    }
}
