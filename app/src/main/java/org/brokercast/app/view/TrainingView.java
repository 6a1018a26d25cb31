package org.brokercast.app.view;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Table;
import org.brokercast.model.Units;
import org.brokercast.model.cost.Doubt;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.learning.Coefficient;
import org.brokercast.model.learning.Learning;
import org.brokercast.smc.train.Training;
import org.jspecify.annotations.Nullable;

/** What is printed about fitted models. */
public record TrainingView(
        ModelKind model,
        double r2,
        double mse,
        Learning learning,
        Doubt doubt,
        List<Entry> candidates,
        List<Coefficient> coefficients) {
    public TrainingView {
        learning = Objects.requireNonNullElse(learning, Learning.DEFAULT);
        coefficients = Objects.requireNonNullElse(coefficients, List.of());
    }

    public record Entry(
            ModelKind model,
            double r2,
            double mse,
            @Nullable Double forecastError) {}

    public static TrainingView of(Training.Choice choice) {
        StoredModel chosen = choice.chosen().model();
        return new TrainingView(
                chosen.kind(),
                chosen.accuracy().r2(),
                chosen.accuracy().mse(),
                chosen.learning(),
                chosen.doubt(),
                choice.candidates().stream()
                        .map(c -> new Entry(
                                c.model().kind(),
                                c.model().accuracy().r2(),
                                c.model().accuracy().mse(),
                                c.selectionError()))
                        .toList(),
                choice.chosen().coefficients());
    }

    public String text() {
        Table table = new Table(
                learning.asThesis() ? "on a shuffled fifth of the rows" : "on held-out cases",
                "R²",
                learning.target() == null ? "MSE (ms²)" : "MSE of " + learning.target(),
                "forecast error");
        candidates.forEach(c -> table.add(
                c.model() + (c.model() == model && candidates.size() > 1 ? " (chosen)" : ""),
                Table.fixed(c.r2(), 3),
                Units.brief(c.mse()),
                Table.fixed(c.forecastError(), 3)));
        return table.toString();
    }

    /** How good the model is that was saved in a file, and what it can do. */
    public PlainAnswer answer(Path file) {
        Optional<Double> error = candidates.stream()
                .filter(entry -> entry.model == model)
                .map(Entry::forecastError)
                .filter(Objects::nonNull)
                .findFirst();
        return new PlainAnswer(
                "Saved the " + model + " model in " + file + ".",
                error.map(off ->
                                "For loads that it had not seen, its forecast of the share of sessions in time was off by "
                                        + Units.counted(Math.round(100 * off), "percentage point") + " on average.")
                        .orElse("On operations that it had not seen, its score (R²) is " + Table.fixed(r2, 2)
                                + ", where 1 is perfect and 0 is no better than always guessing the average."),
                learning.simulable()
                        ? "to find the most clients, run: brokercast capacity " + PlainAnswer.word(file)
                                + " --require 'p99<100ms'"
                        : "to ask it for single predictions, run: brokercast serve " + PlainAnswer.word(file));
    }

    public static Table table(List<Coefficient> coefficients) {
        Table table = new Table("term", "estimate", "standard error", "t", "p");
        coefficients.stream()
                .filter(Coefficient::estimated)
                .forEach(c -> table.add(
                        c.term(),
                        Table.fixed(c.estimate(), 6),
                        Table.fixed(c.error(), 6),
                        Table.fixed(c.t(), 2),
                        Table.fixed(c.p(), 4)));
        return table;
    }
}
