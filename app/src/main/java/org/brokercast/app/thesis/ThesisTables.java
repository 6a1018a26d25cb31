package org.brokercast.app.thesis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.app.view.DescriptionView;
import org.brokercast.app.view.TrainingView;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.learning.Accuracy;
import org.brokercast.model.learning.Ceiling;
import org.brokercast.model.recording.Cap;
import org.brokercast.smc.stats.VarianceShare;

/** The thesis's tables from our datasets, with the published figures beside them. */
record ThesisTables(Reproduction results) {
    private static final String WAYS =
            "Each model is scored in two ways. The thesis's way tests it on operations picked at random from the runs that it learned from, and gives it two inputs that are known only once an operation has ended. "
                    + "Held out, it must predict whole runs that it never saw, from what is known when an operation starts, which is harder. "
                    + "MSE is the mean of the squared errors in ms², so lower is better. In the thesis's way, the model 'linear' leaves out the slowest 5 % of the operations, so do not compare its MSE with the others. "
                    + "The numbers in a network's name are the sizes of its layers, and a * marks one that was still learning when its time was up. "
                    + "The column µs is the time of one prediction, and the speed-up says how many times longer a real operation takes.";

    List<Section> sections() {
        List<Section> sections = new ArrayList<>();
        List<ModelVariant> kinds =
                ModelVariant.KINDS.stream().map(ModelVariant::of).toList();
        Stream.of(
                        models("Tables 4.1 and 4.2: uncapped", cap -> cap.limits() ? List.of() : kinds),
                        models("Table 4.3: time steps", ModelVariant::overSteps),
                        models("Tables 4.4 and 4.5: capped", cap -> cap.limits() ? kinds : List.of()),
                        models("Table 4.6: architectures", ModelVariant::overArchitectures))
                .flatMap(Optional::stream)
                .forEach(sections::add);
        if (!results.datasets().isEmpty()) {
            sections.add(variance());
        }
        for (Study study : results.datasets()) {
            sections.addAll(new DescriptionView(study.description()).sections(results.name(study)));
            results.published(study).ifPresent(figures -> sections.add(besidePublished(study, figures)));
            study.fit(ModelVariant.of(ModelKind.LINEAR))
                    .ifPresent(fit -> sections.add(new Section(
                            "Coefficients of linear, the thesis's way: " + results.name(study),
                            List.of(),
                            TrainingView.table(fit.coefficients()))));
        }
        return sections;
    }

    private Optional<Section> models(String title, Function<Cap, List<ModelVariant>> experiments) {
        Table table = new Table(
                "dataset",
                "model",
                "published R²",
                "thesis's way R²",
                "held out R²",
                "published MSE",
                "thesis's way MSE",
                "held out MSE",
                "µs",
                "speed-up");
        for (Study study : results.datasets()) {
            for (ModelVariant experiment : experiments.apply(study.cell().cap())) {
                Optional<Accuracy> then =
                        results.published(study).map(figures -> figures.models().get(experiment.model()));
                Optional<Fit> theirs = study.fit(experiment);
                Optional<Fit> ours = study.fit(experiment.heldOut());
                Optional<Double> micros = Stream.of(theirs, ours)
                        .flatMap(Optional::stream)
                        .map(Fit::micros)
                        .min(Comparator.naturalOrder());
                table.add(
                        results.name(study),
                        experiment.model(),
                        Table.fixed(then.map(Accuracy::r2).orElse(null), 4),
                        r2(theirs),
                        r2(ours),
                        brief(then.map(Accuracy::mse)),
                        brief(theirs.map(fit -> fit.accuracy().mse())),
                        brief(ours.map(fit -> fit.accuracy().mse())),
                        brief(micros),
                        brief(micros.flatMap(time -> Optional.ofNullable(
                                        study.description().all().meanMs())
                                .map(ms -> 1000 * ms / time))));
            }
        }
        return table.rows().size() == 1
                ? Optional.empty()
                : Optional.of(new Section(title, title.startsWith("Tables") ? List.of(WAYS) : List.of(), table));
    }

    private static String r2(Optional<Fit> fit) {
        return fit.map(own -> Table.fixed(own.accuracy().r2(), 4) + (own.stoppedEarly() ? "*" : ""))
                .orElse("-");
    }

    private static String brief(Optional<Double> number) {
        return number.map(Units::brief).orElse("-");
    }

    private Section variance() {
        Table table = new Table(
                "dataset",
                "published R² of the operation alone",
                "ours",
                "share of our variance in the slowest 1 %",
                "R² of mlp",
                "estimate of what its inputs allow");
        for (Study study : results.datasets()) {
            List<VarianceShare.Group> ours = study.description().operations().values().stream()
                    .filter(s -> s.meanMs() != null)
                    .map(s -> new VarianceShare.Group(
                            s.count() - s.failed(),
                            Objects.requireNonNull(s.meanMs()),
                            Objects.requireNonNull(s.deviationMs())))
                    .toList();
            table.add(
                    results.name(study),
                    Table.fixed(
                            results.published(study)
                                    .map(PublishedResults::shareOfOperation)
                                    .orElse(null),
                            3),
                    Table.fixed(VarianceShare.betweenGroups(ours), 3),
                    Table.fixed(study.figures().tailShare(), 3),
                    r2(study.fit(ModelVariant.of(ModelKind.MLP))),
                    Table.fixed(
                            study.fit(ModelVariant.of(ModelKind.MLP))
                                    .map(Fit::ceiling)
                                    .map(Ceiling::r2)
                                    .orElse(null),
                            2));
        }
        return new Section(
                "Where the variance lies",
                List.of(
                        "R² is the share of the variance that a model explains, so it depends on the dataset as much as on the model. "
                                + "Each operation's mean alone explains the share below; the published one follows from the thesis's tables 3.3 to 3.10. Variance that lies in rare stalls is hard for any model to explain.",
                        "The last column is estimated from operations with like inputs, whose latencies still differ. A network near it, or a little above it, is as good as these inputs allow, and only other data can raise its R²."),
                table);
    }

    private Section besidePublished(Study study, PublishedResults published) {
        Table table = new Table("operation", "count", "mean ms", "sd", "min", "p50", "max");
        published
                .latencies()
                .forEach((operation, then) -> table.add(
                        operation,
                        then.count(),
                        Table.fixed(then.meanMs(), 3),
                        Table.fixed(then.deviationMs(), 3),
                        Table.fixed(then.minMs(), 3),
                        Table.fixed(then.p50Ms(), 3),
                        Table.fixed(then.maxMs(), 3)));
        return new Section("Published latency: " + results.name(study), List.of(), table);
    }
}
