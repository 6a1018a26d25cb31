package org.brokercast.smc.queue;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.MachineSpeed;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Score;
import org.brokercast.model.session.Operation;
import org.brokercast.smc.sim.Simulator;
import org.brokercast.smc.stats.Interval;

/**
 * A recorded case as a fit sees it: figures that a simulated run of it should reproduce, each in units of its noise.
 */
public final class Target {
    private static final double[] SESSION_THRESHOLDS_MS = {1, 2, 5, 10, 20, 35, 50, 75, 100, 150, 200, 400, 1000};
    private static final double[] OPERATION_THRESHOLDS_MS = {10, 50, 100, 200};
    private static final double[] PERCENTILES = {50, 95, 99};
    private static final List<List<Operation>> GROUPS = List.of(
            List.of(Operation.CONNECT),
            List.of(Operation.PUBLISH),
            List.of(Operation.SUBSCRIBE, Operation.UNSUBSCRIBE));

    // How much each figure scatters between runs of the reference length, and how much it matters to forecasts.
    private static final double REFERENCE_MS = 10_000;
    private static final double SESSION_NOISE = 0.07;
    private static final double QUICK_SESSION_NOISE = 0.2;
    private static final double OPERATION_NOISE = 0.05;
    private static final double PERCENTILE_NOISE = 0.25;
    private static final double CPU_NOISE = 0.03;
    private static final double STALL_MS = 10;

    /** Operations to simulate for one look at a case. Many noisy looks serve the fit better than few exact ones. */
    private static final double OPERATIONS_PER_LOOK = 6000;

    final Observation observation;

    /** The part of the machine's slowness that the canary saw and the governor did not make up for. */
    final double knownSlowness;

    private final double[] figures;

    /** A broker with a larger quota on a slower machine is simulated as one with its cap on a machine that is that much faster. */
    Target(Observation observation, Cap cap) {
        MachineSpeed speed = observation.result().speed();
        double quotaFactor = speed == null ? 1 : speed.quotaFactor(cap);
        this.observation = observation;
        this.knownSlowness = observation.result().slowness() / quotaFactor;
        this.figures = figures(
                observation.score(),
                Objects.requireNonNullElse(observation.result().cpuPercent(), 0.0) / quotaFactor);
    }

    /** Simulates the case, and returns each figure's distance from the real one. */
    double[] residuals(Simulator simulator, double slowness, long seed) {
        Case real = observation.of();
        long sessions = Math.max(
                real.roster().active(),
                Math.round(OPERATIONS_PER_LOOK / real.profile().main().length()));
        return residuals(
                simulator, real.steady() ? Schedule.counted(real.roster(), sessions) : real.schedule(), slowness, seed);
    }

    /** The same for a run exactly as long as the real one, and so exactly as noisy. */
    double[] replica(Simulator simulator, double slowness, long seed) {
        return residuals(simulator, observation.of().schedule(), slowness, seed);
    }

    private double[] residuals(Simulator simulator, Schedule schedule, double slowness, long seed) {
        Simulator.Result result = simulator.run(new Simulator.Task(schedule, knownSlowness * slowness, seed));
        double[] residuals = figures(result.score(), result.cpuPercent());
        Arrays.setAll(residuals, i -> residuals[i] - figures[i]);
        return residuals;
    }

    private double[] figures(Score score, double cpuPercent) {
        DoubleStream.Builder all = DoubleStream.builder();
        for (double thresholdMs : SESSION_THRESHOLDS_MS) {
            all.add(Interval.angle(score.shareWithin(thresholdMs))
                    / (thresholdMs < STALL_MS ? QUICK_SESSION_NOISE : SESSION_NOISE));
        }
        for (List<Operation> group : GROUPS) {
            Latencies.Distribution latencies = score.latencies().of(group);
            for (double thresholdMs : OPERATION_THRESHOLDS_MS) {
                all.add(Interval.angle(latencies.shareOver(thresholdMs)) / OPERATION_NOISE);
            }
            all.add(logOf(latencies.percentileMs(25)) / (2 * PERCENTILE_NOISE));
        }
        Latencies.Distribution answered = score.latencies().answered();
        for (double percentile : PERCENTILES) {
            all.add(logOf(answered.percentileMs(percentile)) / PERCENTILE_NOISE);
        }
        // A case that is over in a moment has no steady CPU use.
        if (observation.result().sawCpuUse() && observation.of().steady()) {
            all.add(logOf(cpuPercent) / CPU_NOISE);
        }
        double weight = Math.sqrt(Math.max(0.1, Math.min(2, observation.of().measureMs() / REFERENCE_MS)));
        return all.build().map(figure -> weight * figure).toArray();
    }

    private static double logOf(double value) {
        return Math.log(Math.max(1e-3, Math.min(1e5, value)));
    }
}
