package org.brokercast.cep.predict;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.stat.StatUtils;
import org.brokercast.cep.pattern.EventPattern;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.learning.Range;
import org.brokercast.model.neural.Perceptron;

/**
 * Predicts the times of each operator on a node, however many there are. Its inputs are the events a second and the
 * visits to partial matches a second, of the operator and summed over the node.
 *
 * @param origin the node and machine that it was measured on
 * @param operators the patterns of that node's operators
 */
public record NodeModel(
        String format,
        int version,
        String origin,
        List<List<EventPattern>> operators,
        Perceptron processing,
        Perceptron latency,
        Perceptron p95) {
    public static final String FILE = "model.json";

    private static final String FORMAT = "brokercast-cep-model";
    private static final int VERSION = 1;

    /** The processing time is steep in an operator's own rate, which takes longer to learn. */
    private static final int PROCESSING_STEPS = 1500;

    private static final List<String> INPUTS = List.of(
            "the node's events", "the node's partial matches", "an operator's events", "an operator's partial matches");
    private static final double RANGE_SLACK = 0.05;

    public NodeModel {
        operators = operators.stream().map(List::copyOf).toList();
        if (origin == null
                || operators.isEmpty()
                || operators.contains(List.of())
                || Stream.of(processing, latency, p95)
                        .anyMatch(network -> network.inputs().size() != INPUTS.size())) {
            throw new InputException("it lacks its origin or operators, or a network has the wrong inputs.");
        }
    }

    /** The mean processing time, and the mean and 95th percentile of the latency, which is waiting and processing together. */
    public record Times(double processingMs, double latencyMs, double p95Ms) {}

    /** The operators of a node in one configuration, and the times that were measured for each. */
    public record Example(List<Demand> demands, List<Times> times) {}

    public static NodeModel read(Path file) {
        return Documents.readVersioned(
                Files.isDirectory(file) ? file.resolve(FILE) : file, FORMAT, VERSION, NodeModel.class);
    }

    public static NodeModel fit(List<Example> examples, String origin, long seed) {
        // Latencies span orders of magnitude once a queue grows.
        return new NodeModel(
                FORMAT,
                VERSION,
                origin,
                examples.get(0).demands.stream().map(Demand::patterns).toList(),
                network(examples, Times::processingMs, PROCESSING_STEPS, seed),
                network(examples, times -> Math.log1p(times.latencyMs), Form.STEPS, seed),
                network(examples, times -> Math.log1p(times.p95Ms), Form.STEPS, seed));
    }

    private static Perceptron network(List<Example> examples, ToDoubleFunction<Times> target, int steps, long seed) {
        double[][] rows = examples.stream()
                .flatMap(example -> Arrays.stream(inputs(example.demands, example.demands)))
                .toArray(double[][]::new);
        double[] targets = examples.stream()
                .flatMap(example -> example.times.stream())
                .mapToDouble(target)
                .toArray();
        return Form.NETWORK.train(rows, targets, steps, seed);
    }

    /** A shed event must still be received, so events count as offered, and visits as kept. */
    private static double[][] inputs(List<Demand> offered, List<Demand> kept) {
        double[][] rows = new double[offered.size()][];
        double events = 0;
        double visits = 0;
        for (int i = 0; i < rows.length; i++) {
            double own = kept.get(i).visits();
            rows[i] = new double[] {0, 0, Math.sqrt(offered.get(i).rate()), Math.sqrt(own)};
            events += offered.get(i).rate();
            visits += own;
        }
        for (double[] row : rows) {
            row[0] = Math.sqrt(events);
            row[1] = Math.sqrt(visits);
        }
        return rows;
    }

    public List<Times> predict(List<Demand> demands) {
        return Arrays.stream(inputs(demands, demands))
                .map(row -> {
                    double processingMs = Math.max(0, processing.predict(row));
                    return new Times(
                            processingMs,
                            Math.max(processingMs, Math.expm1(latency.predict(row))),
                            Math.max(0, Math.expm1(p95.predict(row))));
                })
                .toList();
    }

    public double worstP95Ms(List<Demand> offered, List<Demand> kept) {
        double worst = 0;
        for (double[] row : inputs(offered, kept)) {
            worst = Math.max(worst, Math.expm1(p95.predict(row)));
        }
        return worst;
    }

    /** In which respects a question lies outside what was measured. */
    public List<String> unseen(List<Demand> demands) {
        RealMatrix inputs = MatrixUtils.createRealMatrix(inputs(demands, demands));
        List<String> respects = new ArrayList<>();
        if (demands.size() != operators.size()) {
            respects.add("the number of operators");
        }
        for (int i = 0; i < INPUTS.size(); i++) {
            Range seen = processing.inputs().get(i);
            double slack = RANGE_SLACK * seen.max();
            double[] asked = inputs.getColumn(i);
            if (StatUtils.min(asked) < seen.min() - slack || StatUtils.max(asked) > seen.max() + slack) {
                respects.add(INPUTS.get(i));
            }
        }
        return respects;
    }
}
