package org.brokercast.smc.train;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.Accuracy;
import org.brokercast.model.cost.Doubt;
import org.brokercast.model.cost.Kind;
import org.brokercast.model.cost.LinearModel;
import org.brokercast.model.cost.Network;
import org.brokercast.model.cost.Predictor;
import org.brokercast.model.cost.Residuals;
import org.brokercast.model.cost.Split;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.dl4j.MlpTrainer;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Recording;
import org.brokercast.model.recording.Setup;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Trial;
import org.brokercast.smc.queue.Drift;
import org.brokercast.smc.queue.QueueFit;
import org.brokercast.smc.sim.Simulator;
import org.jspecify.annotations.Nullable;

/** Fits cost models to one recording. Cases for the final test are never looked at. */
public final class Training {
    private static final List<Kind> QUICK_KINDS = List.of(Kind.QUEUE, Kind.LINEAR);
    private static final int ENOUGH_CASES = 4;
    private static final int SAMPLED_PREDICTIONS = 600;

    /** Assumed where too few cases tell the drift. */
    private static final double USUAL_DRIFT = 0.1;

    /** A few dozen cases can put the lasting drift near 0 by chance. This is about the least that longer ones showed. */
    private static final double LEAST_LASTING_DRIFT = 0.035;

    private final Recording recording;
    private final long seed;
    private final Duration budget;
    private final Progress progress;
    private final Split split;
    private final List<Observation> cases;

    /**
     * A fitted model.
     *
     * @param selectionError the mean error of its forecasts for the held-out cases, where some of them were steady
     * @param predictions for an evenly spread sample of the held-out operations
     */
    public record Candidate(StoredModel model, @Nullable Double selectionError, List<Prediction> predictions) {}

    public record Prediction(double trueMs, double predictedMs) {}

    /** The chosen model, and all that competed. */
    public record Choice(Candidate chosen, List<Candidate> candidates) {}

    /** Reads the recording. {@code budget} bounds the fit of each kind. */
    public Training(Recording recording, long seed, Duration budget, Progress progress) {
        this.recording = recording;
        this.seed = seed;
        this.budget = budget;
        this.progress = progress;
        this.split = Split.of(recording, progress);
        List<Observation> usable = recording.observations().stream()
                .filter(seen -> Split.usable(seen.of()))
                .toList();
        List<Observation> sound =
                usable.stream().filter(seen -> !seen.result().saturated()).toList();
        this.cases = sound.size() >= ENOUGH_CASES ? sound : usable;
        if (cases.stream().anyMatch(seen -> seen.result().lagged())) {
            progress.warn("The recorder was the bottleneck in some cases, so the model partly describes the recorder.");
        }
    }

    /** Fits the wanted kind. Without one, fits those that are quick to simulate, and takes the best forecaster of the held-out cases. */
    public Choice choose(@Nullable Kind wanted) {
        Stream<Kind> kinds = wanted != null
                ? Stream.of(wanted)
                : QUICK_KINDS.stream().filter(kind -> kind != Kind.QUEUE || !cases.isEmpty());
        List<Candidate> candidates = kinds.map(this::fit).toList();
        Candidate chosen = candidates.stream()
                .min(Comparator.comparing(Candidate::selectionError, Comparator.nullsLast(Comparator.naturalOrder())))
                .orElseThrow();
        return new Choice(chosen, candidates);
    }

    public Candidate fit(Kind kind) {
        return switch (kind) {
            case QUEUE -> fitQueue();
            case LINEAR -> {
                LinearModel regression = LinearModel.fit(split.training());
                yield regression(kind, regression, residuals -> new Forecaster.Linear(regression, residuals));
            }
            case MLP -> {
                Network network = trainNetwork();
                yield regression(kind, network, residuals -> new Forecaster.Mlp(network, residuals));
            }
        };
    }

    private Network trainNetwork() {
        try {
            return MlpTrainer.train(split.training(), MlpTrainer.THESIS_LAYERS, seed, budget, progress);
        } catch (LinkageError e) {
            throw new MachineException(
                    "DL4J does not load on this machine (" + e + "). Use --model queue or linear.", e);
        }
    }

    private Candidate regression(Kind kind, Predictor predictor, Function<Residuals, Object> parameters) {
        double[] predictionsMs = split.heldOut().predictions(predictor);
        Function<Residuals, StoredModel> with = residuals ->
                store(kind, Accuracy.of(split.heldOut(), predictionsMs), doubt(0, 0), parameters.apply(residuals));
        // The model that is kept draws from held-out residuals, so one that has not seen those cases is scored on them.
        Residuals unseen = Residuals.of(split.training(), split.training().predictions(predictor));
        return new Candidate(
                calibrate(with.apply(Residuals.of(split.heldOut(), predictionsMs)), Map.of()),
                selectionError(with.apply(unseen)),
                sample(predictionsMs));
    }

    private List<Prediction> sample(double[] predictionsMs) {
        int count = Math.min(SAMPLED_PREDICTIONS, predictionsMs.length);
        return IntStream.range(0, count)
                .map(i -> (int) ((long) i * predictionsMs.length / count))
                .mapToObj(row -> new Prediction(split.heldOut().latencyMs(row), predictionsMs[row]))
                .toList();
    }

    /** Scores the fit on the held-out cases first, and only then lets it learn from those too. */
    private Candidate fitQueue() {
        if (cases.isEmpty()) {
            throw new InputException(recording.folder()
                    + " has no case that ran to its end, which queue needs. Record again, or use --model linear.");
        }
        Setup setup = recording.setup();
        List<Observation> training =
                cases.stream().filter(seen -> !heldOut(seen.of())).toList();
        Simulator template = new Simulator(
                context -> (client, operation, features, nowMs) -> {},
                setup.deadlineMs(),
                split.refusalShare(),
                setup.topicStemBytes());
        QueueFit fit =
                new QueueFit(template, setup.broker(), training.isEmpty() ? cases : training, seed, budget, progress);
        List<Case> scored = usableCases()
                .filter(c -> split.heldOutCases().isEmpty() || heldOut(c))
                .toList();
        double[] predictionsMs =
                split.heldOut().predictions(new SimulatedMeans(template.with(fit.model()), scored, seed));
        Accuracy accuracy = Accuracy.of(split.heldOut(), predictionsMs);
        Double selectionError = selectionError(store(Kind.QUEUE, accuracy, doubtOf(fit.drift()), fit.model()));
        fit.refine(cases);
        return new Candidate(
                calibrate(
                        store(Kind.QUEUE, accuracy, doubtOf(fit.drift()), fit.model()),
                        fit.drift().byCase()),
                selectionError,
                sample(predictionsMs));
    }

    private Doubt doubtOf(Drift drift) {
        double least = steady().size() < ENOUGH_CASES ? USUAL_DRIFT : 0;
        return doubt(Math.max(least, drift.spread()), Math.max(Math.max(least, LEAST_LASTING_DRIFT), drift.lasting()));
    }

    private Doubt doubt(double drift, double lastingDrift) {
        return new Doubt(
                Math.min(Doubt.MOST_DRIFT, drift), Math.min(Doubt.MOST_DRIFT, lastingDrift), 0, steady().size());
    }

    private StoredModel store(Kind kind, Accuracy accuracy, Doubt doubt, Object parameters) {
        StoredModel.Origin origin = new StoredModel.Origin(
                String.valueOf(recording.folder().toAbsolutePath().normalize().getFileName()),
                recording.setup(),
                cases.isEmpty()
                        ? usableCases().toList()
                        : cases.stream().map(Observation::of).toList(),
                split.training().ranges());
        return StoredModel.of(kind, origin, accuracy, doubt, split.refusalShare(), parameters);
    }

    private @Nullable Double selectionError(StoredModel model) {
        List<Observation> selection =
                steady().stream().filter(seen -> heldOut(seen.of())).toList();
        return selection.isEmpty()
                ? null
                : new Trial(Forecaster.of(model), selection, Map.of(), seed, progress).meanError();
    }

    /** Adds the error that is left once each case runs at its own slowness. The knee search's cases are so short that their own noise would pass for model error. */
    private StoredModel calibrate(StoredModel model, Map<Integer, Double> slownesses) {
        double longestMs = steady().stream()
                .mapToDouble(seen -> seen.of().measureMs())
                .max()
                .orElse(0);
        List<Observation> lengthy = steady().stream()
                .filter(seen -> seen.of().measureMs() >= longestMs / 3)
                .toList();
        double error = new Trial(
                        Forecaster.of(model),
                        lengthy.size() >= ENOUGH_CASES ? lengthy : steady(),
                        slownesses,
                        seed,
                        progress)
                .modelError();
        return model.with(new Doubt(
                model.doubt().drift(),
                model.doubt().lastingDrift(),
                error,
                model.doubt().cases()));
    }

    private Stream<Case> usableCases() {
        return recording.manifest().cases().stream().filter(Split::usable);
    }

    private List<Observation> steady() {
        return cases.stream().filter(seen -> seen.of().steady()).toList();
    }

    private boolean heldOut(Case candidate) {
        return split.heldOutCases().contains(candidate.id());
    }
}
