package org.brokercast.smc.family;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.brokercast.model.Budget;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.learning.Coefficient;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.recording.Setup;
import org.brokercast.smc.queue.Drift;
import org.brokercast.smc.sim.CostModel;
import org.brokercast.smc.sim.Simulator;

/** All that differs between kinds of cost model. A {@code place} names the model's file in messages. */
public interface ModelFamily {
    /** The most that one scoring of a model may take of the time that is left. */
    double SCORING_SHARE = 0.3;

    static ModelFamily of(ModelKind kind) {
        return switch (kind) {
            case QUEUE -> new QueueFamily();
            case LINEAR, LINEAR_RAW, MLP, MLP_SEQUENCE, GRU -> new RegressionFamily(kind);
        };
    }

    /** Learns from all but the held-out cases, and leaves some of the time for scoring. */
    Fit fit(TrainingData data, Budget time, Progress progress);

    /** What gives simulated operations their latencies. */
    CostModel costModel(StoredModel stored, String place);

    /** What answers questions about single operations. */
    OperationCosts operationCosts(StoredModel stored, String place, long seed);

    default Simulator simulator(StoredModel stored, String place) {
        if (!stored.learning().simulable()) {
            throw new InputException(place
                    + (stored.learning().asThesis()
                            ? " was trained with " + Setting.AS_THESIS + ", on inputs that a simulation cannot supply"
                            : " predicts " + stored.learning().target() + ", and not the latency")
                    + ", so it cannot forecast. Train it again without that option.");
        }
        Setup setup = stored.origin().setup();
        return new Simulator(
                costModel(stored, place), setup.deadlineMs(), stored.refusalShare(), setup.topicStemBytes());
    }

    /** A model under training. Its parameters are any record that can be written as JSON. */
    interface Fit {
        Predictions predictHeldOut();

        /** Parameters that owe nothing to the held-out cases, so that the model can be scored on those. */
        Object parametersToScore();

        /** The parameters to store. This is called after the two above, so it may learn from the held-out cases. */
        Object finish(Predictions heldOut);

        /** After {@link #finish}: parameters that owe nothing to a case, by its id. Without any, the held-out cases are used. */
        default Map<Integer, ?> parametersWithout() {
            return Map.of();
        }

        boolean stoppedEarly();

        /** Whether the budget ended before anything was learned. */
        default boolean onlyAGuess() {
            return false;
        }

        /** How the broker's speed moved from case to case, where the family measures that. */
        default Optional<Drift> drift() {
            return Optional.empty();
        }

        default List<Coefficient> coefficients() {
            return List.of();
        }
    }

    /** The mean cost of an operation, and how real ones scatter around it. */
    record OperationCosts(Predictor mean, Quantiles quantiles) {}

    interface Quantiles {
        double at(Trail trail, double mean, double share);
    }
}
