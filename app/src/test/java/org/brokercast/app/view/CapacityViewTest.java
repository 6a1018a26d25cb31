package org.brokercast.app.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.bench.record.SeenCapacity;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Capacity;
import org.junit.jupiter.api.Test;

class CapacityViewTest {
    private final BrokerInfo broker = StoredModel.read(Path.of("../smc/src/test/resources/queue-v1.json"))
            .origin()
            .setup()
            .broker();
    private final CapacityView view =
            new CapacityView(broker, Cap.NONE, Profile.DEFAULT, Requirement.parse(List.of("p99<50ms", "lost=0")));
    private final List<SeenCapacity.Step> steps = new ArrayList<>(List.of(
            new SeenCapacity.Step(140, 1, true, null),
            new SeenCapacity.Step(149, 0.9, false, null),
            new SeenCapacity.Step(154, 1, true, null)));

    /** An earlier quick start stored 151 for these runs. */
    @Test
    void aStoredEstimateAboveAMissIsNotCalledConfirmed() {
        PlainAnswer answer = view.confirmed(null, new SeenCapacity(151, 140, null, steps));
        assertThat(answer.answer()).contains("may serve about 140 clients");
        assertThat(answer.certainty()).startsWith("This is not confirmed").contains("one with 149 missed it");
    }

    @Test
    void aRunOfItsOwnConfirms() {
        steps.add(new SeenCapacity.Step(140, 1, true, true));
        PlainAnswer answer = view.confirmed(null, SeenCapacity.of(steps));
        assertThat(answer.answer())
                .endsWith(
                        "serves about 140 clients: 99 % of the publishes take at most 50 ms, and no message is lost.");
        assertThat(answer.certainty()).startsWith("Confirmed on the broker");
    }

    @Test
    void aForecastPromisesNothingAboutLoss() {
        assertThat(view.forecast(new Capacity(100, 90, 110, true)).answer()).endsWith("take at most 50 ms.");
    }
}
