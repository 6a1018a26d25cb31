package org.brokercast.app.thesis;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.neural.Scaling;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CapKind;

/** One model of the thesis's chapter 4, trained one way. */
record ModelVariant(ModelKind kind, List<Integer> layers, int steps, boolean asThesis) {
    static final List<ModelKind> KINDS =
            List.of(ModelKind.LINEAR_RAW, ModelKind.LINEAR, ModelKind.MLP, ModelKind.MLP_SEQUENCE, ModelKind.GRU);

    private static final List<Integer> NARROW = List.of(12, 12, 6, 6);
    private static final List<Integer> STEPS = List.of(3, 6, 8);
    private static final Cap SWEPT_CAP = new Cap(5);
    private static final List<List<Integer>> ARCHITECTURES = List.of(
            List.of(12),
            List.of(12, 6),
            NARROW,
            List.of(64, 32, 16),
            List.of(64, 32, 16, 8),
            List.of(128, 64, 32, 16, 8),
            Learning.DEFAULT.layers(),
            List.of(256, 128, 64, 32, 16, 8));

    ModelVariant {
        Objects.requireNonNull(kind);
        layers = List.copyOf(layers);
    }

    static ModelVariant of(ModelKind kind) {
        return new ModelVariant(kind, Learning.DEFAULT.layers(), Learning.DEFAULT.steps(), true);
    }

    /** Returns the variants of table 4.3, which is about uncapped brokers. */
    static List<ModelVariant> overSteps(Cap cap) {
        return cap.limits()
                ? List.of()
                : STEPS.stream()
                        .map(steps -> new ModelVariant(ModelKind.MLP_SEQUENCE, NARROW, steps, true))
                        .toList();
    }

    /** Returns the variants of table 4.6, which is about one cap. */
    static List<ModelVariant> overArchitectures(Cap cap) {
        return cap.as(CapKind.QUOTA).equals(SWEPT_CAP)
                ? ARCHITECTURES.stream()
                        .map(layers -> new ModelVariant(ModelKind.MLP, layers, Learning.DEFAULT.steps(), true))
                        .toList()
                : List.of();
    }

    /** Returns every variant for a cap twice: trained the thesis's way, and scored on held-out cases. */
    static List<ModelVariant> all(Cap cap) {
        return Stream.of(KINDS.stream().map(ModelVariant::of).toList(), overSteps(cap), overArchitectures(cap))
                .flatMap(List::stream)
                .distinct()
                .flatMap(each -> Stream.of(each, each.heldOut()))
                .toList();
    }

    ModelVariant heldOut() {
        return new ModelVariant(kind, layers, steps, false);
    }

    Learning learning() {
        return new Learning(asThesis, null, false, layers, steps, 0, 0);
    }

    /** Names the model, as in {@code gru 11-256-128-64-1, 3 steps}. */
    String model() {
        return kind
                + (kind.neural()
                        ? layers.stream()
                                .map(String::valueOf)
                                .collect(Collectors.joining("-", " " + Scaling.INPUTS + "-", "-1"))
                        : "")
                + (kind.sequential() ? ", " + steps + " steps" : "");
    }

    String fileName() {
        return model().replaceAll("[, ]+", "-") + (asThesis ? "-as-thesis" : "") + ".json";
    }
}
