package org.brokercast.model.dl4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.List;
import org.brokercast.model.Countdown;
import org.brokercast.model.Documents;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.Accuracy;
import org.brokercast.model.cost.Dataset;
import org.brokercast.model.cost.LinearModel;
import org.brokercast.model.cost.Network;
import org.brokercast.model.cost.Predictor;
import org.brokercast.model.cost.Synthetic;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;
import org.junit.jupiter.api.Test;

class MlpTrainerTest {
    private static final Predictor STEP = (operation, features) ->
            operation == Operation.CONNECT && features.get(Feature.ACTIVE_REQUESTS) > 20 ? 50 : 1;

    @Test
    void learnsWhatALineCannotAndPlainJavaAgreesWithDl4j() {
        Dataset training = Synthetic.of(4000, 1, STEP);
        Dataset heldOut = Synthetic.of(1000, 2, STEP);
        MlpTrainer trainer = new MlpTrainer(training, List.of(24, 12), 1);

        Network best = trainer.fit(new Countdown(Duration.ofMinutes(5)), Progress.SILENT);

        assertThat(Accuracy.of(heldOut, heldOut.predictions(best)).r2()).isGreaterThan(0.95);
        assertThat(Accuracy.of(heldOut, heldOut.predictions(LinearModel.fit(training)))
                        .r2())
                .isLessThan(0.9);
        Network stored = Documents.fromTree(Documents.toTree(trainer.snapshot()), Network.class, "the test's network");
        for (int row = 0; row < 50; row++) {
            assertThat(stored.predictMs(training.operation(row), training.features(row)))
                    .isCloseTo(trainer.predictMs(row), within(1e-3));
        }
    }
}
