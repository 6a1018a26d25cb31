package org.brokercast.model.learning;

import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * How well single operations are predicted.
 *
 * @param mse the mean squared error, in ms²
 */
public record Accuracy(double r2, double mse) {
    public static Accuracy of(Dataset rows, double[] predictionsMs) {
        return of(rows.costs().toArray(), predictionsMs);
    }

    public static Accuracy of(double[] actual, double[] predictionsMs) {
        double mse = IntStream.range(0, actual.length)
                .mapToDouble(i -> Math.pow(actual[i] - predictionsMs[i], 2))
                .average()
                .orElseThrow();
        double variance = StatUtils.populationVariance(actual);
        return new Accuracy(variance == 0 ? 0 : 1 - mse / variance, mse);
    }
}
