package org.brokercast.smc.family;

import java.util.List;
import org.brokercast.model.Budget;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.cost.LinearModel;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.cost.Regression;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.dl4j.Dl4jGuard;
import org.brokercast.model.dl4j.Trainer;
import org.brokercast.model.document.Documents;
import org.brokercast.model.learning.Coefficient;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Split;
import org.brokercast.model.neural.Network;
import org.brokercast.smc.sim.CachedPredictor;
import org.brokercast.smc.sim.CostModel;
import org.brokercast.smc.sim.RegressionCost;

/** A function from an operation's features to its cost, scattered as its residuals on the held-out cases were. */
record RegressionFamily(ModelKind kind) implements ModelFamily {
    /** The most that the training of a network may take of the time that is left. */
    private static final double NETWORK_SHARE = 0.7;

    @Override
    public Fit fit(TrainingData data, Budget time, Progress progress) {
        Learning learning = data.learning();
        Budget network = time.share(NETWORK_SHARE);
        Split split =
                kind == ModelKind.LINEAR && learning.asThesis() ? data.split().trimmed() : data.split();
        Dataset rows = learning.logTarget() ? split.training().logarithms() : split.training();
        List<Coefficient> table = kind == ModelKind.LINEAR ? LinearModel.fit(rows) : List.of();
        Predictor function =
                switch (kind) {
                    case LINEAR -> LinearModel.of(table);
                    case LINEAR_RAW -> Network.leastSquares(rows);
                    default ->
                        Dl4jGuard.train(
                                () -> Trainer.train(kind, rows, learning, data.seed(), network.left(), progress),
                                "Use " + Setting.MODEL.at("queue") + " or linear.");
                };
        return new Fitted(function, table, split, learning, time, kind.neural() && network.over());
    }

    @Override
    public CostModel costModel(StoredModel stored, String place) {
        Regression regression = Documents.fromTree(stored.parameters(), Regression.class, place);
        Predictor predictor = regression.predictor(stored.learning());
        return new RegressionCost(
                kind == ModelKind.MLP ? new CachedPredictor(predictor) : predictor, regression.residuals());
    }

    @Override
    public OperationCosts operationCosts(StoredModel stored, String place, long seed) {
        Regression regression = Documents.fromTree(stored.parameters(), Regression.class, place);
        return new OperationCosts(
                regression.predictor(stored.learning()),
                (trail, mean, share) -> regression.residuals().pickMs(trail.operation(), mean, share));
    }

    private record Fitted(
            Predictor function,
            List<Coefficient> coefficients,
            Split split,
            Learning learning,
            Budget time,
            boolean stoppedEarly)
            implements Fit {
        @Override
        public Predictions predictHeldOut() {
            return predict(split.heldOut());
        }

        @Override
        public Regression parametersToScore() {
            return Regression.of(function, predict(split.training()).residuals());
        }

        @Override
        public Regression finish(Predictions heldOut) {
            return Regression.of(function, heldOut.residuals());
        }

        private Predictions predict(Dataset rows) {
            return Predictions.of(rows, Regression.inTargetUnits(function, learning), time.share(SCORING_SHARE));
        }
    }
}
