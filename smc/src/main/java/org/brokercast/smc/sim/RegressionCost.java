package org.brokercast.smc.sim;

import org.brokercast.model.cost.Predictor;
import org.brokercast.model.cost.Residuals;

/** Gives each operation a regression's prediction, scattered as its held-out residuals were. */
public record RegressionCost(Predictor predictor, Residuals residuals) implements CostModel {
    /** Virtual time must pass even for clients that do not think. */
    private static final double LEAST_MS = 0.01;

    @Override
    public Server start(Server.Context context) {
        return (client, operation, features, nowMs) -> {
            double latencyMs = residuals.pickMs(
                    operation,
                    predictor.predictMs(operation, features),
                    context.random().nextDouble());
            context.answers().at(client, nowMs + Math.max(LEAST_MS, context.slowness() * latencyMs));
        };
    }
}
