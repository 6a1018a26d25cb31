package org.brokercast.model.cost;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.stat.regression.MillerUpdatingRegression;
import org.brokercast.model.InputException;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;

/**
 * mqttCheck's regression, without its trimming of slow operations.
 *
 * @param interceptsMs one for each operation, in order
 * @param slopesMs for active requests at a connect; active requests at a subscribe, publish or unsubscribe; total
 *     subscriptions at a subscribe or publish; and a publish's subscribers
 */
public record LinearModel(List<Double> interceptsMs, List<Double> slopesMs) implements Predictor {
    private static final int OPERATIONS = Operation.ALL.size();
    private static final int SLOPES = 4;

    public LinearModel {
        interceptsMs = List.copyOf(interceptsMs);
        slopesMs = List.copyOf(slopesMs);
        if (interceptsMs.size() != OPERATIONS || slopesMs.size() != SLOPES) {
            throw new InputException("a linear model needs " + OPERATIONS + " intercepts and " + SLOPES + " slopes.");
        }
    }

    /** Least squares. A term that the data cannot tell from the others gets a coefficient of 0. */
    public static LinearModel fit(Dataset rows) {
        MillerUpdatingRegression regression = new MillerUpdatingRegression(OPERATIONS + SLOPES, false, 1e-10);
        for (int row = 0; row < rows.size(); row++) {
            double[] terms = new double[OPERATIONS + SLOPES];
            terms[rows.operation(row).ordinal()] = 1;
            Features features = rows.features(row);
            for (int i = 0; i < SLOPES; i++) {
                terms[OPERATIONS + i] = term(i, rows.operation(row), features);
            }
            regression.addObservation(terms, rows.latencyMs(row));
        }
        List<Double> coefficients = Arrays.stream(regression.regress().getParameterEstimates())
                .mapToObj(c -> Double.isNaN(c) || c == 0 ? 0 : c)
                .toList();
        return new LinearModel(
                coefficients.subList(0, OPERATIONS), coefficients.subList(OPERATIONS, OPERATIONS + SLOPES));
    }

    private static double term(int slope, Operation operation, Features features) {
        return switch (slope) {
            case 0 -> operation == Operation.CONNECT ? features.get(Feature.ACTIVE_REQUESTS) : 0;
            case 1 -> operation.hasTopic() ? features.get(Feature.ACTIVE_REQUESTS) : 0;
            case 2 ->
                operation == Operation.PUBLISH || operation == Operation.SUBSCRIBE
                        ? features.get(Feature.TOTAL_SUBSCRIPTIONS)
                        : 0;
            default -> features.get(Feature.SUBSCRIBERS);
        };
    }

    @Override
    public double predictMs(Operation operation, Features features) {
        double sum = interceptsMs.get(operation.ordinal());
        for (int i = 0; i < SLOPES; i++) {
            sum += slopesMs.get(i) * term(i, operation, features);
        }
        return sum;
    }
}
