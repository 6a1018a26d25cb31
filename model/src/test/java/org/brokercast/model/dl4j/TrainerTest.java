package org.brokercast.model.dl4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.document.Documents;
import org.brokercast.model.learning.Accuracy;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Synthetic;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.neural.Network;
import org.brokercast.model.neural.Scaling;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.VariableType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class TrainerTest {
    private static final Predictor STEP = trail ->
            trail.operation() == Operation.CONNECT && trail.features().get(Feature.ACTIVE_REQUESTS) > 20 ? 50 : 1;
    private static final Predictor AFTER_A_CONNECT =
            trail -> trail.before() != null && trail.before().operation() == Operation.CONNECT ? 50 : 1;
    private static final Duration AMPLE = Duration.ofMinutes(5);

    @Test
    void trainingKeepsOperandsFromTheGarbageCollector() {
        new Trainer(ModelKind.MLP, Synthetic.of(100, 1, STEP), layers(0, 4), 1);

        assertThat(Nd4j.getExecutioner()).isInstanceOf(OperandKeepingExecutioner.class);
    }

    @Test
    void aNetworkLearnsWhatALineCannot() {
        Dataset training = Synthetic.of(4000, 1, STEP);

        assertThat(r2(Trainer.train(ModelKind.MLP, training, layers(0, 24, 12), 1, AMPLE, Progress.SILENT), STEP))
                .isGreaterThan(0.95);
        assertThat(r2(Network.leastSquares(training), STEP)).isLessThan(0.9);
    }

    @ParameterizedTest
    @EnumSource(names = {"MLP_SEQUENCE", "GRU"})
    void aSequentialKindLearnsFromEarlierOperations(ModelKind kind) {
        Dataset training = Synthetic.of(2000, 1, AFTER_A_CONNECT);
        Trainer trainer = new Trainer(kind, training, layers(0, 16), 1);

        for (int round = 0; round < 4; round++) {
            trainer.learnRound(training, new Countdown(AMPLE), () -> {});
        }

        assertThat(r2(trainer.graph.snapshot(trainer.scaling), AFTER_A_CONNECT)).isGreaterThan(0.8);
        assertThat(r2(Network.leastSquares(training), AFTER_A_CONNECT)).isLessThan(0.1);
    }

    @ParameterizedTest
    @EnumSource(names = {"MLP", "MLP_SEQUENCE", "GRU"})
    void aStoredNetworkPredictsWhatDl4jDoes(ModelKind kind) {
        Dataset rows = Synthetic.of(300, 1, STEP);
        Trainer trainer = new Trainer(kind, rows, layers(0.2, 7, 5), 1);
        trainer.learnRound(rows, new Countdown(AMPLE), () -> {});
        Predictor live = trainer.graph.snapshot(trainer.scaling);

        Predictor stored = Documents.fromTree(Documents.toTree(live), live.getClass(), "the test's network");

        for (int row = 0; row < 30; row++) {
            Trail trail = rows.trail(row, stored.steps());
            assertThat(stored.predict(trail))
                    .isCloseTo(
                            trainer.scaling.cost(trainer.graph.output(trainer.scaling.inputs(trail, stored.steps()))),
                            within(1e-3));
        }
    }

    @Test
    void theGradientOfEveryWeightOfTheGruEqualsADifferenceQuotient() {
        Dataset rows = Synthetic.of(40, 1, STEP);
        Scaling scaling = Scaling.of(rows);
        GruGraph graph = Trainer.build(() -> new GruGraph(layers(0, 3, 2), 1));
        double change = 0.01;
        DoubleSupplier loss = () ->
                Accuracy.of(rows, rows.predictions(graph.snapshot(scaling))).mse() / Math.pow(scaling.deviationMs(), 2);

        Map<String, INDArray> live = graph.graph.variables().stream()
                .filter(variable -> variable.getVariableType() == VariableType.VARIABLE)
                .collect(Collectors.toMap(SDVariable::name, SDVariable::getArr));
        Map<String, INDArray> fed = graph.feed(
                IntStream.range(0, rows.size())
                        .mapToObj(row -> scaling.inputs(rows.trail(row, 3), 3))
                        .toArray(float[][]::new),
                0);
        fed.put(
                GruGraph.TARGET,
                Nd4j.create(rows.costs()
                        .mapToObj(cost -> new float[] {scaling.target(cost)})
                        .toArray(float[][]::new)));

        Map<String, INDArray> gradients = graph.graph.calculateGradients(fed, live.keySet());

        assertThat(gradients).hasSize(2 * 9 + 2);
        live.forEach((name, weights) -> {
            float[][] analytic = gradients.get(name).toFloatMatrix();
            assertThat(gradients.get(name).amaxNumber().doubleValue()).as(name).isGreaterThan(1e-4);
            for (int i = 0; i < weights.rows(); i++) {
                for (int j = 0; j < weights.columns(); j++) {
                    double weight = weights.getDouble(i, j);
                    weights.putScalar(i, j, weight + change);
                    double above = loss.getAsDouble();
                    weights.putScalar(i, j, weight - change);
                    double below = loss.getAsDouble();
                    weights.putScalar(i, j, weight);
                    assertThat((double) analytic[i][j])
                            .as(name)
                            .isCloseTo((above - below) / (2 * change), within(3e-5 + 1e-3 * Math.abs(analytic[i][j])));
                }
            }
        });
    }

    private static Learning layers(double dropout, Integer... widths) {
        return new Learning(false, null, false, List.of(widths), 3, dropout, dropout / 10);
    }

    private static double r2(Predictor fitted, Predictor truth) {
        Dataset heldOut = Synthetic.of(1000, 2, truth);
        return Accuracy.of(heldOut, heldOut.predictions(fitted)).r2();
    }
}
