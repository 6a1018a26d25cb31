package org.brokercast.model.cost;

import java.util.List;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.learning.Coefficient;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;

/**
 * mqttCheck's regression.
 *
 * @param interceptsMs one for each operation, in order
 * @param slopesMs for active requests at a connect; active requests at any other operation; total
 *     subscriptions at a subscribe or publish; and a publish's subscribers
 */
public record LinearModel(List<Double> interceptsMs, List<Double> slopesMs) implements Predictor {
    private static final int OPERATIONS = Operation.ALL.size();
    private static final List<String> SLOPES =
            List.of("active requests, connect", "active requests, others", "total subscriptions", "subscribers");

    public LinearModel {
        interceptsMs = List.copyOf(interceptsMs);
        slopesMs = List.copyOf(slopesMs);
        if (interceptsMs.size() != OPERATIONS || slopesMs.size() != SLOPES.size()) {
            throw new InputException(
                    "a linear model needs " + OPERATIONS + " intercepts and " + SLOPES.size() + " slopes.");
        }
    }

    /** The table of coefficients: each operation's intercept, and then the slopes. */
    public static List<Coefficient> fit(Dataset rows) {
        List<String> names = Stream.concat(Operation.ALL.stream().map(Operation::toString), SLOPES.stream())
                .toList();
        return Coefficient.fit(names, rows.size(), row -> terms(rows.trail(row, 1)), rows::cost);
    }

    private static double[] terms(Trail trail) {
        double[] terms = new double[OPERATIONS + SLOPES.size()];
        terms[trail.operation().ordinal()] = 1;
        for (int i = 0; i < SLOPES.size(); i++) {
            terms[OPERATIONS + i] = term(i, trail.operation(), trail.features());
        }
        return terms;
    }

    public static LinearModel of(List<Coefficient> table) {
        List<Double> estimates = table.stream().map(Coefficient::estimate).toList();
        return new LinearModel(estimates.subList(0, OPERATIONS), estimates.subList(OPERATIONS, estimates.size()));
    }

    private static double term(int slope, Operation operation, Features features) {
        return switch (slope) {
            case 0 -> operation == Operation.CONNECT ? features.get(Feature.ACTIVE_REQUESTS) : 0;
            case 1 -> operation != Operation.CONNECT ? features.get(Feature.ACTIVE_REQUESTS) : 0;
            case 2 ->
                operation == Operation.PUBLISH || operation == Operation.SUBSCRIBE
                        ? features.get(Feature.TOTAL_SUBSCRIPTIONS)
                        : 0;
            default -> features.get(Feature.SUBSCRIBERS);
        };
    }

    @Override
    public double predict(Trail trail) {
        double sum = interceptsMs.get(trail.operation().ordinal());
        for (int i = 0; i < SLOPES.size(); i++) {
            sum += slopesMs.get(i) * term(i, trail.operation(), trail.features());
        }
        return sum;
    }
}
