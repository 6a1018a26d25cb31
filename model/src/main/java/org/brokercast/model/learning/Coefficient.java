package org.brokercast.model.learning;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.regression.MillerUpdatingRegression;
import org.apache.commons.math3.stat.regression.RegressionResults;
import org.jspecify.annotations.Nullable;

/**
 * A line of a regression's table. The error treats rows as independent, as R's {@code lm} does; rows that share a stall are not.
 *
 * @param error the standard error; absent for a term that the data cannot tell from the others, whose estimate is 0
 */
public record Coefficient(
        String term,
        double estimate,
        @Nullable Double error,
        @Nullable Double t,
        @Nullable Double p) {
    private static final double TOLERANCE = 1e-10;

    /** Least squares, without an intercept of its own. */
    public static List<Coefficient> fit(
            List<String> names, int rows, IntFunction<double[]> terms, IntToDoubleFunction cost) {
        MillerUpdatingRegression regression = new MillerUpdatingRegression(names.size(), false, TOLERANCE);
        for (int row = 0; row < rows; row++) {
            regression.addObservation(terms.apply(row), cost.applyAsDouble(row));
        }
        RegressionResults results = regression.regress();
        TDistribution student = new TDistribution(null, Math.max(1, rows - names.size()));
        return IntStream.range(0, names.size())
                .mapToObj(i ->
                        of(names.get(i), results.getParameterEstimate(i), results.getStdErrorOfEstimate(i), student))
                .toList();
    }

    private static Coefficient of(String term, double estimate, double error, TDistribution student) {
        if (Double.isNaN(estimate) || estimate == 0) {
            return new Coefficient(term, 0, null, null, null);
        }
        double t = estimate / error;
        return error > 0 && Double.isFinite(error)
                ? new Coefficient(term, estimate, error, t, 2 * student.cumulativeProbability(-Math.abs(t)))
                : new Coefficient(term, estimate, null, null, null);
    }

    /** Whether the data says anything of the term. It does not of an operation that never ran, for example. */
    public boolean estimated() {
        return estimate != 0 || error != null;
    }
}
