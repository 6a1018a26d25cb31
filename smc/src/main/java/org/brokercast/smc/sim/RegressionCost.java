package org.brokercast.smc.sim;

import java.util.HashMap;
import java.util.Map;
import org.brokercast.model.cost.Residuals;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Trail;

/** Gives each operation a regression's prediction, scattered as its held-out residuals were. */
public record RegressionCost(Predictor predictor, Residuals residuals) implements CostModel {
    /** Virtual time must pass even for clients that do not think. */
    private static final double LEAST_MS = 0.01;

    @Override
    public Server start(Server.Context context) {
        int steps = predictor.steps();
        Map<Integer, Trail> trails = new HashMap<>();
        return (ticket, client, operation, features, nowMs) -> {
            Trail trail = steps == 1
                    ? Trail.of(operation, features)
                    : trails.compute(
                            client, (key, before) -> new Trail(operation, features.copy(), before).last(steps));
            double latencyMs = residuals.pickMs(
                    operation, predictor.predict(trail), context.random().nextDouble());
            context.answers().at(ticket, nowMs + Math.max(LEAST_MS, context.slowness() * latencyMs));
        };
    }
}
