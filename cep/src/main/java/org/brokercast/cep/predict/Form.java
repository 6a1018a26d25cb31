package org.brokercast.cep.predict;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.dl4j.Dl4jGuard;
import org.brokercast.model.dl4j.PerceptronTrainer;
import org.brokercast.model.neural.Perceptron;
import org.jspecify.annotations.Nullable;

/**
 * One of the thesis's models of a processing time, from another operator's arrival rate and balance score.
 *
 * @param activation of a network; a regression has none
 * @param size a network's hidden units, or a regression's order
 */
public record Form(Perceptron.@Nullable Function activation, int size) {
    /** The thesis's choice. */
    public static final Form NETWORK = new Form(Perceptron.Function.SIGMOID, 7);

    static final int STEPS = 300;

    /** The sweeps take the fewer steps. The thesis's network needs more to learn the sharp rise where a node fills its cap. */
    private static final int THOROUGH_STEPS = 1500;

    private static final int LARGEST = 10;

    public static List<Form> regressions() {
        return IntStream.rangeClosed(1, LARGEST)
                .mapToObj(order -> new Form(null, order))
                .toList();
    }

    public static List<Form> activations() {
        return Arrays.stream(Perceptron.Function.values())
                .map(activation -> new Form(activation, LARGEST))
                .toList();
    }

    public static List<Form> widths() {
        return IntStream.rangeClosed(2, LARGEST)
                .mapToObj(units -> new Form(Perceptron.Function.SIGMOID, units))
                .toList();
    }

    /** Those of both sweeps. */
    public static List<Form> networks() {
        return Stream.concat(widths().stream(), activations().stream())
                .distinct()
                .toList();
    }

    public String name() {
        return activation != null
                ? "2-" + size + "-1 " + activation.name().toLowerCase(Locale.ROOT)
                : size == 1 ? "linear" : "polynomial " + size;
    }

    /** Each row holds a rate and a score. A network sees the score's logarithm, since most of its effect lies near 1. */
    public DoubleBinaryOperator fit(double[][] rows, double[] targets, long seed) {
        if (activation == null) {
            return new Polynomial(size, rows, targets);
        }
        double[][] inputs =
                Arrays.stream(rows).map(row -> inputs(row[0], row[1])).toArray(double[][]::new);
        Perceptron network = train(inputs, targets, equals(NETWORK) ? THOROUGH_STEPS : STEPS, seed);
        return (rate, score) -> Math.max(0, network.predict(inputs(rate, score)));
    }

    Perceptron train(double[][] rows, double[] targets, int steps, long seed) {
        Perceptron.Function function = Objects.requireNonNull(activation);
        return Dl4jGuard.train(
                () -> PerceptronTrainer.train(rows, targets, size, function, steps, seed),
                "No network can be trained here.");
    }

    private static double[] inputs(double rate, double score) {
        return new double[] {rate, Math.log(score)};
    }
}
