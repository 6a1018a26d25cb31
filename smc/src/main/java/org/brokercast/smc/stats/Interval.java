package org.brokercast.smc.stats;

import org.apache.commons.math3.analysis.UnivariateFunction;
import org.apache.commons.math3.analysis.solvers.BisectionSolver;
import org.apache.commons.math3.special.Erf;

/** Bounds on a probability. */
public record Interval(double low, double high) {
    private static final double ACCURACY = 1e-15;
    private static final int MOST_EVALUATIONS = 200;

    /**
     * Hoeffding's relative-entropy bound on the mean of independent samples from [0, 1]. Unlike Clopper-Pearson it
     * holds for fractions as well as for coin flips. It is valid at 0 and 1, and never wider than {@link Precision}
     * plans for.
     */
    public static Interval ofMean(double mean, long samples, double delta) {
        double allowed = Math.log(2 / delta) / samples;
        return new Interval(farthest(mean, 0, allowed), farthest(mean, 1, allowed));
    }

    private static double farthest(double mean, double edge, double allowed) {
        if (Double.isNaN(mean) || mean == edge) {
            return edge;
        }
        // The entropy is infinite at the edge, so only a solver that goes by signs will do.
        UnivariateFunction excess = bound -> entropy(mean, bound) + entropy(1 - mean, 1 - bound) - allowed;
        return new BisectionSolver(ACCURACY)
                .solve(MOST_EVALUATIONS, excess, Math.min(mean, edge), Math.max(mean, edge));
    }

    private static double entropy(double p, double q) {
        return p == 0 ? 0 : p * Math.log(p / q);
    }

    /** The scale arcsin √p, on which a proportion's scatter is about the same everywhere. */
    public static double angle(double probability) {
        return Math.asin(Math.sqrt(Math.max(0, Math.min(1, probability))));
    }

    /** The inverse of {@link #angle}, held within [0, 1]. */
    public static double probability(double angle) {
        return angle <= 0 ? 0 : angle >= Math.PI / 2 ? 1 : Math.pow(Math.sin(angle), 2);
    }

    /** The standard normal distribution's quantile. */
    public static double normalQuantile(double share) {
        return Math.sqrt(2) * Erf.erfInv(2 * share - 1);
    }

    public boolean contains(double probability) {
        return low <= probability && probability <= high;
    }
}
