package org.brokercast.model.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.regression.OLSMultipleLinearRegression;
import org.brokercast.model.learning.Accuracy;
import org.brokercast.model.learning.Coefficient;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Synthetic;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.neural.Network;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.junit.jupiter.api.Test;

class LinearModelTest {
    @Test
    void recoversKnownCoefficients() {
        LinearModel truth = new LinearModel(List.of(5.0, 1.0, 2.0, 0.5, 0.1), List.of(0.75, 0.25, 0.01, 1.5));

        LinearModel fitted = LinearModel.of(LinearModel.fit(Synthetic.of(2000, 1, truth)));

        assertThat(fitted)
                .usingRecursiveComparison()
                .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-4, Double.class)
                .isEqualTo(truth);
    }

    @Test
    void aTermThatNeverVariesGetsNoWeight() {
        Dataset.Builder builder = new Dataset.Builder(Learning.DEFAULT.inputs());
        IntStream.range(0, 50).forEach(i -> builder.add(Operation.CONNECT, new Features(), i % 2 == 0 ? 1 : 3, 0, i));
        Dataset rows = builder.build();
        LinearModel fitted = LinearModel.of(LinearModel.fit(rows));

        assertThat(fitted.slopesMs()).containsOnly(0.0);
        assertThat(fitted.predict(Trail.of(Operation.CONNECT, new Features()))).isCloseTo(2, within(1e-9));
        assertThat(Accuracy.of(rows, rows.predictions(fitted)).mse()).isCloseTo(1, within(1e-9));
        assertThat(Accuracy.of(rows, rows.predictions(fitted)).r2()).isCloseTo(0, within(1e-9));
    }

    @Test
    void drawsFromResidualsKeepTheTail() {
        SplittableRandom random = new SplittableRandom(1);
        Dataset rows = Synthetic.of(20_000, 2, trail -> random.nextInt(10) == 0 ? 80 : 0.2);
        Residuals residuals = Residuals.of(rows, rows.predictions(trail -> 8));

        double slow = IntStream.range(0, 1000)
                        .filter(i -> residuals.pickMs(Operation.PUBLISH, 8, i / 1000.0) > 79)
                        .count()
                / 1000.0;

        assertThat(slow).isCloseTo(0.1, within(0.02));
    }

    /** The reference is a QR decomposition of a design matrix that is written out here. */
    @Test
    void theTableEqualsAnIndependentRegression() {
        Dataset rows = noisy();
        OLSMultipleLinearRegression reference = reference(
                rows,
                (operation, f) -> DoubleStream.of(
                        operation == Operation.CONNECT ? f.get(Feature.ACTIVE_REQUESTS) : 0,
                        operation == Operation.CONNECT ? 0 : f.get(Feature.ACTIVE_REQUESTS),
                        operation == Operation.SUBSCRIBE || operation == Operation.PUBLISH
                                ? f.get(Feature.TOTAL_SUBSCRIPTIONS)
                                : 0,
                        f.get(Feature.SUBSCRIBERS)));

        List<Coefficient> table = LinearModel.fit(rows);

        assertThat(table.stream().mapToDouble(Coefficient::estimate).toArray())
                .containsExactly(reference.estimateRegressionParameters(), within(1e-8));
        assertThat(table.stream().mapToDouble(Coefficient::error).toArray())
                .containsExactly(reference.estimateRegressionParametersStandardErrors(), within(1e-8));
    }

    @Test
    void theRawRegressionLeavesTheSameResidualsAsAnIndependentOne() {
        Dataset rows = noisy();
        double[] residuals = reference(
                        rows,
                        (operation, f) -> Stream.of(
                                        Feature.ACTIVE_REQUESTS, Feature.TOTAL_SUBSCRIPTIONS, Feature.SUBSCRIBERS)
                                .mapToDouble(f::get))
                .estimateResiduals();

        double[] predictions = rows.predictions(Network.leastSquares(rows));

        assertThat(IntStream.range(0, rows.size())
                        .mapToDouble(row -> rows.cost(row) - predictions[row])
                        .toArray())
                .containsExactly(residuals, within(1e-3));
    }

    private static Dataset noisy() {
        SplittableRandom random = new SplittableRandom(3);
        return Synthetic.of(
                500, 4, trail -> Math.sqrt(trail.features().get(Feature.ACTIVE_REQUESTS)) + 10 * random.nextDouble());
    }

    private static OLSMultipleLinearRegression reference(
            Dataset rows, BiFunction<Operation, Features, DoubleStream> slopes) {
        OLSMultipleLinearRegression reference = new OLSMultipleLinearRegression();
        reference.setNoIntercept(true);
        reference.newSampleData(
                rows.costs().toArray(),
                IntStream.range(0, rows.size())
                        .mapToObj(row -> rows.trail(row, 1))
                        .map(trail -> DoubleStream.concat(
                                        Operation.ALL.stream()
                                                .mapToDouble(operation -> operation == trail.operation() ? 1 : 0),
                                        slopes.apply(trail.operation(), trail.features()))
                                .toArray())
                        .toArray(double[][]::new));
        return reference;
    }
}
