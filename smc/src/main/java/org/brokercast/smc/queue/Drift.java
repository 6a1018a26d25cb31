package org.brokercast.smc.queue;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.moment.Mean;
import org.brokercast.model.recording.Case;

/**
 * How the broker's costs moved from case to case, in logarithms.
 *
 * @param level the typical case's slowness
 * @param byCase each case's slowness beyond that, by its id
 * @param spread the standard deviation of those, less the scatter that simulated cases show as well
 * @param lasting the part that a real run of a few minutes does not average out, with the doubt about the level
 */
public record Drift(double level, Map<Integer, Double> byCase, double spread, double lasting) {
    private static final double RUN_MS = 180_000;

    /** A few dozen cases tell how much of the drift lasts only roughly, so at least this share is assumed to. */
    private static final double LEAST_LASTING_SHARE = 0.25;

    /** A normal distribution's standard deviation over its mean absolute deviation, which one wild case moves less. */
    private static final double DEVIATIONS = Math.sqrt(Math.PI / 2);

    /**
     * Summarises the slownesses of cases in order of time. Short cases say little, and count for little.
     *
     * @param noises the variance that each slowness would have on a machine without drift
     */
    static Drift of(List<Case> cases, double[] slownesses, double[] noises) {
        double[] lengthsMs =
                cases.stream().mapToDouble(c -> Math.max(1, c.measureMs())).toArray();
        double[] weights = Arrays.stream(lengthsMs).map(ms -> ms * ms).toArray();
        int last = weights.length - 1;
        double mean = mean(weights, i -> slownesses[i]);
        double limit = 2 * DEVIATIONS * mean(weights, i -> Math.abs(slownesses[i] - mean));
        double level = mean(weights, i -> Math.max(mean - limit, Math.min(mean + limit, slownesses[i])));
        double total = Math.pow(DEVIATIONS * mean(weights, i -> Math.abs(slownesses[i] - level)), 2);
        double own = Math.max(0, total - mean(weights, i -> noises[i]));
        double step = DEVIATIONS
                * mean(
                        Arrays.copyOf(weights, Math.max(1, last)),
                        i -> Math.abs(slownesses[Math.min(i + 1, last)] - slownesses[i]));
        // What neighbouring cases have in common lasts. The rest averages out over a run, and over the recording.
        double shared = Math.max(LEAST_LASTING_SHARE * own, total - step * step / 2);
        double caseMs = mean(weights, i -> lengthsMs[i]);
        double lasting = shared
                + (total - shared) * Math.min(1, caseMs / RUN_MS)
                + total * caseMs / Arrays.stream(lengthsMs).sum();
        Map<Integer, Double> byCase = new TreeMap<>();
        IntStream.range(0, cases.size()).forEach(i -> byCase.put(cases.get(i).id(), slownesses[i] - level));
        return new Drift(level, byCase, Math.sqrt(own), Math.sqrt(lasting));
    }

    private static double mean(double[] weights, IntToDoubleFunction value) {
        return new Mean()
                .evaluate(IntStream.range(0, weights.length).mapToDouble(value).toArray(), weights);
    }
}
