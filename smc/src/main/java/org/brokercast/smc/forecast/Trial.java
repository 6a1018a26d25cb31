package org.brokercast.smc.forecast;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.brokercast.model.Budget;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Score;
import org.brokercast.smc.sim.Simulator;
import org.brokercast.smc.stats.Interval;

/** A model's forecasts held against recorded steady cases, by whole simulated runs. */
public final class Trial {
    /** The thresholds at which forecasts are scored. */
    public static final List<Double> THRESHOLDS_MS = List.of(10.0, 20.0, 50.0, 100.0, 200.0);

    /** An uncapped broker meets all of those, so a trial looks lower down as well. */
    private static final List<Double> ALL_THRESHOLDS_MS =
            Stream.concat(Stream.of(1.0, 2.0, 5.0), THRESHOLDS_MS.stream()).toList();

    private static final int RUNS = 24;
    private static final int RUNS_OF_A_SLOW_KIND = 2;
    private static final int SESSIONS = 300;
    private static final int ENOUGH_POINTS = 8;

    /** An interval is to hold for a real run that measures at least this long. */
    private static final double SHORTEST_RUN_MS = 20_000;

    /** The model error assumed where too few points tell it. It makes an interval of ±0.3 around a half. */
    private static final double UNKNOWN_ERROR = 0.2;

    /** Small cases are noisy enough to hide any model's error, which does not make it 0. */
    private static final double LEAST_ERROR = 0.05;

    private final List<Point> points = new ArrayList<>();
    private boolean whole = true;

    /** @param drifted the forecast for a broker that is slower by the model's lasting drift, where the trial asked for it */
    private record Point(Score real, double withinMs, double forecast, double drifted, double passingVariance) {
        double measured() {
            return real.shareWithin(withinMs);
        }

        double error() {
            return Math.abs(forecast - measured());
        }

        /** The squared error in arcsin √p, less the scatter that a longer run would not have had, and less the lasting drift, which an interval adds by itself. */
        double excessError() {
            return Math.pow(Interval.angle(forecast) - Interval.angle(measured()), 2)
                    - Math.pow(Interval.angle(forecast) - Interval.angle(drifted), 2)
                    - passingVariance;
        }
    }

    /** Simulates each case. Where {@code slownesses} has no logarithm for its id, a case drifts as the model's doubt says. The cases share the forecaster's budget, and those that it does not reach are left out. */
    public Trial(
            Forecaster forecaster,
            List<Observation> cases,
            Map<Integer, Double> slownesses,
            long seed,
            Progress progress) {
        this(seen -> forecaster, cases, slownesses, seed, progress);
    }

    /** The same with a model of its own for each case. */
    public Trial(
            Function<Observation, Forecaster> forecasters,
            List<Observation> cases,
            Map<Integer, Double> slownesses,
            long seed,
            Progress progress) {
        this(forecasters, cases, slownesses, false, seed, progress);
    }

    /** A trial whose {@link #modelError} leaves out what the models' lasting drift explains. It takes twice as long. */
    public static Trial apartFromDrift(
            Function<Observation, Forecaster> forecasters, List<Observation> cases, long seed, Progress progress) {
        return new Trial(forecasters, cases, Map.of(), true, seed, progress);
    }

    private Trial(
            Function<Observation, Forecaster> forecasters,
            List<Observation> cases,
            Map<Integer, Double> slownesses,
            boolean apartFromDrift,
            long seed,
            Progress progress) {
        double[] work = cases.stream()
                .map(Observation::of)
                .mapToDouble(real -> (double) MonteCarlo.operationsPerRun(real.clients(), SESSIONS, real.profile()))
                .toArray();
        Countdown clock = new Countdown(Duration.ZERO);
        for (int i = 0; i < cases.size(); i++) {
            Case real = cases.get(i).of();
            Forecaster forecaster = forecasters.apply(cases.get(i));
            StoredModel model = forecaster.stored();
            Simulator simulator = forecaster.simulator();
            int runs = model.kind().sequential() ? RUNS_OF_A_SLOW_KIND : RUNS;
            double slowness = slownesses.getOrDefault(real.id(), 0.0);
            double spread =
                    slownesses.containsKey(real.id()) ? 0 : model.doubt().drift();
            Budget time = simulator.budget().share(work[i] / StatUtils.sum(work, i, work.length - i));
            var sampler = new MonteCarlo(simulator, real.clients(), real.profile(), Scope.SESSIONS, ALL_THRESHOLDS_MS);
            Optional<double[]> forecasts = Budget.attempt(() -> sampler.estimate(
                    runs,
                    SESSIONS,
                    slowness,
                    spread,
                    seed + real.id(),
                    Progress.SILENT,
                    apartFromDrift ? time.share(0.5) : time));
            if (forecasts.isEmpty()) {
                whole = false;
                return;
            }
            double lasting = apartFromDrift ? model.doubt().lastingDrift() : 0;
            double[] drifted = forecasts.get();
            if (lasting > 0) {
                var slower =
                        new MonteCarlo(simulator, real.clients(), real.profile(), Scope.SESSIONS, ALL_THRESHOLDS_MS);
                // With the same seed and as many runs, the difference is the drift's alone.
                drifted = Budget.attempt(() -> slower.estimate(
                                runs, SESSIONS, slowness + lasting, spread, seed + real.id(), Progress.SILENT, time))
                        .filter(all -> slower.finished() == sampler.finished())
                        .orElse(drifted);
            }
            Score measured = cases.get(i).score();
            for (int t = 0; t < ALL_THRESHOLDS_MS.size(); t++) {
                points.add(new Point(
                        measured,
                        ALL_THRESHOLDS_MS.get(t),
                        forecasts.get()[t],
                        drifted[t],
                        passingVariance(sampler.angleVariance(t), measured, real)));
            }
            Duration left = clock.spent().multipliedBy(cases.size() - i - 1).dividedBy(i + 1);
            progress.update("Scoring " + model.kind(), left);
        }
    }

    /** Clients stall together, so a short case scatters far more than its number of sessions says. The simulated runs tell by how much. */
    private static double passingVariance(double simulatedVariance, Score measured, Case real) {
        double variance = simulatedVariance * Math.min(1, (double) SESSIONS / measured.sessions());
        return Math.max(1.0 / (4 * measured.sessions()), variance)
                * Math.max(0, 1 - real.measureMs() / SHORTEST_RUN_MS);
    }

    /** Whether the budget reached every case. */
    public boolean whole() {
        return whole;
    }

    /** Whether a measured probability says more than "always" or "never". */
    public static boolean informative(double probability) {
        return probability >= 0.05 && probability <= 0.95;
    }

    /** The mean absolute error of the probabilities. */
    public double meanError() {
        return points.stream().mapToDouble(Point::error).average().orElseThrow();
    }

    /** The standard deviation of the error in arcsin √p, over the points at which there was anything to get wrong. */
    public double modelError() {
        List<Point> open = points.stream()
                .filter(point -> informative(point.measured()) || informative(point.forecast) || point.error() > 0.5)
                .toList();
        List<Point> usual = open.stream()
                .filter(point -> THRESHOLDS_MS.contains(point.withinMs))
                .toList();
        double variance = (usual.size() >= ENOUGH_POINTS ? usual : open)
                .stream().mapToDouble(Point::excessError).average().orElse(0);
        return Math.max(open.size() < ENOUGH_POINTS ? UNKNOWN_ERROR : LEAST_ERROR, Math.sqrt(Math.max(0, variance)));
    }
}
