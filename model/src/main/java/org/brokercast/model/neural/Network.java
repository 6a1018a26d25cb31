package org.brokercast.model.neural;

import static org.brokercast.model.InputException.require;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.brokercast.model.learning.Coefficient;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Trail;

/** A feed-forward network with ReLU between its layers, evaluated in plain Java. With a single layer it is a linear regression. */
public record Network(Scaling scaling, List<Layer> layers) implements Predictor {
    public Network {
        Objects.requireNonNull(scaling);
        layers = List.copyOf(layers);
        int width =
                layers.isEmpty() ? -1 : Math.max(1, layers.get(0).weights().length / Scaling.INPUTS) * Scaling.INPUTS;
        for (Layer layer : layers) {
            width = layer.weights().length == width ? layer.biases().length : -1;
        }
        require(width == 1, "the network's layers do not fit together.");
    }

    /** The plain regression on every input, by least squares. */
    public static Network leastSquares(Dataset rows) {
        Scaling scaling = Scaling.of(rows);
        IntFunction<double[]> terms = row -> {
            float[] inputs = scaling.inputs(rows.trail(row, 1), 1);
            return IntStream.range(0, inputs.length).mapToDouble(i -> inputs[i]).toArray();
        };
        List<String> unnamed = Collections.nCopies(Scaling.INPUTS, "");
        List<Coefficient> fitted = Coefficient.fit(unnamed, rows.size(), terms, row -> scaling.target(rows.cost(row)));
        float[][] weights =
                fitted.stream().map(c -> new float[] {(float) c.estimate()}).toArray(float[][]::new);
        return new Network(scaling, List.of(new Layer(weights, new float[1])));
    }

    @Override
    public int steps() {
        return layers.get(0).weights().length / Scaling.INPUTS;
    }

    @Override
    public double predict(Trail trail) {
        float[] values = scaling.inputs(trail, steps());
        for (int i = 0; i < layers.size(); i++) {
            values = layers.get(i).apply(values, i > 0);
        }
        return scaling.cost(values[0]);
    }
}
