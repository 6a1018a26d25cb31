package org.brokercast.app.forecast;

import java.util.List;
import java.util.Objects;
import org.brokercast.model.InputException;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.learning.Learning;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a regression learns, and how. */
final class LearningOptions {
    @Option(
            names = "--as-thesis",
            description = "Use the thesis's inputs, trimming and shuffled split. Such a model cannot forecast.")
    boolean asThesis;

    @Option(
            names = "--target",
            paramLabel = "COLUMN",
            description = "Learn this column, such as energy, instead of the latency.")
    @Nullable
    String target;

    @Option(names = "--log-target", description = "Learn the logarithm of the target.")
    boolean logTarget;

    @Option(
            names = "--layers",
            split = ",",
            paramLabel = "N",
            description = "A network's hidden layers (default: 256,128,64).")
    @Nullable
    List<Integer> layers;

    @Option(
            names = "--steps",
            paramLabel = "K",
            description = "How many operations mlp-sequence and gru look at (default: 3).")
    @Nullable
    Integer steps;

    @Option(
            names = "--dropout",
            paramLabel = "SHARE",
            description = "Of a network's hidden units, such as 0.1 (default: 0).")
    @Nullable
    Double dropout;

    @Option(
            names = "--weight-decay",
            paramLabel = "X",
            description = "Of a network, as a multiple of the learning rate (default: 0).")
    @Nullable
    Double weightDecay;

    /** Refuses what would have no effect on the kind. */
    Learning of(@Nullable ModelKind kind) {
        if ((layers != null || dropout != null || weightDecay != null) && (kind == null || !kind.neural())) {
            throw new InputException("--layers, --dropout and --weight-decay need --model mlp, mlp-sequence or gru.");
        }
        if (steps != null && (kind == null || !kind.sequential())) {
            throw new InputException("--steps needs --model mlp-sequence or gru.");
        }
        return new Learning(
                asThesis,
                target == null || target.strip().equalsIgnoreCase("duration") ? null : target.strip(),
                logTarget,
                Objects.requireNonNullElse(layers, Learning.DEFAULT.layers()),
                Objects.requireNonNullElse(steps, Learning.DEFAULT.steps()),
                Objects.requireNonNullElse(dropout, 0.0),
                Objects.requireNonNullElse(weightDecay, 0.0));
    }
}
