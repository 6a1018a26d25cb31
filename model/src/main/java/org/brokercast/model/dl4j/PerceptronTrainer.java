package org.brokercast.model.dl4j;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.brokercast.model.Progress;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Range;
import org.brokercast.model.neural.Layer;
import org.brokercast.model.neural.Perceptron;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.schedule.ExponentialSchedule;
import org.nd4j.linalg.schedule.ScheduleType;

/** Trains a {@link Perceptron} on a few hundred rows, all of them in every step. */
public final class PerceptronTrainer {

    private static final double FIRST_RATE = 0.15;
    private static final double LAST_RATE = 0.03;

    private PerceptronTrainer() {}

    public static Perceptron train(
            double[][] rows, double[] targets, int units, Perceptron.Function activation, int steps, long seed) {
        List<Range> ranges = IntStream.range(0, rows[0].length)
                .mapToObj(i -> Range.of(Arrays.stream(rows).mapToDouble(row -> row[i])))
                .toList();
        Range target = Range.of(Arrays.stream(targets));
        float[][] in = new float[rows.length][ranges.size()];
        float[][] out = new float[rows.length][1];
        for (int row = 0; row < rows.length; row++) {
            out[row][0] = (float) target.scale(targets[row]);
            for (int i = 0; i < ranges.size(); i++) {
                in[row][i] = (float) Perceptron.centred(ranges.get(i), rows[row][i]);
            }
        }
        DenseGraph graph = Trainer.build(() -> new DenseGraph(
                new Learning(false, null, false, List.of(units), 1, 0, 0),
                ranges.size(),
                Activation.valueOf(activation.name()),
                new Adam(new ExponentialSchedule(
                        ScheduleType.ITERATION, FIRST_RATE, Math.pow(LAST_RATE / FIRST_RATE, 1.0 / steps))),
                seed));
        for (int step = 0; step < steps; step++) {
            Progress.checkInterrupt();
            graph.learn(in, out);
        }
        List<Layer> layers = graph.layers();
        return new Perceptron(activation, ranges, layers.get(0), layers.get(1), target);
    }
}
