package org.brokercast.app.campaign;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.brokercast.model.Samples;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.smc.train.Training;
import org.jspecify.annotations.Nullable;

/**
 * A cell's recordings, boiled down to what the report draws. The size does not grow with the recording.
 *
 * @param measured the recorded cases of the campaign's own profile, at the thresholds of the forecasts
 * @param histograms by operation: the middle of each bin in ms, and its percentage
 * @param predictions held-out operations: the true latency and the predicted one, in ms
 */
public record Plots(
        List<Point> measured,
        Map<String, List<List<Double>>> histograms,
        List<Moment> timeline,
        List<List<Double>> predictions) {
    private static final int MOMENTS = 240;
    private static final double BINS_PER_DECADE = 10;
    private static final double QUICKEST_MS = 0.01;

    public record Point(int clients, double withinMs, double probability) {}

    /** A stretch of the recording, by its middle. A figure is absent where nothing bears on it. */
    public record Moment(
            double seconds,
            @Nullable Double p50Ms,
            @Nullable Double p99Ms,
            @Nullable Double activeRequests,
            @Nullable Double cpuPercent,
            @Nullable Long clients) {}

    /** The histograms are of {@code sampled}, and the rest of {@code recording}. */
    public static Plots of(
            Recording recording, Recording sampled, List<Double> thresholdsMs, List<Training.Prediction> predictions) {
        List<Point> measured = recording.observations().stream()
                .filter(seen -> seen.of().steady()
                        && seen.score().sessions() >= Samples.LEAST
                        && seen.of().profile().equals(recording.setup().profile()))
                .flatMap(seen -> thresholdsMs.stream()
                        .map(ms -> new Point(
                                seen.of().clients(), ms, round(seen.score().shareWithin(ms)))))
                .toList();
        return new Plots(
                measured,
                histograms(sampled),
                timeline(recording),
                predictions.stream()
                        .map(p -> List.of(round(p.trueMs()), round(p.predictedMs())))
                        .toList());
    }

    public static Map<String, List<List<Double>>> histograms(Recording recording) {
        Map<Operation, TreeMap<Long, Long>> counts = new EnumMap<>(Operation.class);
        recording.forEachRow(row -> {
            if (row.place().phase() == Phase.MEASURE && row.outcome().success()) {
                long bin = (long) Math.floor(BINS_PER_DECADE
                        * Math.log10(Math.max(QUICKEST_MS, row.outcome().latencyMs())));
                counts.computeIfAbsent(row.operation(), operation -> new TreeMap<>())
                        .merge(bin, 1L, Long::sum);
            }
        });
        Map<String, List<List<Double>>> histograms = new LinkedHashMap<>();
        counts.forEach((operation, bins) -> {
            double total = bins.values().stream().mapToDouble(Long::doubleValue).sum();
            histograms.put(
                    operation.toString(),
                    LongStream.rangeClosed(bins.firstKey() - 1, bins.lastKey() + 1)
                            .mapToObj(bin -> List.of(
                                    round(Math.pow(10, ((double) bin + 0.5) / BINS_PER_DECADE)),
                                    round(100.0 * bins.getOrDefault(bin, 0L) / total)))
                            .toList());
        });
        return histograms;
    }

    private static List<Moment> timeline(Recording recording) {
        double[] endMs = {1};
        recording.forEachRow(row -> endMs[0] = Math.max(endMs[0], row.startMs() + 1));
        // A shorter stretch would see single periods of the quota, and seem to exceed it.
        double stretchMs = Math.max(1000, endMs[0] / MOMENTS);
        List<Stretch> stretches = Stream.generate(Stretch::new)
                .limit((long) Math.ceil(endMs[0] / stretchMs))
                .toList();
        recording.forEachRow(
                row -> stretches.get((int) (row.startMs() / stretchMs)).add(row));
        NavigableMap<Double, Double> cpuMs = recording.cpuMsByTime();
        return IntStream.range(0, stretches.size())
                .mapToObj(i -> {
                    Map.Entry<Double, Double> from = cpuMs.ceilingEntry(i * stretchMs);
                    Map.Entry<Double, Double> to = cpuMs.ceilingEntry((i + 1) * stretchMs);
                    return stretches
                            .get(i)
                            .moment(
                                    (i + 0.5) * stretchMs / 1000,
                                    from == null || to == null || from.equals(to)
                                            ? null
                                            : round(100
                                                    * (to.getValue() - from.getValue())
                                                    / (to.getKey() - from.getKey())));
                })
                .toList();
    }

    private static final class Stretch {
        private final Latencies latencies = new Latencies();
        private final LongSummaryStatistics active = new LongSummaryStatistics();
        private long clients;

        void add(Row row) {
            latencies.add(row.operation(), row.outcome().latencyMs());
            active.accept(row.features().get(Feature.ACTIVE_REQUESTS));
            clients = row.features().get(Feature.CLIENTS);
        }

        Moment moment(double seconds, @Nullable Double cpuPercent) {
            Latencies.Distribution answered = latencies.answered();
            return answered.count() == 0
                    ? new Moment(round(seconds), null, null, null, cpuPercent, null)
                    : new Moment(
                            round(seconds),
                            percentile(answered, 50),
                            percentile(answered, 99),
                            round(active.getAverage()),
                            cpuPercent,
                            clients);
        }
    }

    private static @Nullable Double percentile(Latencies.Distribution latencies, int percentile) {
        return Samples.enough(latencies.count(), percentile) ? round(latencies.percentileMs(percentile)) : null;
    }

    /** Rounds to four digits, which is all that a chart shows. */
    public static double round(double value) {
        return BigDecimal.valueOf(value).round(new MathContext(4)).doubleValue();
    }
}
