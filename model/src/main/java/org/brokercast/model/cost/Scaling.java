package org.brokercast.model.cost;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.brokercast.model.InputException;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;

/** How a network's inputs and target are scaled. It is fitted on the training rows alone. */
public record Scaling(Map<Feature, Range> ranges, double meanMs, double deviationMs) {
    /** The operation's indicators, then the features. */
    public static final int INPUTS = Operation.ALL.size() + Dataset.INPUTS.size();

    public Scaling {
        if (!ranges.keySet().containsAll(Dataset.INPUTS)) {
            throw new InputException("a network needs the range of each of its inputs.");
        }
        ranges = Collections.unmodifiableMap(new EnumMap<>(ranges));
    }

    public static Scaling of(Dataset rows) {
        SummaryStatistics latencies = new SummaryStatistics();
        IntStream.range(0, rows.size()).forEach(row -> latencies.addValue(rows.latencyMs(row)));
        return new Scaling(rows.ranges(), latencies.getMean(), Math.max(1e-6, latencies.getStandardDeviation()));
    }

    public float[] inputs(Operation operation, Features features) {
        float[] inputs = new float[INPUTS];
        inputs[operation.ordinal()] = 1;
        int at = Operation.ALL.size();
        for (Feature feature : Dataset.INPUTS) {
            inputs[at++] = (float) Objects.requireNonNull(ranges.get(feature)).scale((double) features.get(feature));
        }
        return inputs;
    }

    public float target(double latencyMs) {
        return (float) ((latencyMs - meanMs) / deviationMs);
    }

    public double latencyMs(float output) {
        return meanMs + deviationMs * output;
    }
}
