package org.brokercast.model.dl4j;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.Dataset;
import org.brokercast.model.cost.Network;
import org.brokercast.model.cost.Scaling;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions;

/** Trains the thesis's network: ReLU, Glorot weights, Adam on the squared error, and early stopping. */
public final class MlpTrainer {
    /** The hidden layers of 11-256-128-64-1. */
    public static final List<Integer> THESIS_LAYERS = List.of(256, 128, 64);

    private static final double LEARNING_RATE = 0.001;
    private static final int BATCH = 256;
    private static final int BATCHES_PER_ROUND = 150;
    private static final int MOST_ROUNDS = 60;
    private static final int PATIENCE_ROUNDS = 4;
    private static final int MOST_WATCHED_ROWS = 10_000;
    private static final int BLOCKS = 100;
    private static final int WATCH_EVERY = 8;

    private final Dataset rows;
    private final Scaling scaling;
    private final MultiLayerNetwork network;
    private final Random random;

    MlpTrainer(Dataset rows, List<Integer> hidden, long seed) {
        // Batches this small train faster on one thread, and spinning threads crawl on a busy machine.
        Nd4j.getEnvironment().setMaxThreads(1);
        Nd4j.getEnvironment().setMaxMasterThreads(1);
        Nd4j.factory().blas().setMaxThreads(1);
        this.rows = rows;
        this.scaling = Scaling.of(rows);
        this.random = new Random(seed);
        NeuralNetConfiguration.ListBuilder layers = new NeuralNetConfiguration.Builder()
                .seed(seed)
                .weightInit(WeightInit.XAVIER_UNIFORM)
                .updater(new Adam(LEARNING_RATE))
                .list();
        int width = Scaling.INPUTS;
        for (int units : hidden) {
            layers.layer(new DenseLayer.Builder()
                    .nIn(width)
                    .nOut(units)
                    .activation(Activation.RELU)
                    .build());
            width = units;
        }
        layers.layer(new OutputLayer.Builder(LossFunctions.LossFunction.MSE)
                .nIn(width)
                .nOut(1)
                .activation(Activation.IDENTITY)
                .build());
        network = new MultiLayerNetwork(layers.build());
        network.init();
    }

    /** Trains until the error on watched rows stops falling, or the budget is spent, and returns the best network. */
    public static Network train(Dataset rows, List<Integer> hidden, long seed, Duration budget, Progress progress) {
        return new MlpTrainer(rows, hidden, seed).fit(new Countdown(budget), progress);
    }

    Network fit(Countdown budget, Progress progress) {
        // Whole stretches are watched, since single rows share their stalls with rows that are learned from.
        IntPredicate isWatched = row -> (long) row * Math.min(BLOCKS, rows.size()) / rows.size() % WATCH_EVERY == 1;
        int[] learned =
                IntStream.range(0, rows.size()).filter(isWatched.negate()).toArray();
        int[] watched = IntStream.range(0, rows.size()).filter(isWatched).toArray();
        if (watched.length > MOST_WATCHED_ROWS) {
            watched = sample(watched, MOST_WATCHED_ROWS);
        }
        Network best = snapshot();
        double bestError = Double.POSITIVE_INFINITY;
        int bestRound = 0;
        for (int round = 0; round < MOST_ROUNDS && round <= bestRound + PATIENCE_ROUNDS; round++) {
            for (int batch = 0; batch < BATCHES_PER_ROUND && !(batch > 0 && budget.expired()); batch++) {
                Progress.checkInterrupt();
                progress.update("Training mlp, round " + (round + 1), budget.left());
                int[] chosen = sample(learned, BATCH);
                try (INDArray inputs = inputs(chosen);
                        INDArray targets = targets(chosen)) {
                    network.fit(inputs, targets);
                }
            }
            Network current = snapshot();
            double error = error(current, watched);
            if (error < bestError) {
                best = current;
                bestError = error;
                bestRound = round;
            }
            if (budget.expired()) {
                progress.warn("The budget ended mlp's training early. Raise --budget for a better fit.");
                break;
            }
        }
        return best;
    }

    private int[] sample(int[] from, int count) {
        return random.ints(count, 0, from.length).map(i -> from[i]).toArray();
    }

    private INDArray inputs(int[] chosen) {
        return Nd4j.create(Arrays.stream(chosen)
                .mapToObj(row -> scaling.inputs(rows.operation(row), rows.features(row)))
                .toArray(float[][]::new));
    }

    private INDArray targets(int[] chosen) {
        return Nd4j.create(Arrays.stream(chosen)
                .mapToObj(row -> new float[] {scaling.target(rows.latencyMs(row))})
                .toArray(float[][]::new));
    }

    private double error(Network candidate, int[] chosen) {
        return Arrays.stream(chosen)
                .mapToDouble(row ->
                        Math.pow(candidate.predictMs(rows.operation(row), rows.features(row)) - rows.latencyMs(row), 2))
                .sum();
    }

    /** The present weights as plain numbers. */
    Network snapshot() {
        return new Network(
                scaling,
                Arrays.stream(network.getLayers())
                        .map(layer -> new Network.Layer(
                                layer.getParam("W").toFloatMatrix(),
                                layer.getParam("b").toFloatVector()))
                        .toList());
    }

    /** What DL4J itself predicts for a row. */
    double predictMs(int row) {
        return scaling.latencyMs(network.output(inputs(new int[] {row})).getFloat(0));
    }
}
