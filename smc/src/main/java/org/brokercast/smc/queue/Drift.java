package org.brokercast.smc.queue;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.brokercast.model.recording.Case;

/**
 * How the broker's costs moved from case to case, in logarithms.
 *
 * @param level the typical case's slowness
 * @param byCase each case's slowness beyond that, by its id
 * @param spread the standard deviation of those
 * @param lasting the part of it that a real run of half a minute does not average out, with the doubt about the level
 */
public record Drift(double level, Map<Integer, Double> byCase, double spread, double lasting) {
    private static final double RUN_MS = 30_000;

    /** A few dozen cases tell their correlation poorly, and no machine that we measured had none. */
    private static final double LEAST_CORRELATION = 0.25;

    /** A normal distribution's standard deviation over its mean absolute deviation, which one wild case moves less. */
    private static final double DEVIATIONS = Math.sqrt(Math.PI / 2);

    /** Summarises the slownesses of cases in order of time. Short cases say little, so each counts by its length. */
    static Drift of(List<Case> cases, double[] slownesses) {
        double[] lengthsMs =
                cases.stream().mapToDouble(c -> Math.max(1, c.measureMs())).toArray();
        double[] weights = Arrays.stream(lengthsMs).map(ms -> ms * ms).toArray();
        double mean = mean(weights, i -> slownesses[i]);
        double limit = 2 * DEVIATIONS * mean(weights, i -> Math.abs(slownesses[i] - mean));
        double level = mean(weights, i -> Math.max(mean - limit, Math.min(mean + limit, slownesses[i])));
        double spread = DEVIATIONS * mean(weights, i -> Math.abs(slownesses[i] - level));
        double step = DEVIATIONS
                * mean(
                        Arrays.copyOf(weights, Math.max(1, weights.length - 1)),
                        i -> Math.abs(slownesses[Math.min(i + 1, weights.length - 1)] - slownesses[i]));
        double correlation = spread == 0 ? 1 : Math.max(LEAST_CORRELATION, 1 - step * step / (2 * spread * spread));
        double typicalMs = mean(weights, i -> lengthsMs[i]);
        double share = correlation
                + (1 - correlation) * Math.min(1, typicalMs / RUN_MS)
                + typicalMs / Arrays.stream(lengthsMs).sum();
        Map<Integer, Double> byCase = new TreeMap<>();
        IntStream.range(0, cases.size()).forEach(i -> byCase.put(cases.get(i).id(), slownesses[i] - level));
        return new Drift(level, byCase, spread, spread * Math.sqrt(share));
    }

    private static double mean(double[] weights, IntToDoubleFunction value) {
        return IntStream.range(0, weights.length)
                        .mapToDouble(i -> weights[i] * value.applyAsDouble(i))
                        .sum()
                / Arrays.stream(weights).sum();
    }
}
