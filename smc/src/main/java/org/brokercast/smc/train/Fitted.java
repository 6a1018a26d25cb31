package org.brokercast.smc.train;

import java.time.Duration;
import java.util.List;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.Coefficient;
import org.brokercast.model.cost.Dataset;
import org.brokercast.model.cost.Kind;
import org.brokercast.model.cost.Learning;
import org.brokercast.model.cost.LinearModel;
import org.brokercast.model.cost.Network;
import org.brokercast.model.cost.Predictor;
import org.brokercast.model.cost.Split;
import org.brokercast.model.dl4j.Dl4jGuard;
import org.brokercast.model.dl4j.Trainer;

/**
 * A regression of any kind, fitted to the training part of a split.
 *
 * @param split as this kind saw it, which may be trimmed
 * @param coefficients of {@code linear}; empty for the other kinds
 */
record Fitted(Split split, Predictor function, List<Coefficient> coefficients) {
    static Fitted of(Kind kind, Split whole, Learning learning, long seed, Duration budget, Progress progress) {
        Split split = kind == Kind.LINEAR && learning.asThesis() ? whole.trimmed() : whole;
        Dataset rows = learning.logTarget() ? split.training().logarithms() : split.training();
        if (kind == Kind.LINEAR) {
            List<Coefficient> table = LinearModel.fit(rows);
            return new Fitted(split, LinearModel.of(table), table);
        }
        return new Fitted(
                split,
                kind.neural()
                        ? Dl4jGuard.train(
                                () -> Trainer.train(kind, rows, learning, seed, budget, progress),
                                "Use --model queue or linear.")
                        : Network.leastSquares(rows),
                List.of());
    }
}
