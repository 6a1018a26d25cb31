package org.brokercast.model.cost;

import java.util.List;
import java.util.Objects;
import org.brokercast.model.InputException;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;

/** A trained feed-forward network with ReLU between its layers, evaluated in plain Java. */
public record Network(Scaling scaling, List<Layer> layers) implements Predictor {
    public Network {
        Objects.requireNonNull(scaling);
        layers = List.copyOf(layers);
        int width = Scaling.INPUTS;
        for (Layer layer : layers) {
            width = layer.weights.length == width ? layer.biases.length : -1;
        }
        if (width != 1) {
            throw new InputException("the network's layers do not fit together.");
        }
    }

    /**
     * A dense layer.
     *
     * @param weights one row for each input, so that the inner loop runs over outputs and can be vectorised
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Layer(float[][] weights, float[] biases) {
        public Layer {
            for (float[] row : weights) {
                if (row.length != biases.length) {
                    throw new InputException("a layer's weights and biases differ in number.");
                }
            }
        }

        private float[] apply(float[] inputs, boolean rectified) {
            float[] outputs = biases.clone();
            for (int i = 0; i < inputs.length; i++) {
                float input = inputs[i];
                if (input > 0 || (!rectified && input < 0)) {
                    float[] row = weights[i];
                    for (int j = 0; j < outputs.length; j++) {
                        outputs[j] += input * row[j];
                    }
                }
            }
            return outputs;
        }
    }

    @Override
    public double predictMs(Operation operation, Features features) {
        float[] values = scaling.inputs(operation, features);
        for (int i = 0; i < layers.size(); i++) {
            values = layers.get(i).apply(values, i > 0);
        }
        return scaling.latencyMs(values[0]);
    }
}
