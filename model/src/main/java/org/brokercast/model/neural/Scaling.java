package org.brokercast.model.neural;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.brokercast.model.InputException;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.learning.Range;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;

/** How a network's inputs and target are scaled. It is fitted on the training rows alone. */
public record Scaling(Map<Feature, Range> ranges, double meanMs, double deviationMs) {
    /** For one operation: its five indicators, then six features. */
    public static final int INPUTS = 11;

    public Scaling {
        if (ranges.size() != INPUTS - Operation.ALL.size()
                || ranges.values().stream().anyMatch(Objects::isNull)) {
            throw new InputException("a network needs the range of each of its inputs.");
        }
        ranges = Collections.unmodifiableMap(new EnumMap<>(ranges));
    }

    public static Scaling of(Dataset rows) {
        SummaryStatistics costs = new SummaryStatistics();
        rows.costs().forEach(costs::addValue);
        return new Scaling(rows.ranges(), costs.getMean(), Math.max(Float.MIN_NORMAL, costs.getStandardDeviation()));
    }

    /** The inputs of the last operations, the oldest first. Those before a client's first are zeros. */
    public float[] inputs(Trail trail, int steps) {
        float[] inputs = new float[steps * INPUTS];
        Trail each = trail;
        for (int step = steps - 1; step >= 0 && each != null; step--) {
            inputs[step * INPUTS + each.operation().ordinal()] = 1;
            int at = step * INPUTS + Operation.ALL.size();
            for (Map.Entry<Feature, Range> input : ranges.entrySet()) {
                inputs[at++] =
                        (float) input.getValue().scale((double) each.features().get(input.getKey()));
            }
            each = each.before();
        }
        return inputs;
    }

    public float target(double cost) {
        return (float) ((cost - meanMs) / deviationMs);
    }

    public double cost(float output) {
        return meanMs + deviationMs * output;
    }
}
