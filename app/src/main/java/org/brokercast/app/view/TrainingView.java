package org.brokercast.app.view;

import java.util.List;
import java.util.Objects;
import org.brokercast.model.Units;
import org.brokercast.model.cost.Coefficient;
import org.brokercast.model.cost.Doubt;
import org.brokercast.model.cost.Kind;
import org.brokercast.model.cost.Learning;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.smc.train.Training;
import org.jspecify.annotations.Nullable;

/** What is printed about fitted models. */
public record TrainingView(
        Kind model,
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
            Kind model, double r2, double mse, @Nullable Double forecastError) {}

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
