package org.brokercast.model.learning;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;

/**
 * Estimates the highest R² that any model can reach from the inputs of single operations. Rows with like inputs still differ in their
 * costs, and no model can explain that difference.
 *
 * <p>Each held-out row is predicted twice, by the mean cost of its nearest rows in two separate halves of the training rows. The two
 * errors share nothing but the row's own noise, so their mean product is the noise's variance. Where like rows are scarce, the estimate is too low.
 *
 * @param r2 from any like rows. Those of one moment share a stall, which a model can learn by heart where rows are held out by lot
 * @param r2Apart from like rows of other moments alone, which is what a model can learn about the broker
 */
public record Ceiling(double r2, double r2Apart) {
    private static final int NEIGHBOURS = 4;

    /** Rows that lie so many apart do not share a stall. */
    private static final int APART = 256;

    private static final int MOST_QUESTIONS = 20_000;
    private static final int MOST_CANDIDATES = 100_000;

    @SuppressWarnings("ArrayRecordComponent") // Points are never compared or hashed.
    private record Point(double[] inputs, double cost, int id) {}

    /** Nothing where too few rows lie apart in time. */
    public static Optional<Ceiling> of(Split split) {
        double apart = estimate(split, APART);
        return Double.isNaN(apart) ? Optional.empty() : Optional.of(new Ceiling(estimate(split, 1), apart));
    }

    /** The halves take turns in blocks of rows, and no row is compared with one less than a block away. */
    private static double estimate(Split split, int block) {
        SummaryStatistics noise = new SummaryStatistics();
        SummaryStatistics costs = new SummaryStatistics();
        List<Feature> features = List.copyOf(split.training().ranges().keySet());
        Dataset known = thinned(split.training(), MOST_CANDIDATES);
        Dataset asked = thinned(split.heldOut(), MOST_QUESTIONS);
        for (Operation operation : Operation.ALL) {
            List<Point> rows = points(known, operation, features);
            double[] weights = IntStream.range(0, features.size())
                    .mapToDouble(input -> weight(rows, input))
                    .toArray();
            Half even = new Half(rows, block, 0, weights);
            Half odd = new Half(rows, block, 1, weights);
            for (Point point : points(asked, operation, features)) {
                double product = (point.cost - even.costNear(point)) * (point.cost - odd.costNear(point));
                if (!Double.isNaN(product)) {
                    noise.addValue(product);
                    costs.addValue(point.cost);
                }
            }
        }
        return costs.getN() < asked.size() / 2 || !(costs.getPopulationVariance() > 0)
                ? Double.NaN
                : Math.min(1, 1 - noise.getMean() / costs.getPopulationVariance());
    }

    private static Dataset thinned(Dataset rows, int most) {
        int step = (rows.size() - 1) / most + 1;
        return rows.part(row -> row % step == 0);
    }

    private static List<Point> points(Dataset rows, Operation operation, List<Feature> features) {
        return IntStream.range(0, rows.size())
                .filter(row -> rows.operation(row) == operation)
                .mapToObj(row -> new Point(
                        features.stream()
                                .mapToDouble(rows.trail(row, 1).features()::get)
                                .toArray(),
                        rows.cost(row),
                        rows.id(row)))
                .toList();
    }

    /** An input counts for as much as the cost follows it, so that one without effect does not keep like rows apart. */
    private static double weight(List<Point> rows, int input) {
        SimpleRegression line = new SimpleRegression();
        rows.forEach(point -> line.addData(point.inputs[input], point.cost));
        return Double.isFinite(line.getSlope()) ? Math.abs(line.getSlope()) : 0;
    }

    /** Every other block of rows, sorted by the input that tells them apart most. */
    private static final class Half {
        private final double[] weights;
        private final int block;
        private final int leading;
        private final List<Point> sorted;
        private final Comparator<Point> order;

        Half(List<Point> rows, int block, int parity, double[] weights) {
            this.block = block;
            this.weights = weights;
            this.leading = IntStream.range(0, weights.length)
                    .boxed()
                    .max(Comparator.comparingDouble(input -> weights[input]
                            * weights[input]
                            * StatUtils.variance(rows.stream()
                                    .mapToDouble(point -> point.inputs[input])
                                    .toArray())))
                    .orElseThrow();
            this.order = Comparator.comparingDouble(point -> point.inputs[leading]);
            this.sorted = rows.stream()
                    .filter(point -> point.id / block % 2 == parity)
                    .sorted(order)
                    .toList();
        }

        /** NaN where it has too few rows. */
        double costNear(Point asked) {
            double[] distances = new double[NEIGHBOURS];
            double[] costs = new double[NEIGHBOURS];
            Arrays.fill(distances, Double.POSITIVE_INFINITY);
            Arrays.fill(costs, Double.NaN);
            int found = Collections.binarySearch(sorted, asked, order);
            int middle = found < 0 ? -found - 1 : found;
            int farthest = 0;
            for (int step : new int[] {-1, 1}) {
                for (int at = step < 0 ? middle - 1 : middle;
                        at >= 0 && at < sorted.size() && gap(sorted.get(at), asked, leading) < distances[farthest];
                        at += step) {
                    Point other = sorted.get(at);
                    double distance = 0;
                    for (int input = 0; input < weights.length; input++) {
                        distance += gap(other, asked, input);
                    }
                    if (distance < distances[farthest] && Math.abs(other.id - asked.id) >= block) {
                        distances[farthest] = distance;
                        costs[farthest] = other.cost;
                        for (int i = 0; i < NEIGHBOURS; i++) {
                            farthest = distances[i] > distances[farthest] ? i : farthest;
                        }
                    }
                }
            }
            return StatUtils.mean(costs);
        }

        private double gap(Point one, Point other, int input) {
            double difference = weights[input] * (one.inputs[input] - other.inputs[input]);
            return difference * difference;
        }
    }
}
