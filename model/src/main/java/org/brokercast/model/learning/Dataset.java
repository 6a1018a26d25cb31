package org.brokercast.model.learning;

import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.brokercast.model.InputException;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;

/** Operations with their inputs and costs, packed tightly. A part of a dataset shares its memory, and keeps its trails. */
public final class Dataset {
    private static final int MOST_ROWS = 100_000_000;

    private final List<Feature> inputs;
    /** For each stored row: the operation, and then the inputs. */
    private final float[] values;

    private final float[] costs;
    /** For each stored row: its client's row before it, or -1. */
    private final int[] before;

    private final int[] rows;

    private Dataset(List<Feature> inputs, float[] values, float[] costs, int[] before, int[] rows) {
        this.inputs = inputs;
        this.values = values;
        this.costs = costs;
        this.before = before;
        this.rows = rows;
    }

    /** Collects rows in any order. */
    public static final class Builder {
        private static final int FIRST_ROOM = 1024;
        private final List<Feature> inputs;
        private float[] values;
        private float[] costs = new float[FIRST_ROOM];
        private long[] clients = new long[FIRST_ROOM];
        private long[] ranks = new long[FIRST_ROOM];
        private int size;

        public Builder(List<Feature> inputs) {
            this.inputs = inputs;
            this.values = new float[FIRST_ROOM * (inputs.size() + 1)];
        }

        /** Adds a row, and returns its {@linkplain Dataset#id id}. Rows of one {@code client} follow one another by their {@code rank}. */
        public int add(Operation operation, Features features, double cost, long client, long rank) {
            if (size == MOST_ROWS) {
                throw new InputException(
                        "The recording has more than " + MOST_ROWS + " operations, the limit for training.");
            }
            if (size == costs.length) {
                int room = Math.min(MOST_ROWS, 2 * size);
                values = Arrays.copyOf(values, room * (inputs.size() + 1));
                costs = Arrays.copyOf(costs, room);
                clients = Arrays.copyOf(clients, room);
                ranks = Arrays.copyOf(ranks, room);
            }
            int at = size * (inputs.size() + 1);
            values[at++] = operation.ordinal();
            for (Feature input : inputs) {
                values[at++] = (float) features.get(input);
            }
            costs[size] = (float) cost;
            clients[size] = client;
            ranks[size] = rank;
            return size++;
        }

        /** The rows, by rising rank. */
        public Dataset build() {
            int[] order = IntStream.range(0, size)
                    .boxed()
                    .sorted(Comparator.comparingLong(id -> ranks[id]))
                    .mapToInt(Integer::intValue)
                    .toArray();
            int[] before = new int[size];
            Map<Long, Integer> latest = new HashMap<>();
            for (int id : order) {
                before[id] = Objects.requireNonNullElse(latest.put(clients[id], id), -1);
            }
            return new Dataset(inputs, values, costs, before, order);
        }
    }

    public int size() {
        return rows.length;
    }

    /** The number that a row got when it was added. */
    int id(int row) {
        return rows[row];
    }

    public Operation operation(int row) {
        return operationOf(rows[row]);
    }

    public double cost(int row) {
        return costs[rows[row]];
    }

    public DoubleStream costs() {
        return IntStream.range(0, size()).mapToDouble(this::cost);
    }

    /** A row, with at most {@code steps - 1} of its client's rows before it. */
    public Trail trail(int row, int steps) {
        return trailOf(rows[row], steps);
    }

    private Trail trailOf(int id, int steps) {
        Features features = new Features();
        for (int i = 0; i < inputs.size(); i++) {
            features.set(inputs.get(i), (long) input(id, i));
        }
        return new Trail(
                operationOf(id), features, steps > 1 && before[id] >= 0 ? trailOf(before[id], steps - 1) : null);
    }

    private Operation operationOf(int id) {
        return Operation.ALL.get((int) values[id * (inputs.size() + 1)]);
    }

    private double input(int id, int index) {
        return values[id * (inputs.size() + 1) + 1 + index];
    }

    public Dataset part(IntPredicate keepsRow) {
        int[] kept = IntStream.range(0, size()).filter(keepsRow).map(this::id).toArray();
        return new Dataset(inputs, values, costs, before, kept);
    }

    /** The same with the logarithms of the costs. A cost of 0 counts as the least other one. */
    public Dataset logarithms() {
        double least = costs().filter(cost -> cost > 0).min().orElse(1);
        float[] logarithms = new float[costs.length];
        for (int id : rows) {
            logarithms[id] = (float) Math.log(Math.max(least, costs[id]));
        }
        return new Dataset(inputs, values, logarithms, before, rows);
    }

    /** The smallest and largest value of each input. */
    public Map<Feature, Range> ranges() {
        Map<Feature, Range> ranges = new EnumMap<>(Feature.class);
        IntStream.range(0, inputs.size())
                .forEach(i ->
                        ranges.put(inputs.get(i), Range.of(Arrays.stream(rows).mapToDouble(id -> input(id, i)))));
        return ranges;
    }

    /** The prediction for each row. */
    public double[] predictions(Predictor predictor) {
        return IntStream.range(0, size())
                .parallel()
                .mapToDouble(row -> predictor.predict(trail(row, predictor.steps())))
                .toArray();
    }
}
