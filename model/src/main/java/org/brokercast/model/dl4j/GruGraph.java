package org.brokercast.model.dl4j;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.neural.Gru;
import org.brokercast.model.neural.Layer;
import org.brokercast.model.neural.Scaling;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.TrainingConfig;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.MultiDataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;

/** Stacked gated recurrent units, unrolled from basic operations: the gradient of SameDiff's own GRU is wrong. */
final class GruGraph implements Graph {
    private static final List<String> GATES = List.of("update", "reset", "candidate");
    private static final String OUTPUT = "output";
    static final String TARGET = "target";
    private static final String LOSS = "loss";

    final SameDiff graph = SameDiff.create();
    private final Learning learning;
    private final Random random;
    /** The inputs of each step, and then the masks of the dropout. */
    private final List<String> placeholders = new ArrayList<>();

    GruGraph(Learning learning, long seed) {
        this.learning = learning;
        this.random = new Random(seed);
        List<SDVariable> sequence = IntStream.range(0, learning.steps())
                .mapToObj(step -> placeholder("step" + step, Scaling.INPUTS))
                .toList();
        int width = Scaling.INPUTS;
        for (int layer = 0; layer < learning.layers().size(); layer++) {
            int units = learning.layers().get(layer);
            for (String gate : GATES) {
                dense(gate + layer, width, units);
                graph.var(gate + layer + "U", glorot(units, units));
            }
            sequence = unroll(layer, sequence);
            if (learning.dropout() > 0) {
                SDVariable mask = placeholder("mask" + layer, units);
                sequence = sequence.stream().map(state -> state.mul(mask)).toList();
            }
            width = units;
        }
        dense("last", width, 1);
        SDVariable output = graph.identity(OUTPUT, ofInput("last", sequence.get(sequence.size() - 1)));
        graph.mean(LOSS, graph.math().square(output.sub(graph.placeHolder(TARGET, DataType.FLOAT, -1, 1))))
                .markAsLoss();
        TrainingConfig.Builder config = TrainingConfig.builder()
                .updater(new Adam(LEARNING_RATE))
                .dataSetFeatureMapping(placeholders)
                .dataSetLabelMapping(TARGET);
        graph.setTrainingConfig(
                (learning.weightDecay() > 0 ? config.weightDecay(learning.weightDecay(), true) : config).build());
    }

    private SDVariable placeholder(String name, int width) {
        placeholders.add(name);
        return graph.placeHolder(name, DataType.FLOAT, -1, width);
    }

    private void dense(String name, int inputs, int outputs) {
        graph.var(name + "W", glorot(inputs, outputs));
        graph.var(name + "b", Nd4j.zeros(DataType.FLOAT, 1, outputs));
    }

    private INDArray glorot(int inputs, int outputs) {
        double limit = Math.sqrt(6.0 / (inputs + outputs));
        return matrix(inputs, outputs, () -> limit * (2 * random.nextDouble() - 1));
    }

    private static INDArray matrix(int rows, int columns, DoubleSupplier entries) {
        float[][] values = new float[rows][columns];
        for (float[] row : values) {
            for (int i = 0; i < columns; i++) {
                row[i] = (float) entries.getAsDouble();
            }
        }
        return Nd4j.create(values);
    }

    /** A layer's state after each step. The state before the first is 0, which drops the terms that hold it. */
    private List<SDVariable> unroll(int layer, List<SDVariable> inputs) {
        List<SDVariable> states = new ArrayList<>();
        for (SDVariable input : inputs) {
            SDVariable update = ofInput("update" + layer, input);
            SDVariable candidate = ofInput("candidate" + layer, input);
            if (states.isEmpty()) {
                states.add(graph.math().tanh(candidate).mul(graph.nn().sigmoid(update.neg())));
            } else {
                SDVariable state = states.get(states.size() - 1);
                SDVariable keep = graph.nn().sigmoid(update.add(ofState("update" + layer, state)));
                SDVariable recall =
                        graph.nn().sigmoid(ofInput("reset" + layer, input).add(ofState("reset" + layer, state)));
                SDVariable fresh = graph.math().tanh(candidate.add(recall.mul(ofState("candidate" + layer, state))));
                states.add(fresh.add(keep.mul(state.sub(fresh))));
            }
        }
        return states;
    }

    private SDVariable ofInput(String name, SDVariable input) {
        return input.mmul(graph.getVariable(name + "W")).add(graph.getVariable(name + "b"));
    }

    private SDVariable ofState(String name, SDVariable state) {
        return state.mmul(graph.getVariable(name + "U"));
    }

    Map<String, INDArray> feed(float[][] inputs, double dropout) {
        Map<String, INDArray> arrays = new LinkedHashMap<>();
        for (int i = 0; i < placeholders.size(); i++) {
            int from = i * Scaling.INPUTS;
            arrays.put(
                    placeholders.get(i),
                    i < learning.steps()
                            ? Nd4j.create(Arrays.stream(inputs)
                                    .map(row -> Arrays.copyOfRange(row, from, from + Scaling.INPUTS))
                                    .toArray(float[][]::new))
                            : matrix(
                                    inputs.length,
                                    learning.layers().get(i - learning.steps()),
                                    () -> random.nextDouble() < dropout ? 0 : 1 / (1 - dropout)));
        }
        return arrays;
    }

    @Override
    public void learn(float[][] inputs, float[][] targets) {
        graph.fit(new MultiDataSet(
                feed(inputs, learning.dropout()).values().toArray(INDArray[]::new),
                new INDArray[] {Nd4j.create(targets)}));
    }

    @Override
    public float output(float[] inputs) {
        return graph.outputSingle(feed(new float[][] {inputs}, 0), OUTPUT).getFloat(0);
    }

    @Override
    public Predictor snapshot(Scaling scaling) {
        return new Gru(
                scaling,
                learning.steps(),
                IntStream.range(0, learning.layers().size())
                        .mapToObj(layer ->
                                new Gru.Cell(gate("update" + layer), gate("reset" + layer), gate("candidate" + layer)))
                        .toList(),
                layer("last"));
    }

    private Gru.Gate gate(String name) {
        float[][] ofState = graph.getVariable(name + "U").getArr().toFloatMatrix();
        return new Gru.Gate(layer(name), new Layer(ofState, new float[ofState.length]));
    }

    private Layer layer(String name) {
        return new Layer(
                graph.getVariable(name + "W").getArr().toFloatMatrix(),
                graph.getVariable(name + "b").getArr().toFloatVector());
    }
}
