package org.brokercast.smc.train;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.Countdown;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.Accuracy;
import org.brokercast.model.cost.Coefficient;
import org.brokercast.model.cost.Dataset;
import org.brokercast.model.cost.Doubt;
import org.brokercast.model.cost.Kind;
import org.brokercast.model.cost.Learning;
import org.brokercast.model.cost.Predictor;
import org.brokercast.model.cost.Regression;
import org.brokercast.model.cost.Residuals;
import org.brokercast.model.cost.Split;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.cost.Timing;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Recording;
import org.brokercast.model.recording.Setup;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Trial;
import org.brokercast.smc.queue.Drift;
import org.brokercast.smc.queue.QueueFit;
import org.brokercast.smc.sim.SimulatedLatencies;
import org.brokercast.smc.sim.Simulator;
import org.jspecify.annotations.Nullable;

/** Fits cost models to one recording. Cases for the final test are never looked at. */
public final class Training {
    private static final List<Kind> QUICK_KINDS = List.of(Kind.QUEUE, Kind.LINEAR);
    private static final double CLEARLY_BETTER = 2.0 / 3;
    private static final int ENOUGH_CASES = 4;
    private static final int SAMPLED_PREDICTIONS = 600;
    private static final int TIMED_PREDICTIONS = 100;

    /** Assumed where too few cases tell the drift. */
    private static final double USUAL_DRIFT = 0.1;

    /** A few dozen cases can put the lasting drift near 0 by chance. This is about the least that longer ones showed. */
    private static final double LEAST_LASTING_DRIFT = 0.035;

    private final Recording recording;
    private final Learning learning;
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
     * @param coefficients of {@code linear}; empty for the other kinds
     * @param stoppedEarly whether the budget ended a network's training
     */
    public record Candidate(
            StoredModel model,
            @Nullable Double selectionError,
            List<Prediction> predictions,
            List<Coefficient> coefficients,
            boolean stoppedEarly) {}

    public record Prediction(double trueMs, double predictedMs) {}

    /** The chosen model, and all that competed. */
    public record Choice(Candidate chosen, List<Candidate> candidates) {}

    /** Reads the recording. {@code budget} bounds the fit of each kind. */
    public Training(Recording recording, long seed, Duration budget, Progress progress) {
        this(recording, Learning.DEFAULT, seed, budget, progress);
    }

    public Training(Recording recording, Learning learning, long seed, Duration budget, Progress progress) {
        this.recording = recording;
        this.learning = learning;
        this.seed = seed;
        this.budget = budget;
        this.progress = progress;
        this.split = Split.of(recording, learning, seed, progress);
        List<Observation> usable = (learning.simulable() ? recording.observations() : List.<Observation>of())
                .stream().filter(seen -> Split.usable(seen.of())).toList();
        List<Observation> sound =
                usable.stream().filter(seen -> !seen.result().saturated()).toList();
        this.cases = sound.size() >= ENOUGH_CASES ? sound : usable;
        if (cases.stream().anyMatch(seen -> seen.result().lagged())) {
            progress.warn("The recorder was the bottleneck in some cases, so the model partly describes the recorder.");
        }
    }

    /**
     * Fits the wanted kind. Without one, fits those that are quick to simulate, and keeps the first unless another
     * forecasts the held-out cases clearly better.
     */
    public Choice choose(@Nullable Kind wanted) {
        Stream<Kind> kinds = wanted != null
                ? Stream.of(wanted)
                : QUICK_KINDS.stream()
                        .filter(kind -> kind != Kind.QUEUE || (!cases.isEmpty() && !learning.logTarget()));
        List<Candidate> candidates = kinds.map(this::fit).toList();
        return new Choice(candidates.stream().reduce(Training::better).orElseThrow(), candidates);
    }

    /** A few held-out cases cannot tell small differences apart, and only the first kind follows the load past them. */
    static Candidate better(Candidate holder, Candidate rival) {
        Double held = holder.selectionError();
        Double challenge = rival.selectionError();
        return held != null && challenge != null && challenge < held * CLEARLY_BETTER ? rival : holder;
    }

    public Candidate fit(Kind kind) {
        return kind == Kind.QUEUE ? fitQueue() : fitRegression(kind);
    }

    /** The time that a regression takes for one of the held-out operations. */
    public double microsPerPrediction(StoredModel model) {
        Predictor predictor = Documents.fromTree(model.parameters(), Regression.class, "The cost model")
                .predictor(learning);
        return Timing.microsPerPrediction(
                predictor,
                spread(split.heldOut().size(), TIMED_PREDICTIONS)
                        .mapToObj(row -> split.heldOut().trail(row, predictor.steps()))
                        .toList());
    }

    private Candidate fitRegression(Kind kind) {
        Countdown clock = new Countdown(budget);
        Fitted fitted = Fitted.of(kind, split, learning, seed, budget, progress);
        boolean stoppedEarly = kind.neural() && clock.expired();
        Predictor predictor = Regression.inTargetUnits(fitted.function(), learning);
        Dataset heldOut = fitted.split().heldOut();
        double[] predictions = heldOut.predictions(predictor);
        Function<Residuals, StoredModel> with = residuals -> store(
                kind, Accuracy.of(heldOut, predictions), doubt(0, 0), Regression.of(fitted.function(), residuals));
        StoredModel model = with.apply(Residuals.of(heldOut, predictions));
        // The model that is kept draws from held-out residuals, so one that has not seen those cases is scored on them.
        Dataset training = fitted.split().training();
        return new Candidate(
                learning.simulable() ? calibrate(model, Map.of()) : model,
                selectionError(() -> with.apply(Residuals.of(training, training.predictions(predictor)))),
                sample(heldOut, predictions),
                fitted.coefficients(),
                stoppedEarly);
    }

    private static List<Prediction> sample(Dataset rows, double[] predictions) {
        return spread(rows.size(), SAMPLED_PREDICTIONS)
                .mapToObj(row -> new Prediction(rows.cost(row), predictions[row]))
                .toList();
    }

    private static IntStream spread(int rows, int most) {
        int count = Math.min(most, rows);
        return IntStream.range(0, count).map(i -> (int) ((long) i * rows / count));
    }

    /** Scores the fit on the held-out cases first, and only then lets it learn from those too. */
    private Candidate fitQueue() {
        if (!learning.simulable() || learning.logTarget() || recording.logs() != null) {
            throw new InputException(
                    "queue learns latencies from a folder that 'record' wrote, without --as-thesis, --target and --log-target. Choose another --model.");
        }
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
                split.heldOut().predictions(new SimulatedLatencies(template.with(fit.model()), scored, seed));
        Accuracy accuracy = Accuracy.of(split.heldOut(), predictionsMs);
        Double selectionError = selectionError(() -> store(Kind.QUEUE, accuracy, doubtOf(fit.drift()), fit.model()));
        fit.refine(cases);
        return new Candidate(
                calibrate(
                        store(Kind.QUEUE, accuracy, doubtOf(fit.drift()), fit.model()),
                        fit.drift().byCase()),
                selectionError,
                sample(split.heldOut(), predictionsMs),
                List.of(),
                false);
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
        return StoredModel.of(kind, learning, origin, accuracy, doubt, split.refusalShare(), parameters);
    }

    private @Nullable Double selectionError(Supplier<StoredModel> model) {
        List<Observation> selection =
                steady().stream().filter(seen -> heldOut(seen.of())).toList();
        return selection.isEmpty()
                ? null
                : new Trial(Forecaster.of(model.get()), selection, Map.of(), seed, progress).meanError();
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
