package org.brokercast.model.neural;

import static org.brokercast.model.InputException.require;

import java.util.List;
import java.util.Objects;
import org.brokercast.model.learning.Range;

/** A small network with one hidden layer, on any inputs. A prediction allocates nothing. */
public record Perceptron(Function activation, List<Range> inputs, Layer hidden, Layer output, Range target) {
    /** The inputs are spread this far on both sides of 0, where a sigmoid bends. */
    private static final double SPREAD = 2;

    /** What a hidden unit does with its sum. */
    public enum Function {
        RELU,
        SIGMOID,
        TANH,
        IDENTITY;

        double apply(double sum) {
            return switch (this) {
                case RELU -> Math.max(0, sum);
                case SIGMOID -> 1 / (1 + Math.exp(-sum));
                case TANH -> Math.tanh(sum);
                case IDENTITY -> sum;
            };
        }
    }

    public Perceptron {
        Objects.requireNonNull(activation);
        Objects.requireNonNull(target);
        inputs = List.copyOf(inputs);
        int units = hidden.biases().length;
        require(
                hidden.maps(inputs.size(), units) && output.maps(units, 1),
                "the network's layers do not fit together.");
    }

    /** An input as the hidden layer sees it. */
    public static double centred(Range range, double value) {
        return SPREAD * (2 * range.scale(value) - 1);
    }

    public double predict(double[] values) {
        double sum = output.biases()[0];
        for (int unit = 0; unit < hidden.biases().length; unit++) {
            double inner = hidden.biases()[unit];
            for (int i = 0; i < values.length; i++) {
                inner += hidden.weights()[i][unit] * centred(inputs.get(i), values[i]);
            }
            sum += output.weights()[unit][0] * activation.apply(inner);
        }
        return target.min() + sum * (target.max() - target.min());
    }
}
