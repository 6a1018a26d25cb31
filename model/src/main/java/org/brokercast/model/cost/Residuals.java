package org.brokercast.model.cost;

import static org.brokercast.model.InputException.require;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.session.Operation;

/**
 * How held-out latencies scattered around their predictions, as ratios. They are kept apart by operation and by the
 * size of the prediction, because a stalled broker scatters quite unlike an idle one.
 *
 * @param bins for each operation in order, its bins by rising prediction
 */
public record Residuals(List<List<Bin>> bins) {
    private static final int MOST_BINS = 8;
    private static final int LEAST_ROWS_IN_BIN = 300;
    private static final int MOST_RATIOS = 1000;

    /** A regression can predict less than nothing. */
    private static final double LEAST_PREDICTION_MS = 0.05;

    public Residuals {
        bins = bins.stream().map(List::copyOf).toList();
        if (bins.size() != Operation.ALL.size() || bins.stream().anyMatch(List::isEmpty)) {
            throw new InputException("every operation needs residuals.");
        }
    }

    /** Evenly spaced quantiles of latency over prediction, for predictions from {@code fromMs}. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Bin(double fromMs, float[] ratios) {
        public Bin {
            require(ratios.length > 0, "a bin of residuals is empty.");
        }
    }

    private record Pair(double predictionMs, double ratio) {}

    /** An operation that was never held out borrows the residuals of all others. */
    public static Residuals of(Dataset heldOut, double[] predictionsMs) {
        List<List<Pair>> pairs = Operation.ALL.stream()
                .<List<Pair>>map(operation -> new ArrayList<>())
                .toList();
        for (int row = 0; row < heldOut.size(); row++) {
            double predictionMs = Math.max(LEAST_PREDICTION_MS, predictionsMs[row]);
            pairs.get(heldOut.operation(row).ordinal()).add(new Pair(predictionMs, heldOut.cost(row) / predictionMs));
        }
        return new Residuals(pairs.stream()
                .map(own -> binsOf(own.isEmpty() ? pairs.stream().flatMap(List::stream) : own.stream()))
                .toList());
    }

    private static List<Bin> binsOf(Stream<Pair> pairs) {
        List<Pair> sorted =
                pairs.sorted(Comparator.comparingDouble(Pair::predictionMs)).toList();
        int least = Math.max(LEAST_ROWS_IN_BIN, sorted.size() / MOST_BINS);
        List<Bin> bins = new ArrayList<>();
        int from = 0;
        while (from < sorted.size()) {
            int to = from + least;
            // Equal predictions stay in one bin, and a short remainder joins the bin before it.
            while (to < sorted.size() && sorted.get(to).predictionMs == sorted.get(to - 1).predictionMs) {
                to++;
            }
            to = to + LEAST_ROWS_IN_BIN > sorted.size() ? sorted.size() : to;
            double[] ratios = sorted.subList(from, to).stream()
                    .mapToDouble(Pair::ratio)
                    .sorted()
                    .toArray();
            float[] quantiles = new float[Math.min(MOST_RATIOS, ratios.length)];
            for (int i = 0; i < quantiles.length; i++) {
                quantiles[i] = (float) ratios[(int) ((i + 0.5) * ratios.length / quantiles.length)];
            }
            bins.add(new Bin(sorted.get(from).predictionMs, quantiles));
            from = to;
        }
        return bins;
    }

    /** A latency around a prediction, for a uniform draw from [0, 1). */
    public double pickMs(Operation operation, double predictionMs, double draw) {
        double floored = Math.max(LEAST_PREDICTION_MS, predictionMs);
        List<Bin> own = bins.get(operation.ordinal());
        int bin = own.size() - 1;
        while (bin > 0 && floored < own.get(bin).fromMs) {
            bin--;
        }
        float[] ratios = own.get(bin).ratios;
        return Math.max(0, floored * ratios[(int) (draw * ratios.length)]);
    }
}
