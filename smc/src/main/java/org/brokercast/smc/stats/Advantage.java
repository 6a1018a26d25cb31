package org.brokercast.smc.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The factor by which one rival is better than another in one figure. Rivals are compared by their ratios within repeats,
 * which takes out whatever a repeat does to all of them.
 */
public record Advantage<F>(F figure, String better, String worse, LogSample factor) {
    /** Compares every two rivals that share at least two repeats. Each rival maps the number of a repeat to its value. */
    public static <F> List<Advantage<F>> among(
            F figure, boolean moreIsBetter, Map<String, Map<Integer, Double>> rivals) {
        List<String> names = List.copyOf(rivals.keySet());
        List<Map<Integer, Double>> values = List.copyOf(rivals.values());
        List<Advantage<F>> advantages = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            for (int j = i + 1; j < names.size(); j++) {
                double[] ratios =
                        moreIsBetter ? ratios(values.get(i), values.get(j)) : ratios(values.get(j), values.get(i));
                if (ratios.length > 1 && StatUtils.sumLog(ratios) >= 0) {
                    advantages.add(new Advantage<>(figure, names.get(i), names.get(j), LogSample.of(ratios)));
                } else if (ratios.length > 1) {
                    double[] inverse =
                            Arrays.stream(ratios).map(ratio -> 1 / ratio).toArray();
                    advantages.add(new Advantage<>(figure, names.get(j), names.get(i), LogSample.of(inverse)));
                }
            }
        }
        return advantages;
    }

    private static double[] ratios(Map<Integer, Double> above, Map<Integer, Double> below) {
        return above.entrySet().stream()
                .filter(repeat -> below.containsKey(repeat.getKey()))
                .mapToDouble(repeat -> repeat.getValue() / Objects.requireNonNull(below.get(repeat.getKey())))
                .toArray();
    }

    /** Returns those that are significant after Holm's correction for all of them, in order, with their corrected p-values. */
    public static <F> Map<Advantage<F>, Double> significant(List<Advantage<F>> all) {
        double[] p = LogSample.holm(
                all.stream().mapToDouble(one -> one.factor.pDifferent()).toArray());
        Map<Advantage<F>, Double> shown = new LinkedHashMap<>();
        IntStream.range(0, p.length).filter(i -> p[i] < LogSample.LEVEL).forEach(i -> shown.put(all.get(i), p[i]));
        return shown;
    }
}
