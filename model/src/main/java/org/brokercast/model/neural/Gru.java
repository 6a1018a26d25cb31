package org.brokercast.model.neural;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Trail;

/** Stacked gated recurrent units and a linear output, evaluated in plain Java. The state starts at 0 for each prediction. */
public record Gru(Scaling scaling, @Override int steps, List<Cell> cells, Layer output) implements Predictor {
    public Gru {
        Objects.requireNonNull(scaling);
        cells = List.copyOf(cells);
        int width = Scaling.INPUTS;
        for (Cell cell : cells) {
            width = cell.takes(width) ? cell.units() : -1;
        }
        if (cells.isEmpty() || !output.maps(width, 1) || steps < 1 || steps > Learning.MOST_STEPS) {
            throw new InputException("the network's layers do not fit together.");
        }
    }

    /** What a gate makes of a layer's input, and of its state. */
    public record Gate(Layer input, Layer state) {}

    /** One layer. As in cuDNN, which the thesis used, the reset gate acts after the state's product. */
    public record Cell(Gate update, Gate reset, Gate candidate) {
        private int units() {
            return update.input.biases().length;
        }

        private boolean takes(int inputs) {
            return Stream.of(update, reset, candidate)
                    .allMatch(gate -> gate.input.maps(inputs, units()) && gate.state.maps(units(), units()));
        }

        private float[] next(float[] input, float[] state) {
            float[] keep = open(update, input, state);
            float[] recall = open(reset, input, state);
            float[] next = candidate.input.apply(input, false);
            float[] remembered = candidate.state.apply(state, false);
            for (int i = 0; i < next.length; i++) {
                float tanh = 2 * sigmoid(2 * (next[i] + recall[i] * remembered[i])) - 1;
                next[i] = tanh + keep[i] * (state[i] - tanh);
            }
            return next;
        }

        private static float[] open(Gate gate, float[] input, float[] state) {
            float[] values = gate.input.apply(input, false);
            float[] ofState = gate.state.apply(state, false);
            for (int i = 0; i < values.length; i++) {
                values[i] = sigmoid(values[i] + ofState[i]);
            }
            return values;
        }

        private static float sigmoid(float value) {
            return (float) (1 / (1 + Math.exp(-value)));
        }
    }

    @Override
    public double predict(Trail trail) {
        float[] inputs = scaling.inputs(trail, steps);
        float[][] states = cells.stream().map(cell -> new float[cell.units()]).toArray(float[][]::new);
        for (int step = 0; step < steps; step++) {
            float[] values = Arrays.copyOfRange(inputs, step * Scaling.INPUTS, (step + 1) * Scaling.INPUTS);
            for (int i = 0; i < states.length; i++) {
                states[i] = cells.get(i).next(values, states[i]);
                values = states[i];
            }
        }
        return scaling.cost(output.apply(states[states.length - 1], false)[0]);
    }
}
