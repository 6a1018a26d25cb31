package org.brokercast.smc.stats;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The factor by which one rival is better than another in one figure. Rivals are compared by their ratios within repeats,
 * which takes out whatever a repeat does to all of them.
 *
 * @param lasting the deviation, in the logarithm, of an error that no repeat averages out
 */
public record Advantage<F>(F figure, String better, String worse, LogSample ratios, double lasting) {
    /** A few repeats tell little of a scatter, so that of all comparisons counts as so many more. */
    private static final double WEIGHT_OF_THE_USUAL = 4;

    private static final double LEAST_USUAL_SCATTER = 0.05;

    /** The median scatter of three values is less than the true one by this factor. */
    private static final double MEDIAN_SHORTFALL = 0.83;

    public LogSample factor() {
        return ratios.withKnownError(lasting);
    }

    /**
     * Compares every two rivals that share at least two repeats. Each rival maps the number of a repeat to its reading.
     *
     * @param apart the deviation, in the logarithm, by which two processes of one program differ for as long as they live
     */
    public static <F> List<Advantage<F>> among(
            F figure, boolean moreIsBetter, double apart, Map<String, Map<Integer, Reading>> rivals) {
        List<String> names = List.copyOf(rivals.keySet());
        List<Map<Integer, Reading>> readings = List.copyOf(rivals.values());
        List<Advantage<F>> advantages = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            for (int j = i + 1; j < names.size(); j++) {
                List<Pair> pairs = pairs(readings.get(i), readings.get(j), moreIsBetter);
                if (pairs.size() > 1) {
                    advantages.add(
                            pairs.stream()
                                                    .mapToDouble(pair -> Math.log(pair.ratio()))
                                                    .sum()
                                            >= 0
                                    ? of(figure, names.get(i), names.get(j), pairs, apart)
                                    : of(
                                            figure,
                                            names.get(j),
                                            names.get(i),
                                            pairs(readings.get(j), readings.get(i), moreIsBetter),
                                            apart));
                }
            }
        }
        return advantages;
    }

    /** Two readings of one repeat, turned so that more is better. */
    private record Pair(Reading better, Reading worse) {
        double ratio() {
            return better.value() / worse.value();
        }
    }

    private static List<Pair> pairs(Map<Integer, Reading> one, Map<Integer, Reading> other, boolean moreIsBetter) {
        UnaryOperator<Reading> turned = reading -> moreIsBetter ? reading : reading.inverse();
        return one.entrySet().stream()
                .filter(repeat -> other.containsKey(repeat.getKey()))
                .map(repeat -> new Pair(
                        turned.apply(repeat.getValue()),
                        turned.apply(Objects.requireNonNull(other.get(repeat.getKey())))))
                .toList();
    }

    /**
     * A percentile with a wide range lies on a cliff, where the small and lasting difference between two processes moves it far. So
     * the ranges count as an error that no repeat averages out.
     */
    private static <F> Advantage<F> of(F figure, String better, String worse, List<Pair> pairs, double apart) {
        double cliff = pairs.stream()
                .mapToDouble(pair -> Math.hypot(pair.better.error(), pair.worse.error()))
                .average()
                .orElseThrow();
        return new Advantage<>(
                figure,
                better,
                worse,
                LogSample.of(pairs.stream().mapToDouble(Pair::ratio).toArray()),
                Math.max(apart, cliff));
    }

    /**
     * Returns those that are significant after Holm's correction for all of them, in order, with their corrected p-values.
     *
     * @param families how many such lists share the error rate
     */
    public static <F> Map<Advantage<F>, Double> significant(List<Advantage<F>> all, int families) {
        double usual = Math.max(
                LEAST_USUAL_SCATTER,
                StatUtils.percentile(
                                all.stream()
                                        .mapToDouble(one -> one.ratios.deviation())
                                        .toArray(),
                                50)
                        / MEDIAN_SHORTFALL);
        double[] p = LogSample.holm(all.stream()
                .mapToDouble(one -> families
                        * one.ratios
                                .moderated(usual, WEIGHT_OF_THE_USUAL)
                                .withKnownError(one.lasting)
                                .pDifferent())
                .toArray());
        Map<Advantage<F>, Double> shown = new LinkedHashMap<>();
        IntStream.range(0, p.length).filter(i -> p[i] < LogSample.LEVEL).forEach(i -> shown.put(all.get(i), p[i]));
        return shown;
    }
}
