package org.brokercast.cep.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolynomialTest {
    private static final double[][] GRID = IntStream.range(0, 100)
            .mapToObj(i -> new double[] {50 + i / 10 * 105, 1 + i % 10 * 111})
            .toArray(double[][]::new);

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 10})
    void aHighOrderStillRecoversAQuadraticAndNeverGoesNegative(int order) {
        Polynomial fit = new Polynomial(
                order,
                GRID,
                Arrays.stream(GRID)
                        .mapToDouble(row -> row[0] * row[1] / 1e4 - 5)
                        .toArray());

        assertThat(fit.applyAsDouble(520, 480)).isCloseTo(19.96, within(0.2));
        assertThat(fit.applyAsDouble(50, 1)).isZero();
    }

    @Test
    void noItemIsPredictedByAModelThatSawIt() {
        List<Integer> items = IntStream.range(0, 20).boxed().toList();

        List<List<Integer>> seen = Folds.without(items, 1, some -> some);

        assertThat(seen).hasSameSizeAs(items);
        items.forEach(item -> assertThat(seen.get(item)).hasSize(16).doesNotContain(item));
    }
}
