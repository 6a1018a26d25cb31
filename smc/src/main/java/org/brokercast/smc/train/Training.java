package org.brokercast.smc.train;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.Budget;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.cost.Accuracy;
import org.brokercast.model.cost.Coefficient;
import org.brokercast.model.cost.Doubt;
import org.brokercast.model.cost.Kind;
import org.brokercast.model.cost.Learning;
import org.brokercast.model.cost.Predictor;
import org.brokercast.model.cost.Regression;
import org.brokercast.model.cost.Split;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.cost.Timing;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Recording;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.session.Operation;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Trial;
import org.brokercast.smc.queue.Drift;
import org.brokercast.smc.queue.QueueFit;
import org.brokercast.smc.sim.SimulatedLatencies;
import org.brokercast.smc.sim.Simulator;
import org.jspecify.annotations.Nullable;

/** Fits cost models to one recording. Cases for the final test are never looked at. */
public final class Training {

    private static final double CLEARLY_BETTER = 2.0 / 3;
    private static final int ENOUGH_CASES = 4;

    private static final int TIMED_PREDICTIONS = 100;

    // The most that each stage may take of the time that is left when it begins.
    private static final double QUEUE_BEFORE_ITS_RIVAL = 0.85;
    private static final double FIRST_FIT = 0.5;
    private static final double REFINEMENT = 0.7;
    private static final double NETWORK = 0.7;
    private static final double SCORING = 0.3;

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
     * @param stoppedEarly whether the budget ended the fit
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

    /** Reads the recording. {@code budget} bounds each call that is given no budget of its own. */
    public Training(Recording recording, long seed, Duration budget, Progress progress) {
        this(recording, Learning.DEFAULT, seed, budget, progress);
    }

    public Training(Recording recording, Learning learning, long seed, Duration budget, Progress progress) {
        this.recording = recording;
        this.learning = learning;
        this.seed = seed;
        this.budget = budget;
        this.progress = progress;
        // Reading cannot be cut short by a budget, so its two passes run side by side.
        CompletableFuture<List<Observation>> observations =
                CompletableFuture.supplyAsync(() -> learning.simulable() ? recording.observations() : List.of());
        this.split = Split.of(recording, learning, seed, progress);
        List<Observation> usable = observations.join().stream()
                .filter(seen -> Split.usable(seen.of()))
                .toList();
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
        Budget time = Budget.of(budget);
        Choice choice = choose(wanted, time);
        if (time.cutShort()) {
            progress.warn("The budget ended the training early. Raise it for a better fit.");
        }
        return choice;
    }

    /** The same, with the best model so far if the budget ends. It tells whether it did. */
    public Choice choose(@Nullable Kind wanted, Budget time) {
        List<Candidate> candidates = new ArrayList<>();
        if (wanted != null) {
            candidates.add(fit(wanted, time));
        } else {
            if (!cases.isEmpty() && !learning.logTarget() && !time.over()) {
                Budget share = time.share(QUEUE_BEFORE_ITS_RIVAL);
                QueueFit first = beginQueue(share);
                if (first.fitted()) {
                    candidates.add(finishQueue(first, share));
                }
            }
            if (candidates.isEmpty() || !time.over()) {
                candidates.add(fit(Kind.LINEAR, time));
            }
        }
        Candidate chosen = candidates.stream().reduce(Training::better).orElseThrow();
        warnAbout(chosen.model());
        return new Choice(chosen, candidates);
    }

    private void warnAbout(StoredModel model) {
        if (model.accuracy().r2() <= 0) {
            progress.warn(Units.format(
                    "The %s model predicts single held-out operations no better than their mean does (R² %.2f). %s Record for longer, on a quieter machine or under a cap.",
                    model.kind(),
                    model.accuracy().r2(),
                    learning.simulable()
                            ? "Test its forecasts with 'verify' before you rely on them."
                            : "Do not rely on it."));
        }
        Set<Operation> unseen = EnumSet.allOf(Operation.class);
        IntStream.range(0, split.training().size())
                .forEach(row -> unseen.remove(split.training().operation(row)));
        if (!unseen.isEmpty()) {
            progress.warn("The training data has no "
                    + unseen.stream().map(Operation::toString).collect(Collectors.joining(" or "))
                    + ", so the model does not know that cost. Record a profile that has it before you ask about one.");
        }
    }

    /** A few held-out cases cannot tell small differences apart, and only the first kind follows the load past them. */
    static Candidate better(Candidate holder, Candidate rival) {
        Double held = holder.selectionError();
        Double challenge = rival.selectionError();
        return held != null && challenge != null && challenge < held * CLEARLY_BETTER ? rival : holder;
    }

    public Candidate fit(Kind kind) {
        return fit(kind, Budget.of(budget));
    }

    public Candidate fit(Kind kind, Budget time) {
        if (kind != Kind.QUEUE) {
            return fitRegression(kind, time);
        }
        QueueFit fit = beginQueue(time);
        Candidate candidate = finishQueue(fit, time);
        if (!fit.fitted()) {
            progress.warn("There was no time to fit queue at all, so the model is only a first guess. Raise --budget.");
        }
        return candidate;
    }

    /** The time that a regression takes for one of the held-out operations. */
    public double microsPerPrediction(StoredModel model) {
        Predictor predictor = Documents.fromTree(model.parameters(), Regression.class, "The cost model")
                .predictor(learning);
        return Timing.microsPerPrediction(
                predictor,
                Predictions.spread(split.heldOut().size(), TIMED_PREDICTIONS)
                        .mapToObj(row -> split.heldOut().trail(row, predictor.steps()))
                        .toList());
    }

    private Candidate fitRegression(Kind kind, Budget time) {
        Budget network = time.share(NETWORK);
        Fitted fitted = Fitted.of(kind, split, learning, seed, network.left(), progress);
        boolean stoppedEarly = kind.neural() && network.over();
        Predictor predictor = Regression.inTargetUnits(fitted.function(), learning);
        Predictions heldOut = Predictions.of(fitted.split().heldOut(), predictor, time.share(SCORING));
        Function<Predictions, StoredModel> with = seen ->
                store(kind, heldOut.accuracy(), doubt(0, 0), Regression.of(fitted.function(), seen.residuals()));
        StoredModel model = with.apply(heldOut);
        // The model that is kept draws from held-out residuals, so one that has not seen those cases is scored on them.
        Double selectionError = selectionError(
                () -> with.apply(Predictions.of(fitted.split().training(), predictor, time.share(SCORING))), time);
        return new Candidate(
                learning.simulable() ? calibrate(model, Map.of(), time) : model,
                selectionError,
                heldOut.sample(),
                fitted.coefficients().stream().filter(Coefficient::estimated).toList(),
                stoppedEarly);
    }

    private QueueFit beginQueue(Budget time) {
        if (!learning.simulable() || learning.logTarget() || recording.logs() != null) {
            throw new InputException(
                    "queue learns latencies from a folder that 'record' wrote, without --as-thesis, --target and --log-target. Choose another --model.");
        }
        if (cases.isEmpty()) {
            throw new InputException(recording.folder()
                    + " has no case that ran to its end, which queue needs. Record again, or use --model linear.");
        }
        List<Observation> training =
                cases.stream().filter(seen -> !heldOut(seen.of())).toList();
        return new QueueFit(
                template(),
                recording.setup().broker(),
                training.isEmpty() ? cases : training,
                seed,
                time.share(FIRST_FIT),
                progress);
    }

    private Simulator template() {
        Setup setup = recording.setup();
        return new Simulator(
                context -> (client, operation, features, nowMs) -> {},
                setup.deadlineMs(),
                split.refusalShare(),
                setup.topicStemBytes());
    }

    /** Scores the fit on the held-out cases first, and only then lets it learn from those too. */
    private Candidate finishQueue(QueueFit fit, Budget time) {
        List<Case> scored = usableCases()
                .filter(c -> split.heldOutCases().isEmpty() || heldOut(c))
                .toList();
        Predictions heldOut = Predictions.of(
                split.heldOut(),
                new SimulatedLatencies(template().with(fit.model()), scored, seed, time.share(SCORING)),
                time.share(SCORING));
        Supplier<StoredModel> model = () -> store(Kind.QUEUE, heldOut.accuracy(), doubtOf(fit.drift()), fit.model());
        Double selectionError = selectionError(model, time);
        fit.refine(cases, time.share(REFINEMENT));
        return new Candidate(
                calibrate(model.get(), fit.drift().byCase(), time),
                selectionError,
                heldOut.sample(),
                List.of(),
                time.cutShort());
    }

    private Doubt doubtOf(Drift drift) {
        double least = Math.min(steady().size(), drift.byCase().size()) < ENOUGH_CASES ? USUAL_DRIFT : 0;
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

    private @Nullable Double selectionError(Supplier<StoredModel> model, Budget time) {
        List<Observation> selection =
                steady().stream().filter(seen -> heldOut(seen.of())).toList();
        if (selection.isEmpty() || time.over()) {
            return null;
        }
        Trial trial =
                new Trial(Forecaster.of(model.get()).within(time.share(SCORING)), selection, Map.of(), seed, progress);
        return trial.whole() ? trial.meanError() : null;
    }

    /** Adds the error that is left once each case runs at its own slowness. The knee search's cases are so short that their own noise would pass for model error. */
    private StoredModel calibrate(StoredModel model, Map<Integer, Double> slownesses, Budget time) {
        double longestMs = steady().stream()
                .mapToDouble(seen -> seen.of().measureMs())
                .max()
                .orElse(0);
        List<Observation> lengthy = steady().stream()
                .filter(seen -> seen.of().measureMs() >= longestMs / 3)
                .toList();
        double error = new Trial(
                        Forecaster.of(model).within(time),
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
