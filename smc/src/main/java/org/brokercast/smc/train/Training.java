package org.brokercast.smc.train;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.model.Budget;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.cost.Doubt;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.learning.Accuracy;
import org.brokercast.model.learning.Ceiling;
import org.brokercast.model.learning.Coefficient;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.PredictionTime;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Split;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.Thinness;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Operation;
import org.brokercast.smc.family.ModelFamily;
import org.brokercast.smc.family.Predictions;
import org.brokercast.smc.family.TrainingData;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Trial;
import org.brokercast.smc.queue.Drift;
import org.jspecify.annotations.Nullable;

/** Fits cost models to one recording. Cases for the final test are never looked at. */
public final class Training {

    private static final double CLEARLY_BETTER = 2.0 / 3;
    private static final int ENOUGH_CASES = 4;
    private static final int TIMED_PREDICTIONS = 100;

    private static final int SAMPLED_PREDICTIONS = 600;

    /** The most that queue may take of the time when a rival is to be fitted after it. */
    private static final double QUEUE_SHARE = 0.85;

    /** Assumed where too few cases tell the drift. */
    private static final double USUAL_DRIFT = 0.1;

    /** A few dozen cases can put the lasting drift near 0 by chance. This is about the least that longer ones showed. */
    private static final double LEAST_LASTING_DRIFT = 0.035;

    /** The same under a governor, which leaves only what the canary does not see. */
    private static final double LEAST_GOVERNED_DRIFT = 0.015;

    private final TrainingData data;

    private final Progress progress;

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

    /** Reads the recording. */
    public Training(Recording recording, Learning learning, long seed, Progress progress) {
        this.progress = progress;
        // Reading cannot be cut short by a budget, so its two passes run side by side.
        CompletableFuture<List<Observation>> observations =
                CompletableFuture.supplyAsync(() -> learning.simulable() ? recording.observations() : List.of());
        Split split = Split.of(recording, learning, seed, progress);
        List<Observation> usable = observations.join().stream()
                .filter(seen -> Split.usable(seen.of()))
                .toList();
        List<Observation> sound =
                usable.stream().filter(seen -> !seen.result().saturated()).toList();
        this.data = new TrainingData(recording, learning, split, sound.size() >= ENOUGH_CASES ? sound : usable, seed);
        if (!usable.isEmpty()) {
            Thinness.warnings(observations.join(), recording.setup().broker()).forEach(progress::warn);
        }
        data.cases().stream()
                .map(Observation::result)
                .filter(Case.Result::lagged)
                .mapToDouble(Case.Result::lagShare)
                .max()
                .ifPresent(
                        share -> progress.warn(
                                "In some cases Brokercast's own delays made up as much as " + Units.percent(share)
                                        + " of the latency, so the model may forecast too few clients. Confirm a forecast on the broker."));
    }

    /**
     * Fits the wanted kind. Without one, fits those that are quick to simulate, and keeps the first unless another
     * forecasts the held-out cases clearly better. If the budget ends, which it tells, this gives the best model so far.
     */
    public Choice choose(@Nullable ModelKind wanted, Budget time) {
        List<Candidate> candidates = new ArrayList<>();
        if (wanted != null) {
            candidates.add(fit(wanted, time));
        } else {
            if (!data.cases().isEmpty() && !data.learning().logTarget() && !time.over()) {
                Budget share = time.share(QUEUE_SHARE);
                ModelFamily.Fit first = ModelFamily.of(ModelKind.QUEUE).fit(data, share, progress);
                if (!first.onlyAGuess()) {
                    candidates.add(finish(ModelKind.QUEUE, first, share));
                }
            }
            if (candidates.isEmpty() || !time.over()) {
                candidates.add(fit(ModelKind.LINEAR, time));
            }
        }
        Candidate chosen = candidates.stream()
                .reduce((holder, rival) -> better(holder, rival, each -> errorOn(steady(), each::model, time)))
                .orElseThrow();
        warnAbout(chosen.model());
        return new Choice(chosen, candidates);
    }

    private void warnAbout(StoredModel model) {
        if (model.accuracy().r2() <= 0) {
            progress.warn(Units.format(
                    "The %s model predicts single held-out operations no better than their mean does (R² %.2f). %s Record for longer, on a quieter machine or under a cap.",
                    model.kind(),
                    model.accuracy().r2(),
                    data.learning().simulable()
                            ? "Test its forecasts with 'verify' before you rely on them."
                            : "Do not rely on it."));
        }
        Set<Operation> unseen = EnumSet.allOf(Operation.class);
        IntStream.range(0, data.split().training().size())
                .forEach(row -> unseen.remove(data.split().training().operation(row)));
        if (!unseen.isEmpty()) {
            progress.warn("The training data has no "
                    + unseen.stream().map(Operation::toString).collect(Collectors.joining(" or "))
                    + ", so the model does not know that cost. Record a profile that has it before you ask about one.");
        }
    }

    /**
     * A few held-out cases cannot tell small differences apart, and only the first kind follows the load past them. They may all be
     * overloaded, where a model that is always slow does well, so the rival must also have the smaller error {@code onAllCases}.
     */
    static Candidate better(Candidate holder, Candidate rival, Function<Candidate, @Nullable Double> onAllCases) {
        return below(rival.selectionError(), CLEARLY_BETTER, holder.selectionError())
                        && below(onAllCases.apply(rival), 1, onAllCases.apply(holder))
                ? rival
                : holder;
    }

    private static boolean below(@Nullable Double error, double share, @Nullable Double other) {
        return error != null && other != null && error < share * other;
    }

    public Candidate fit(ModelKind kind, Budget time) {
        ModelFamily.Fit fit = ModelFamily.of(kind).fit(data, time, progress);
        Candidate candidate = finish(kind, fit, time);
        if (fit.onlyAGuess()) {
            progress.warn("There was no time to fit " + kind + " at all, so the model is only a first guess. Raise "
                    + Setting.BUDGET + ".");
        }
        return candidate;
    }

    /** The highest R² that the inputs of single operations allow on the held-out rows, where that can be estimated. */
    public Optional<Ceiling> ceiling() {
        return Ceiling.of(data.split());
    }

    /** The time that a regression takes for one of the held-out operations. */
    public double microsPerPrediction(StoredModel model) {
        Predictor predictor = ModelFamily.of(model.kind())
                .operationCosts(model, "The cost model", data.seed())
                .mean();
        Dataset rows = data.split().heldOut();
        return PredictionTime.microsPerPrediction(
                predictor,
                spread(rows, TIMED_PREDICTIONS)
                        .mapToObj(row -> rows.trail(row, predictor.steps()))
                        .toList());
    }

    /** At most so many rows, evenly spread. */
    private static IntStream spread(Dataset rows, int most) {
        int count = Math.min(most, rows.size());
        return IntStream.range(0, count).map(i -> (int) ((long) i * rows.size() / count));
    }

    /** Scores the fit on the held-out cases first, and only then lets it learn from those too. */
    private Candidate finish(ModelKind kind, ModelFamily.Fit fit, Budget time) {
        Predictions heldOut = fit.predictHeldOut();
        Function<Object, StoredModel> with = parameters -> store(kind, heldOut.accuracy(), doubtOf(fit), parameters);
        Object toScore = data.learning().simulable() && !steady().isEmpty() ? fit.parametersToScore() : Map.of();
        Double selectionError = errorOn(
                steady().stream().filter(seen -> data.heldOut(seen.of())).toList(), () -> with.apply(toScore), time);
        StoredModel model = with.apply(fit.finish(heldOut));
        return new Candidate(
                data.learning().simulable() ? calibrate(model, unseen(fit, toScore), with, time) : model,
                selectionError,
                spread(heldOut.rows(), SAMPLED_PREDICTIONS)
                        .mapToObj(row -> new Prediction(heldOut.rows().cost(row), heldOut.values()[row]))
                        .toList(),
                fit.coefficients().stream().filter(Coefficient::estimated).toList(),
                fit.stoppedEarly());
    }

    private StoredModel store(ModelKind kind, Accuracy accuracy, Doubt doubt, Object parameters) {
        StoredModel.Origin origin = new StoredModel.Origin(
                String.valueOf(
                        data.recording().folder().toAbsolutePath().normalize().getFileName()),
                data.recording().setup(),
                data.cases().isEmpty()
                        ? data.usableCases().toList()
                        : data.cases().stream().map(Observation::of).toList(),
                data.split().training().ranges());
        return StoredModel.of(
                kind, data.learning(), origin, accuracy, doubt, data.split().refusalShare(), parameters);
    }

    /** The mean error of its forecasts, if there are cases and time. */
    private @Nullable Double errorOn(List<Observation> cases, Supplier<StoredModel> model, Budget time) {
        if (cases.isEmpty() || time.over()) {
            return null;
        }
        Forecaster forecaster = Forecaster.of(model.get()).within(time.share(ModelFamily.SCORING_SHARE));
        Trial trial = new Trial(forecaster, cases, Map.of(), data.seed(), progress);
        return trial.whole() ? trial.meanError() : null;
    }

    /** The doubt that comes from the drift. {@link #calibrate} adds the model's own error. */
    private Doubt doubtOf(ModelFamily.Fit fit) {
        Drift drift = fit.drift().orElse(null);
        if (drift == null) {
            return new Doubt(0, 0, 0, steady().size());
        }
        double least = Math.min(steady().size(), drift.byCase().size()) < ENOUGH_CASES ? USUAL_DRIFT : 0;
        Setup setup = data.recording().setup();
        boolean governed = setup.broker().cap().limits() && !setup.sameSpeed().fixedQuota();
        double spread = Math.max(least, drift.spread());
        double lasting =
                Math.max(Math.max(least, governed ? LEAST_GOVERNED_DRIFT : LEAST_LASTING_DRIFT), drift.lasting());
        return new Doubt(Math.min(Doubt.MOST_DRIFT, spread), Math.min(Doubt.MOST_DRIFT, lasting), 0, steady().size());
    }

    /** For each steady case that some parameters owe nothing to, those parameters. */
    private Map<Integer, ?> unseen(ModelFamily.Fit fit, Object toScore) {
        return !fit.parametersWithout().isEmpty()
                ? fit.parametersWithout()
                : steady().stream()
                        .map(Observation::of)
                        .filter(data::heldOut)
                        .collect(Collectors.toMap(Case::id, held -> toScore));
    }

    /** Adds the error of forecasts for cases that the forecasting model never saw. The knee search's cases are too short to tell it. */
    private StoredModel calibrate(
            StoredModel model, Map<Integer, ?> unseen, Function<Object, StoredModel> with, Budget time) {
        List<Observation> held = steady().stream()
                .filter(seen -> unseen.containsKey(seen.of().id()))
                .toList();
        double longestMs =
                held.stream().mapToDouble(seen -> seen.of().measureMs()).max().orElse(0);
        List<Observation> lengthy = held.stream()
                .filter(seen -> seen.of().measureMs() >= longestMs / 3)
                .toList();
        double error = Trial.apartFromDrift(
                        seen -> Forecaster.of(with.apply(Objects.requireNonNull(
                                        unseen.get(seen.of().id()))))
                                .within(time),
                        lengthy.size() >= ENOUGH_CASES ? lengthy : held,
                        data.seed(),
                        progress)
                .modelError();
        Doubt doubt = model.doubt();
        return model.with(new Doubt(doubt.drift(), doubt.lastingDrift(), error, doubt.cases()));
    }

    private List<Observation> steady() {
        return data.cases().stream().filter(seen -> seen.of().steady()).toList();
    }
}
