package org.brokercast.smc.queue;

import java.time.Duration;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Score;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.sim.Simulator;
import org.jspecify.annotations.Nullable;

/**
 * Simulates a fleet as one stream of arrivals for each group, in place of its single clients. A run takes about as long
 * for a million clients as for a thousand. Immutable, and shared by all runs.
 */
public final class ArrivalStream {
    /** A queue that is longer than this never empties, and every operation waits about as long in it. */
    private static final double LONGEST_SIMULATED_WAIT_MS = 1000;

    private static final double WAIT_ACCURACY_MS = 1e-9;
    private static final int MOST_EVALUATIONS = 1000;
    private static final int SCORED_OPERATIONS = 4000;

    final QueueModel model;
    final FleetTraffic traffic;
    final Demands demands;

    private final Simulator simulator;
    private final double[] coresByGroup;

    /** The roster's clients send at their rates, while those of the peak's drops come back. */
    public ArrivalStream(Simulator simulator, QueueModel model, Roster roster, Peak peak) {
        this.simulator = simulator;
        this.model = model;
        this.traffic = new FleetTraffic(roster);
        this.demands = Demands.of(model, traffic).during(peak, traffic);
        this.coresByGroup = IntStream.range(0, traffic.groups().size())
                .mapToDouble(group -> (1 + model.get(Parameter.BURST_SHARE))
                        * Operation.ALL.stream()
                                .mapToDouble(operation -> demands.cores(traffic, group, operation, true))
                                .sum())
                .toArray();
    }

    /** One run, whose operations are added to latencies that several runs may share. */
    public Score run(Scope scope, double slowness, long seed, Latencies latencies) {
        simulator.budget().check();
        SplittableRandom random = new SplittableRandom(seed);
        double waitMs = standingWaitMs(slowness);
        StreamRun run =
                waitMs > LONGEST_SIMULATED_WAIT_MS ? null : new StreamRun(this, slowness, waitMs, random.split());
        Score score = new Score(traffic.roster(), scope, latencies);
        if (traffic.roster().profile().streamed()) {
            new StreamScorer(this, run, slowness, simulator.deadlineMs())
                    .score(scope, SCORED_OPERATIONS, random, score);
            if (traffic.groups().stream()
                    .noneMatch(group -> !group.sessions().isEmpty()
                            && scope.occursIn(group.group())
                            && scope.roundTrip() == null)) {
                return score;
            }
        }
        double sessionsPerSecond = traffic.sum(ArrivalStream::sessionsPerSecond);
        double meanLength =
                traffic.sum(group -> sessionsPerSecond(group) * group.group().length()) / sessionsPerSecond;
        double inScope = traffic.sum(group -> scope.occursIn(group.group()) ? sessionsPerSecond(group) : 0);
        for (int place = 0; place < coresByGroup.length; place++) {
            GroupTraffic group = traffic.groups().get(place);
            // Groups count in the proportions of their sessions, and those in the scope get enough however rare they
            // are.
            double share = sessionsPerSecond(group) / (scope.occursIn(group.group()) ? inScope : sessionsPerSecond);
            for (int left = (int) (share * Math.max(1, SCORED_OPERATIONS / meanLength) + random.nextDouble());
                    left > 0;
                    left--) {
                scoreSession(place, run, waitMs, random, score);
            }
        }
        return score;
    }

    private static double sessionsPerSecond(GroupTraffic group) {
        return group.sessions().isEmpty()
                ? 0
                : group.perSecond() * group.sessions().size() / group.steps().size();
    }

    /** Lays a session over the run, which it treats as a circle. Each step gets the latency that its kind had at that time. */
    private void scoreSession(int place, @Nullable StreamRun run, double waitMs, SplittableRandom random, Score score) {
        GroupTraffic traffic = this.traffic.groups().get(place);
        Group group = traffic.group();
        double atMs = random.nextDouble() * (run == null ? 0 : run.lengthMs);
        double slowestMs = 0;
        for (Step step : traffic.sessions()
                .get(random.nextInt(traffic.sessions().size()))
                .steps()) {
            atMs += step.thinkMs();
            double ms = run != null
                    ? run.latencyMs(place, step.operation(), atMs)
                    : step.operation() == Operation.DISCONNECT ? model.closeMs() : waitMs;
            boolean failed = ms > simulator.deadlineMs()
                    || (simulator.refusalShare() > 0 && random.nextDouble() < simulator.refusalShare());
            score.addOperation(group, step.operation(), failed ? Double.POSITIVE_INFINITY : ms);
            slowestMs = failed ? Double.POSITIVE_INFINITY : Math.max(slowestMs, ms);
            if (failed) {
                break;
            }
            atMs += group.rate() == null ? ms : 0;
        }
        score.addSession(group, slowestMs);
    }

    /**
     * The wait at which an overloaded broker holds back clients that think until it keeps up with them. It is 0 without
     * overload, and infinite where clients with a fixed rate overload the broker by themselves.
     */
    private double standingWaitMs(double slowness) {
        double free = usableCores() / slowness - demands.backgroundCores;
        if (coresAt(0) <= free) {
            return 0;
        }
        double longestMs = Math.min(2 * simulator.deadlineMs(), Units.toMs(Duration.ofDays(1)));
        return coresAt(longestMs) > free
                ? Double.POSITIVE_INFINITY
                : new BrentSolver(WAIT_ACCURACY_MS)
                        .solve(MOST_EVALUATIONS, waitMs -> coresAt(waitMs) - free, 0, longestMs);
    }

    /** What the quota and the broker's threads allow in the long run. */
    double usableCores() {
        double quotaCores =
                Objects.requireNonNullElse(model.quotaMs(), Double.POSITIVE_INFINITY) / model.refillEveryMs()
                        - model.get(Parameter.IDLE) / Cap.PERIOD_MS;
        return Math.min(quotaCores, 1 + model.get(Parameter.MORE_WORKERS));
    }

    /** What the broker does all the time, without the bursts. */
    double steadyCores() {
        return demands.backgroundCores
                + IntStream.range(0, coresByGroup.length)
                        .mapToDouble(place -> traffic.groups().get(place).flows() ? coresByGroup[place] : 0)
                        .sum();
    }

    private double coresAt(double waitMs) {
        return IntStream.range(0, coresByGroup.length)
                .mapToDouble(place ->
                        coresByGroup[place] * thinkingShare(traffic.groups().get(place), waitMs))
                .sum();
    }

    /** The share of a group's clients that are not held back by their last operation. */
    static double thinkingShare(GroupTraffic group, double waitMs) {
        return group.steps().isEmpty() || group.group().rate() != null ? 1 : group.gapMs() / (group.gapMs() + waitMs);
    }
}
