package org.brokercast.smc.train;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.model.Budget;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Capacity;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Outlook;
import org.brokercast.smc.forecast.Trial;
import org.brokercast.smc.stats.Precision;
import org.jspecify.annotations.Nullable;

/**
 * Forecasts held against cases that no model saw.
 *
 * @param capacity the real capacity, as the staircase in the recording found it
 */
public record Validation(
        List<Point> points,
        List<Scorecard> scores,
        Scorecard floor,
        @Nullable Double capacity) {
    /** The requirement whose capacity is searched for: this share of the sessions, within {@link #CAPACITY_WITHIN_MS}. */
    public static final double CAPACITY_PROBABILITY = Defaults.PROBABILITY;

    public static final double CAPACITY_WITHIN_MS = 50;

    private static final List<Integer> PERCENTILES = List.of(50, 95, 99);
    private static final double STALL_MS = 10;

    /**
     * One test case at one threshold.
     *
     * @param measured the mean of the two runs
     * @param forecasts by kind of model
     */
    public record Point(
            int clients,
            Profile profile,
            double withinMs,
            double firstRun,
            double secondRun,
            double measured,
            Map<String, Forecast> forecasts) {}

    /** Scores models against a recording's test cases until a budget ends, as on Ctrl-C. A model from another cap forecasts for this recording's. A kind that is not reached by then is not scored, with a warning. */
    public static Validation of(
            Recording recording,
            List<ModelKind> kinds,
            BiFunction<ModelKind, Budget, StoredModel> models,
            Precision precision,
            long seed,
            Budget budget,
            Progress progress) {
        List<Observation> observations = recording.observations();
        List<TestPair> pairs = TestPair.of(observations);
        if (pairs.isEmpty()) {
            throw new InputException(
                    recording.folder() + " has no test case that was recorded twice. Make it with 'validate "
                            + Setting.BROKER.at("B") + " " + Setting.OUT.at("DIR") + "'.");
        }
        List<Point> points = pairs.stream()
                .flatMap(pair -> Trial.THRESHOLDS_MS.stream().map(withinMs -> point(pair, withinMs)))
                .toList();
        List<Scorecard> scores = new ArrayList<>();
        Profile profile = recording.setup().profile();
        for (ModelKind kind : kinds) {
            if (budget.over()) {
                progress.warn("No time was left to score " + kind + ".");
                continue;
            }
            Forecaster forecaster = Forecaster.of(models.apply(kind, budget))
                    .under(recording.setup().broker().cap())
                    .within(budget);
            forecaster.announce(pairs.stream().map(TestPair::clients).toList(), profile, precision, progress);
            List<Outlook> outlooks = new ArrayList<>();
            for (TestPair pair : pairs) {
                forecaster
                        .forecastInShare(
                                1, pair.clients(), pair.profile(), Trial.THRESHOLDS_MS, precision, seed, progress)
                        .ifPresent(outlooks::add);
            }
            if (outlooks.size() < pairs.size()) {
                progress.warn("No time was left to score " + kind + ".");
                continue;
            }
            Iterator<Point> next = points.iterator();
            outlooks.forEach(outlook -> outlook.forecasts()
                    .forEach(forecast -> next.next().forecasts().put(kind.toString(), forecast)));
            List<Requirement.Percentile> rules =
                    List.of(Requirement.Percentile.of(Scope.SESSIONS, CAPACITY_PROBABILITY, CAPACITY_WITHIN_MS));
            Optional<Capacity> capacity =
                    Capacity.search(forecaster, profile, rules, Capacity.precisionFor(rules), seed, progress);
            List<Double> loadErrors = new ArrayList<>();
            for (int i = 0; i < pairs.size(); i++) {
                loadErrors.addAll(LoadError.of(pairs.get(i), outlooks.get(i), forecaster, precision, seed, progress));
            }
            scores.add(score(
                    kind.toString(),
                    points,
                    pairs,
                    outlooks,
                    budget.over() ? List.of() : loadErrors,
                    capacity.orElse(null)));
        }
        return new Validation(points, scores, floor(points, pairs), realCapacity(observations));
    }

    private static Point point(TestPair pair, double withinMs) {
        double first = pair.first().score().shareWithin(withinMs);
        double second = pair.second().score().shareWithin(withinMs);
        return new Point(
                pair.clients(),
                pair.profile(),
                withinMs,
                first,
                second,
                pair.shareWithin(withinMs),
                new LinkedHashMap<>());
    }

    private static Scorecard score(
            String name,
            List<Point> points,
            List<TestPair> pairs,
            List<Outlook> outlooks,
            List<Double> loadErrors,
            @Nullable Capacity capacity) {
        Function<Point, Forecast> forecast =
                point -> Objects.requireNonNull(point.forecasts().get(name));
        ToDoubleFunction<Point> error = point -> Math.abs(forecast.apply(point).probability() - point.measured());
        PercentileError percentileError = (i, percentile) -> relative(
                outlooks.get(i).latencies().answered().percentileMs(percentile),
                pairs.get(i).percentileMs(percentile));
        return new Scorecard(
                name,
                points.stream().mapToDouble(error).average().orElseThrow(),
                whereInformative(points, error),
                whereInformative(
                        points,
                        point -> (Math.abs(forecast.apply(point).probability() - point.firstRun())
                                        + Math.abs(forecast.apply(point).probability() - point.secondRun()))
                                / 2),
                loadErrors.isEmpty()
                        ? null
                        : loadErrors.stream().collect(Collectors.averagingDouble(Double::doubleValue)),
                percentileErrors(pairs, false, percentileError),
                percentileErrors(pairs, true, percentileError),
                whereInformative(
                        points, point -> forecast.apply(point).interval().contains(point.measured()) ? 1 : 0),
                whereInformative(
                        points,
                        point -> forecast.apply(point).high()
                                - forecast.apply(point).low()),
                capacity);
    }

    private static Scorecard floor(List<Point> points, List<TestPair> pairs) {
        ToDoubleFunction<Point> error = point -> Math.abs(point.firstRun() - point.secondRun());
        PercentileError percentileError = (i, percentile) -> relative(
                pairs.get(i).first().score().latencies().answered().percentileMs(percentile),
                pairs.get(i).second().score().latencies().answered().percentileMs(percentile));
        return new Scorecard(
                "floor",
                points.stream().mapToDouble(error).average().orElseThrow(),
                whereInformative(points, error),
                whereInformative(points, error),
                null,
                percentileErrors(pairs, false, percentileError),
                percentileErrors(pairs, true, percentileError),
                null,
                null,
                null);
    }

    private interface PercentileError {
        double at(int pair, int percentile);
    }

    private static Map<String, Double> percentileErrors(
            List<TestPair> pairs, boolean throttledOnly, PercentileError error) {
        Map<String, Double> errors = new LinkedHashMap<>();
        for (int percentile : PERCENTILES) {
            IntStream.range(0, pairs.size())
                    .filter(i -> !throttledOnly || pairs.get(i).percentileMs(95) >= STALL_MS)
                    .mapToDouble(i -> error.at(i, percentile))
                    .average()
                    .ifPresent(mean -> errors.put("p" + percentile, mean));
        }
        return errors;
    }

    /** A percentile that lies among the failures on one side alone counts as wholly wrong. */
    private static double relative(double forecastMs, double measuredMs) {
        return Double.isFinite(forecastMs + measuredMs)
                ? Math.abs(forecastMs / measuredMs - 1)
                : forecastMs == measuredMs ? 0 : 1;
    }

    private static @Nullable Double whereInformative(List<Point> points, ToDoubleFunction<Point> figure) {
        OptionalDouble mean = points.stream()
                .filter(point -> Trial.informative(point.measured()))
                .mapToDouble(figure)
                .average();
        return mean.isPresent() ? mean.getAsDouble() : null;
    }

    /** Whether a case met the requirement whose capacity is searched for. */
    public static boolean meetsCapacityRequirement(Observation seen) {
        return seen.score().shareWithin(CAPACITY_WITHIN_MS) >= CAPACITY_PROBABILITY;
    }

    /** The geometric mean of the places at which the staircase turned. */
    static @Nullable Double realCapacity(List<Observation> observations) {
        List<Observation> steps = observations.stream()
                .filter(seen -> seen.of().role() == Role.CAPACITY)
                .toList();
        OptionalDouble mean = IntStream.range(1, steps.size())
                .filter(i -> meetsCapacityRequirement(steps.get(i - 1)) != meetsCapacityRequirement(steps.get(i)))
                .mapToDouble(i -> Math.log((double) steps.get(i - 1).of().clients()
                                * steps.get(i).of().clients())
                        / 2)
                .average();
        return mean.isPresent() ? Math.exp(mean.getAsDouble()) : null;
    }
}
