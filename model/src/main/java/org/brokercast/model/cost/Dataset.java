package org.brokercast.model.cost;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.brokercast.model.InputException;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;

/** Operations with their inputs and latencies, packed tightly. */
public final class Dataset {
    /** The features that models may use. With the operation's five indicators they are the network's 11 inputs. */
    public static final List<Feature> INPUTS = List.of(
            Feature.ACTIVE_REQUESTS,
            Feature.TOTAL_SUBSCRIPTIONS,
            Feature.SUBSCRIBERS,
            Feature.TOPIC_SIZE,
            Feature.MSG_SIZE,
            Feature.CLIENTS);

    private static final int STRIDE = INPUTS.size() + 2;
    private static final int MOST_ROWS = 100_000_000;

    private float[] values = new float[1024 * STRIDE];
    private int size;

    public void add(Operation operation, Features features, double latencyMs) {
        if (size == MOST_ROWS) {
            throw new InputException(
                    "The recording has more than " + MOST_ROWS + " operations, the limit for training.");
        }
        if ((size + 1) * STRIDE > values.length) {
            values = Arrays.copyOf(values, Math.min(MOST_ROWS, 2 * size) * STRIDE);
        }
        int at = size++ * STRIDE;
        values[at++] = operation.ordinal();
        values[at++] = (float) latencyMs;
        for (Feature input : INPUTS) {
            values[at++] = (float) features.get(input);
        }
    }

    public int size() {
        return size;
    }

    public Operation operation(int row) {
        return Operation.ALL.get((int) values[row * STRIDE]);
    }

    public double latencyMs(int row) {
        return values[row * STRIDE + 1];
    }

    public Features features(int row) {
        Features features = new Features();
        for (int i = 0; i < INPUTS.size(); i++) {
            features.set(INPUTS.get(i), (long) values[row * STRIDE + 2 + i]);
        }
        return features;
    }

    /** The smallest and largest value of each input. */
    public Map<Feature, Range> ranges() {
        Map<Feature, Range> ranges = new EnumMap<>(Feature.class);
        for (int i = 0; i < INPUTS.size(); i++) {
            int offset = 2 + i;
            ranges.put(
                    INPUTS.get(i),
                    Range.of(IntStream.range(0, size).mapToDouble(row -> values[row * STRIDE + offset])));
        }
        return ranges;
    }

    /** The prediction for each row. */
    public double[] predictions(Predictor predictor) {
        return IntStream.range(0, size)
                .parallel()
                .mapToDouble(row -> predictor.predictMs(operation(row), features(row)))
                .toArray();
    }
}
