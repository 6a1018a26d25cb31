package org.brokercast.model.neural;

import static org.brokercast.model.InputException.require;

/**
 * A dense layer, without its activation.
 *
 * @param weights one row for each input, so that the inner loop runs over outputs and can be vectorised
 */
@SuppressWarnings("ArrayRecordComponent")
public record Layer(float[][] weights, float[] biases) {
    public Layer {
        for (float[] row : weights) {
            require(row.length == biases.length, "a layer's weights and biases differ in number.");
        }
    }

    boolean maps(int inputs, int outputs) {
        return weights.length == inputs && biases.length == outputs;
    }

    /** Where {@code rectified}, negative inputs count as 0. */
    float[] apply(float[] inputs, boolean rectified) {
        float[] outputs = biases.clone();
        int[] used = new int[inputs.length];
        int count = 0;
        for (int i = 0; i < inputs.length; i++) {
            used[count] = i;
            // Signs are random, so a branch on them would be mispredicted half of the time.
            int bits = Float.floatToRawIntBits(inputs[i]);
            count += (rectified ? -bits & ~bits : -bits | bits) >>> (Integer.SIZE - 1);
        }
        int next = 0;
        // Four rows in one pass, since entering a short vectorised loop costs as much as running it.
        for (; next + 4 <= count; next += 4) {
            float a = inputs[used[next]];
            float b = inputs[used[next + 1]];
            float c = inputs[used[next + 2]];
            float d = inputs[used[next + 3]];
            float[] rowA = weights[used[next]];
            float[] rowB = weights[used[next + 1]];
            float[] rowC = weights[used[next + 2]];
            float[] rowD = weights[used[next + 3]];
            for (int j = 0; j < outputs.length; j++) {
                outputs[j] += a * rowA[j] + b * rowB[j] + c * rowC[j] + d * rowD[j];
            }
        }
        for (; next < count; next++) {
            float input = inputs[used[next]];
            float[] row = weights[used[next]];
            for (int j = 0; j < outputs.length; j++) {
                outputs[j] += input * row[j];
            }
        }
        return outputs;
    }
}
