package org.brokercast.app.view;

import java.util.List;
import org.brokercast.model.Units;
import org.brokercast.model.cost.Doubt;
import org.brokercast.model.cost.Kind;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.smc.train.Training;
import org.jspecify.annotations.Nullable;

/** What is printed about fitted models. */
public record TrainingView(Kind model, double r2, double mse, Doubt doubt, List<Entry> candidates) {
    public record Entry(
            Kind model, double r2, double mse, @Nullable Double forecastError) {}

    public static TrainingView of(Training.Choice choice) {
        StoredModel chosen = choice.chosen().model();
        return new TrainingView(
                chosen.kind(),
                chosen.accuracy().r2(),
                chosen.accuracy().mse(),
                chosen.doubt(),
                choice.candidates().stream()
                        .map(c -> new Entry(
                                c.model().kind(),
                                c.model().accuracy().r2(),
                                c.model().accuracy().mse(),
                                c.selectionError()))
                        .toList());
    }

    public String text() {
        Table table = new Table("on held-out cases", "R²", "MSE (ms²)", "forecast error");
        candidates.forEach(c -> table.add(
                c.model() + (c.model() == model && candidates.size() > 1 ? " (chosen)" : ""),
                Table.fixed(c.r2(), 3),
                Units.brief(c.mse()),
                Table.fixed(c.forecastError(), 3)));
        return table.toString();
    }
}
