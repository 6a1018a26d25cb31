package org.brokercast.model.cost;

import org.brokercast.model.InputException;

/**
 * A dense layer, without its activation.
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

    boolean maps(int inputs, int outputs) {
        return weights.length == inputs && biases.length == outputs;
    }

    /** Where {@code rectified}, negative inputs count as 0. */
    float[] apply(float[] inputs, boolean rectified) {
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
