package org.brokercast.model;

import java.util.Arrays;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/** Exact percentiles of unsorted values. The definitions differ for few values, and stored results depend on each. */
public final class Percentiles {
    private Percentiles() {}

    /** Estimates the percentile of what the values were drawn from, at rank p(n + 1). Use this one in new code. */
    public static double estimate(double[] values, double percent) {
        return new Percentile().evaluate(values, percent);
    }

    /** Describes the values themselves, at rank p(n - 1) + 1, as R and the thesis's tables do. */
    public static double describe(double[] values, double percent) {
        return new Percentile()
                .withEstimationType(Percentile.EstimationType.R_7)
                .evaluate(values, percent);
    }

    /** The least value that a share of them do not exceed. It never interpolates, so values may be infinite. */
    public static double leastCovering(double[] values, double share) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return sorted[Math.max(0, (int) Math.ceil(share * sorted.length) - 1)];
    }
}
