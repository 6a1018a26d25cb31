package org.brokercast.smc.stats;

import java.util.Arrays;
import java.util.List;

/** Where the variance of some values lies. Each share is 0 where the values do not vary. */
public final class VarianceShare {
    private VarianceShare() {}

    public record Group(long count, double mean, double deviation) {}

    /** The share that the groups' means explain, which is the R² of predicting each value by the mean of its group. */
    public static double betweenGroups(List<Group> groups) {
        double mean = groups.stream().mapToDouble(g -> g.count * g.mean).sum()
                / groups.stream().mapToDouble(Group::count).sum();
        double between = groups.stream()
                .mapToDouble(g -> g.count * Math.pow(g.mean - mean, 2))
                .sum();
        double within = groups.stream()
                .mapToDouble(g -> g.count * Math.pow(g.deviation, 2))
                .sum();
        return between > 0 ? between / (between + within) : 0;
    }

    /** The share that the largest 1 % of the values make. */
    public static double ofLargestPercent(double... values) {
        double mean = Arrays.stream(values).average().orElse(0);
        double[] squares =
                Arrays.stream(values).sorted().map(x -> (x - mean) * (x - mean)).toArray();
        double whole = Arrays.stream(squares).sum();
        int first = squares.length - squares.length / 100;
        return whole == 0 ? 0 : Arrays.stream(squares, first, squares.length).sum() / whole;
    }
}
