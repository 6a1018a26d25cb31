package org.brokercast.cep.predict;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.QRDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.util.MathArrays;
import org.brokercast.model.learning.Range;

/** A polynomial in two variables, by least squares. It predicts nothing below 0. */
final class Polynomial implements DoubleBinaryOperator {
    /** Ridge regression this weak changes no well-posed fit, and keeps the high orders tame. */
    private static final double RIDGE = 1e-3;

    private final int order;
    private final Range first;
    private final Range second;
    private final double[] weights;

    /** Each row holds the two variables. */
    Polynomial(int order, double[][] rows, double[] targets) {
        this.order = order;
        this.first = Range.of(Arrays.stream(rows).mapToDouble(row -> row[0]));
        this.second = Range.of(Arrays.stream(rows).mapToDouble(row -> row[1]));
        int count = terms(0, 0).length;
        RealMatrix design = MatrixUtils.createRealMatrix(rows.length + count, count);
        for (int i = 0; i < rows.length; i++) {
            design.setRow(i, terms(rows[i][0], rows[i][1]));
        }
        for (int term = 1; term < count; term++) {
            design.setEntry(rows.length + term, term, Math.sqrt(RIDGE));
        }
        this.weights = new QRDecomposition(design)
                .getSolver()
                .solve(MatrixUtils.createRealVector(Arrays.copyOf(targets, rows.length + count)))
                .toArray();
    }

    /** Products of Chebyshev polynomials, which unlike powers are far from parallel. */
    private double[] terms(double x, double y) {
        double[] xs = chebyshev(2 * first.scale(x) - 1);
        double[] ys = chebyshev(2 * second.scale(y) - 1);
        double[] terms = new double[(order + 1) * (order + 2) / 2];
        int term = 0;
        for (int i = 0; i <= order; i++) {
            for (int j = 0; i + j <= order; j++) {
                terms[term++] = xs[i] * ys[j];
            }
        }
        return terms;
    }

    private double[] chebyshev(double x) {
        double[] values = new double[order + 1];
        values[0] = 1;
        values[1] = x;
        for (int i = 2; i <= order; i++) {
            values[i] = 2 * x * values[i - 1] - values[i - 2];
        }
        return values;
    }

    @Override
    public double applyAsDouble(double x, double y) {
        return Math.max(0, MathArrays.linearCombination(weights, terms(x, y)));
    }
}
