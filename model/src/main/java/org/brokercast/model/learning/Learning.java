package org.brokercast.model.learning;

import static org.brokercast.model.InputException.require;

import java.util.List;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Phase;
import org.jspecify.annotations.Nullable;

/**
 * What a regression learns, and how.
 *
 * @param asThesis the thesis's inputs, trimming and shuffled split
 * @param target a column to learn in place of the latency
 * @param layers the widths of a network's hidden layers
 * @param steps how many of a client's last operations a sequential kind looks at
 * @param dropout the share of hidden units that is silenced in training
 */
public record Learning(
        boolean asThesis,
        @Nullable String target,
        boolean logTarget,
        List<Integer> layers,
        int steps,
        double dropout,
        double weightDecay) {
    public static final Learning DEFAULT = new Learning(false, null, false, List.of(256, 128, 64), 3, 0, 0);

    private static final List<Feature> KNOWN_AT_START = List.of(
            Feature.ACTIVE_REQUESTS,
            Feature.TOTAL_SUBSCRIPTIONS,
            Feature.SUBSCRIBERS,
            Feature.TOPIC_SIZE,
            Feature.MSG_SIZE,
            Feature.CLIENTS);
    private static final List<Feature> OF_THE_THESIS = List.of(
            Feature.ACTIVE_REQUESTS,
            Feature.TOTAL_SUBSCRIPTIONS,
            Feature.SUBSCRIBERS,
            Feature.TOPIC_SIZE,
            Feature.MSG_SIZE,
            Feature.RECEIVERS);
    private static final int MOST_LAYERS = 16;
    private static final int MOST_UNITS = 2048;
    public static final int MOST_STEPS = 100;

    public Learning {
        layers = List.copyOf(layers);
        if (layers.isEmpty()
                || layers.size() > MOST_LAYERS
                || layers.stream().anyMatch(units -> units < 1 || units > MOST_UNITS)) {
            throw new InputException("a network has 1 to " + MOST_LAYERS + " hidden layers of 1 to " + MOST_UNITS
                    + " units, as in 256,128,64.");
        }
        require(steps >= 1 && steps <= MOST_STEPS, "the steps must lie between 1 and " + MOST_STEPS + ".");
        require(
                dropout >= 0 && dropout < 1 && weightDecay >= 0 && weightDecay <= 1,
                "dropout and weight decay must lie between 0 and 1, and dropout below 1.");
    }

    /** With the operation's five indicators, these are a network's 11 inputs. */
    public List<Feature> inputs() {
        return asThesis ? OF_THE_THESIS : KNOWN_AT_START;
    }

    /** A time-out is a latency too, except in the thesis, and says nothing of another cost. */
    public boolean learnsFrom(Row row) {
        return asThesis
                ? row.outcome().success() && row.place().phase() == Phase.MEASURE
                : target == null ? !row.outcome().refused() : row.outcome().success();
    }

    /** A row's features. The thesis counts the active requests at an operation's end. */
    public Features features(Row row) {
        if (!asThesis) {
            return row.features();
        }
        Features features = row.features().copy();
        features.set(Feature.ACTIVE_REQUESTS, row.outcome().endActiveRequests());
        features.set(Feature.RECEIVERS, row.outcome().receivers());
        return features;
    }

    /** Whether a simulation can supply the inputs, and use the result as a latency. */
    public boolean simulable() {
        return !asThesis && target == null;
    }
}
