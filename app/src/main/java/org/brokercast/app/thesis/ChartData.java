package org.brokercast.app.thesis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.brokercast.app.campaign.Plots;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.smc.stats.VarianceShare;

/**
 * A recording's successful operations, boiled down to what figures 3.2 to 3.15 show. The size does not grow with the recording.
 *
 * @param scatter by operation, a sample: the latency in ms, and then the {@link #FEATURES}
 * @param trends by operation, for each of the first three features: its value, and the mean and deviation of the latency there
 * @param course stretches of all operations: the first one's rank, and the means of latency, active requests and total subscriptions
 * @param courseOfOne the same for client 0
 * @param tailShare the share of the latency's variance that the slowest 1 % of the operations make
 */
record ChartData(
        Map<String, List<List<Double>>> histograms,
        Map<String, List<List<Double>>> scatter,
        Map<String, List<List<List<Double>>>> trends,
        List<List<Double>> course,
        List<List<Double>> courseOfOne,
        double tailShare) {
    private static final List<Feature> FEATURES = List.of(
            Feature.ACTIVE_REQUESTS,
            Feature.TOTAL_SUBSCRIPTIONS,
            Feature.SUBSCRIBERS,
            Feature.MSG_SIZE,
            Feature.TOPIC_SIZE);
    private static final int TRENDS = 3;
    private static final int TREND_BINS = 25;
    private static final int LEAST_ROWS_IN_BIN = 5;
    private static final int SCATTERED = 400;
    private static final int STRETCHES = 500;

    static ChartData of(Recording recording) {
        Dataset.Builder builder = new Dataset.Builder(FEATURES);
        Dataset.Builder ofOne = new Dataset.Builder(FEATURES);
        recording.forEachRow(row -> {
            if (row.place().phase() == Phase.MEASURE && row.outcome().success()) {
                (row.place().client() == 0 ? List.of(builder, ofOne) : List.of(builder))
                        .forEach(rows -> rows.add(
                                row.operation(),
                                row.features(),
                                row.outcome().latencyMs(),
                                0,
                                row.place().globalId()));
            }
        });
        Dataset all = builder.build();
        Map<String, List<List<Double>>> scatter = new LinkedHashMap<>();
        Map<String, List<List<List<Double>>>> trends = new LinkedHashMap<>();
        for (Operation operation : Operation.ALL) {
            Dataset own = all.part(row -> all.operation(row) == operation);
            if (own.size() > 0) {
                scatter.put(operation.toString(), sample(own));
                trends.put(
                        operation.toString(),
                        FEATURES.stream()
                                .limit(TRENDS)
                                .map(feature -> trend(own, feature))
                                .toList());
            }
        }
        return new ChartData(
                Plots.histograms(recording),
                scatter,
                trends,
                course(all),
                course(ofOne.build()),
                VarianceShare.ofLargestPercent(all.costs().toArray()));
    }

    private static double value(Dataset rows, int row, Feature feature) {
        return (double) rows.trail(row, 1).features().get(feature);
    }

    private static List<List<Double>> sample(Dataset rows) {
        return new SplittableRandom(1)
                .ints(0, rows.size())
                .distinct()
                .limit(Math.min(SCATTERED, rows.size()))
                .mapToObj(row -> Stream.concat(
                                Stream.of(Plots.round(rows.cost(row))),
                                FEATURES.stream().map(feature -> value(rows, row, feature)))
                        .toList())
                .toList();
    }

    private static List<List<Double>> trend(Dataset rows, Feature feature) {
        double width =
                Math.ceil((Objects.requireNonNull(rows.ranges().get(feature)).max() + 1) / TREND_BINS);
        Map<Double, SummaryStatistics> bins = new TreeMap<>();
        for (int row = 0; row < rows.size(); row++) {
            bins.computeIfAbsent(
                            width * Math.floor(value(rows, row, feature) / width) + (width - 1) / 2,
                            middle -> new SummaryStatistics())
                    .addValue(rows.cost(row));
        }
        return bins.entrySet().stream()
                .filter(bin -> bin.getValue().getN() >= LEAST_ROWS_IN_BIN)
                .map(bin -> List.of(
                        bin.getKey(),
                        Plots.round(bin.getValue().getMean()),
                        Plots.round(bin.getValue().getStandardDeviation())))
                .toList();
    }

    private static List<List<Double>> course(Dataset rows) {
        int length = rows.size() / STRETCHES + 1;
        return IntStream.iterate(0, from -> from < rows.size(), from -> from + length)
                .mapToObj(from -> {
                    ToDoubleFunction<IntToDoubleFunction> mean =
                            of -> Plots.round(IntStream.range(from, Math.min(rows.size(), from + length))
                                    .mapToDouble(of)
                                    .average()
                                    .orElseThrow());
                    return List.of(
                            (double) from,
                            mean.applyAsDouble(rows::cost),
                            mean.applyAsDouble(row -> value(rows, row, Feature.ACTIVE_REQUESTS)),
                            mean.applyAsDouble(row -> value(rows, row, Feature.TOTAL_SUBSCRIPTIONS)));
                })
                .toList();
    }
}
