package org.brokercast.cep.experiment;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.brokercast.cep.node.Trace;
import org.brokercast.cep.predict.Folds;
import org.brokercast.cep.predict.Form;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * What an experiment found.
 *
 * @param models the thesis's, for the grid; then the {@link NodeModel}
 * @param surfaces the predictions of the best regression and of the thesis's network, by score and then by rate
 */
public record Analysis(
        String format,
        int version,
        Design design,
        List<Run> runs,
        List<Score> models,
        Map<String, List<List<Double>>> surfaces,
        List<Caution> cautions) {

    /** The name of the score of the thesis's network without the balance score. */
    public static final String RATE_ALONE = Form.NETWORK.name() + ", rate alone";

    /** The name of its score for the running time, in place of the processing time. */
    public static final String RUNNING_TIME = Form.NETWORK.name() + ", running time";

    /** The names of the {@link NodeModel}'s scores. It is the last to be fitted. */
    public static final String NODE = "node";

    public static final String NODE_LATENCY = NODE + ", latency";

    private static final String FILE = "results.json";
    private static final String FORMAT = "brokercast-cep-results";
    private static final int VERSION = 1;

    /** Fewer leave nothing to hold out. */
    private static final int LEAST_CONFIGURATIONS = 2 * Folds.COUNT;

    private static final Caution OTHER_MODEL = Caution.of(NodeModel.FILE
            + " was kept, though it is not the model that is scored here. The same 'cep run' replaces it.");

    /** One run of a configuration, with the rate and score that its place in the plan stands for. In the mixed plan each operator has its own score. */
    public record Run(
            int configuration,
            int repeat,
            double rate,
            @Nullable Double balance,
            Measurement measured) {}

    /**
     * How well a model predicts the configurations' means, which are averaged over the repeats.
     *
     * @param ceiling the R² of the first repeat as a prediction of the second
     */
    public record Score(
            String name,
            double r2,
            double r2HeldOut,
            @Nullable Double ceiling,
            double buildSeconds,
            double predictionNanos) {}

    /** Also writes the node's model into {@code folder}, where there is enough to learn from. The networks include the thesis's. */
    public static Analysis of(Experiment experiment, Path folder, List<Form> networks, Progress progress) {
        return analyse(experiment, folder, networks, progress, true);
    }

    /** The same for a report, which never replaces a model. It trains only if these measurements were never scored. */
    public static Analysis stored(Experiment experiment, Path folder, List<Form> networks, Progress progress) {
        return analyse(experiment, folder, networks, progress, false);
    }

    private static Analysis analyse(
            Experiment experiment, Path folder, List<Form> networks, Progress progress, boolean replaceModel) {
        Design design = experiment.design();
        List<List<Measurement>> all = experiment.measurements();
        List<Run> runs = new ArrayList<>();
        int scores = design.balances().size();
        for (int i = 0; i < all.size(); i++) {
            double rate = design.rates().get(i / scores);
            Double balance = design.plan() == Design.Plan.MIXED
                    ? null
                    : design.balances().get(i % scores);
            for (int repeat = 0; repeat < all.get(i).size(); repeat++) {
                runs.add(new Run(i + 1, repeat + 1, rate, balance, all.get(i).get(repeat)));
            }
        }
        long missing = all.stream().filter(List::isEmpty).count();
        List<Caution> cautions =
                Caution.about(design, runs.stream().map(Run::measured).toList(), missing);

        List<List<Measurement>> usable = all.stream()
                .filter(repeats -> !repeats.isEmpty() && repeats.stream().allMatch(run -> usable(design, run)))
                .toList();
        ModelScoring scoring = new ModelScoring(design, usable, progress);
        if (design.plan() == Design.Plan.GRID || design.plan() == Design.Plan.MIXED) {
            if (usable.size() < all.size() - missing) {
                cautions.add(Caution.of(
                        "The models leave out configurations in which a type never came, an operator finished nothing, or events were shed. Raise "
                                + Setting.DURATION + ", and shed nothing."));
            }
            if (usable.size() < LEAST_CONFIGURATIONS) {
                cautions.add(Caution.of("Models need at least " + LEAST_CONFIGURATIONS + " configurations."));
            } else {
                Path own = experiment.folder().resolve(NodeModel.FILE);
                Path file = folder.resolve(NodeModel.FILE);
                Optional<Analysis> earlier = scored(experiment, runs)
                        .filter(stored ->
                                !replaceModel || (Files.exists(own) && !stored.cautions.contains(OTHER_MODEL)));
                if (earlier.isPresent()) {
                    copyModel(own, file);
                    earlier.get().cautions.stream().filter(OTHER_MODEL::equals).forEach(cautions::add);
                    return new Analysis(
                            FORMAT, VERSION, design, runs, earlier.get().models, earlier.get().surfaces, cautions);
                }
                fit(() -> scoring.fit(networks), cautions)
                        .ifPresent(model -> keepModel(model, file, replaceModel, cautions));
            }
        }
        return new Analysis(FORMAT, VERSION, design, runs, scoring.scores, scoring.surfaces, cautions);
    }

    private static void copyModel(Path from, Path to) {
        if (Files.exists(from) && !Files.exists(to)) {
            Documents.write(to, NodeModel.read(from));
        }
    }

    private static void keepModel(NodeModel model, Path file, boolean replace, List<Caution> cautions) {
        if (replace || !Files.exists(file)) {
            Documents.write(file, model);
        } else if (!Documents.toTree(NodeModel.read(file)).equals(Documents.toTree(model))) {
            cautions.add(OTHER_MODEL);
        }
    }

    /** Without DL4J, the regressions' scores are still worth a report. */
    private static Optional<NodeModel> fit(Supplier<NodeModel> training, List<Caution> cautions) {
        try {
            return Optional.of(training.get());
        } catch (MachineException e) {
            cautions.add(Caution.of(String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }

    /** The stored results, if they are whole and score all models on these very runs. Others are worked out again. */
    private static Optional<Analysis> scored(Experiment experiment, List<Run> runs) {
        try {
            return Optional.of(
                            Documents.readVersioned(experiment.folder().resolve(FILE), FORMAT, VERSION, Analysis.class))
                    .filter(stored -> runs.equals(stored.runs)
                            && stored.cautions != null
                            && stored.surfaces != null
                            && stored.models != null
                            && stored.models.stream().anyMatch(score -> NODE.equals(score.name)));
        } catch (InputException missingOrDamaged) {
            return Optional.empty();
        }
    }

    private static boolean usable(Design design, Measurement run) {
        return design.subjects().stream()
                        .map(run::of)
                        .allMatch(seen -> seen.count(Trace.Fate.PROCESSED) > 0 && seen.count(Trace.Fate.SHED) == 0)
                && (design.plan() == Design.Plan.MIXED
                        || run.of(design.subjects().get(0)).balance() > 0);
    }
}
