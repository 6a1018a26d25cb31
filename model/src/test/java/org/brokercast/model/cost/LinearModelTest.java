package org.brokercast.model.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.junit.jupiter.api.Test;

class LinearModelTest {
    @Test
    void recoversKnownCoefficients() {
        LinearModel truth = new LinearModel(List.of(5.0, 1.0, 2.0, 0.5, 0.1), List.of(0.75, 0.25, 0.01, 1.5));

        LinearModel fitted = LinearModel.fit(Synthetic.of(2000, 1, truth));

        assertThat(fitted)
                .usingRecursiveComparison()
                .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-4, Double.class)
                .isEqualTo(truth);
    }

    @Test
    void aTermThatNeverVariesGetsNoWeight() {
        Dataset rows = new Dataset();
        IntStream.range(0, 50).forEach(i -> rows.add(Operation.CONNECT, new Features(), i % 2 == 0 ? 1 : 3));

        LinearModel fitted = LinearModel.fit(rows);

        assertThat(fitted.slopesMs()).containsOnly(0.0);
        assertThat(fitted.predictMs(Operation.CONNECT, new Features())).isCloseTo(2, within(1e-9));
        assertThat(Accuracy.of(rows, rows.predictions(fitted)).mse()).isCloseTo(1, within(1e-9));
        assertThat(Accuracy.of(rows, rows.predictions(fitted)).r2()).isCloseTo(0, within(1e-9));
    }

    @Test
    void drawsFromResidualsKeepTheTail() {
        SplittableRandom random = new SplittableRandom(1);
        Dataset rows = Synthetic.of(20_000, 2, (operation, features) -> random.nextInt(10) == 0 ? 80 : 0.2);
        Residuals residuals = Residuals.of(rows, rows.predictions((operation, features) -> 8));

        double slow = IntStream.range(0, 1000)
                        .filter(i -> residuals.pickMs(Operation.PUBLISH, 8, i / 1000.0) > 79)
                        .count()
                / 1000.0;

        assertThat(slow).isCloseTo(0.1, within(0.02));
    }
}
