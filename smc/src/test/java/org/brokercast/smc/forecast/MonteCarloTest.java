package org.brokercast.smc.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.Budget;
import org.brokercast.model.Progress;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.model.workload.Weights;
import org.brokercast.smc.sim.CostModel;
import org.brokercast.smc.sim.Simulator;
import org.brokercast.smc.stats.Interval;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MonteCarloTest {
    private static final double MEAN_MS = 10;
    private static final CostModel EXPONENTIAL = context -> (ticket, client, operation, features, nowMs) ->
            context.answers().at(ticket, nowMs + MEAN_MS * context.random().nextExponential());

    @ParameterizedTest
    @ValueSource(ints = {1, 10, 25})
    void withIndependentLatenciesASessionHasTheProbabilityOfOneToThePowerOfItsLength(int length) {
        Profile profile = new Profile(new Think(0, 100), Weights.DEFAULT, 100, new Payload(12, 12), 1, length);
        List<Double> thresholds = List.of(10.0, 25.0, 50.0);
        MonteCarlo runs =
                new MonteCarlo(new Simulator(EXPONENTIAL, 15_000, 0, 10), 20, profile, Scope.SESSIONS, thresholds);

        double[] estimates = runs.estimate(1060, 20, 0, 0, 1, Progress.SILENT, Budget.unlimited());

        for (int t = 0; t < estimates.length; t++) {
            assertThat(estimates[t])
                    .isCloseTo(Math.pow(1 - Math.exp(-thresholds.get(t) / MEAN_MS), length), within(0.012));
        }
        assertThat(runs.latencies().answered().percentileMs(95))
                .isCloseTo(-MEAN_MS * Math.log(0.05), withinPercentage(4));
    }

    @Test
    void timeOutsAndRefusalsCountAsOverAnyThreshold() {
        assertThat(estimate(new Simulator(EXPONENTIAL, 30, 0, 10), 1000, 1))
                .isCloseTo(Math.pow(1 - Math.exp(-3), 10), within(0.02));
        assertThat(estimate(new Simulator(EXPONENTIAL, 15_000, 0.1, 10), 1000, 1))
                .isCloseTo(Math.pow(0.9, 10), within(0.02));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.05, 0.5, 0.95, 1})
    void theIntervalCoversWhenAllClientsStallTogether(double p) {
        CostModel allOrNothing = context -> {
            double latencyMs = context.random().nextDouble() < p ? 1 : 5000;
            return (ticket, client, operation, features, nowMs) ->
                    context.answers().at(ticket, nowMs + latencyMs);
        };
        Simulator simulator = new Simulator(allOrNothing, 15_000, 0, 10);

        long covered = IntStream.range(0, 60)
                .filter(seed ->
                        Interval.ofMean(estimate(simulator, 40, seed), 40, 0.05).contains(p))
                .count();

        assertThat(covered).isGreaterThanOrEqualTo(57);
    }

    @Test
    void theSameSeedGivesTheSameEstimateOnAnyNumberOfThreads() {
        Simulator simulator = new Simulator(EXPONENTIAL, 30, 0, 10);
        List<Double> estimates = Stream.of(1, 4)
                .map(threads -> new ForkJoinPool(threads)
                        .submit(() -> estimate(simulator, 200, 7))
                        .join())
                .toList();

        assertThat(estimates.get(0)).isEqualTo(estimates.get(1)).isNotEqualTo(estimate(simulator, 200, 8));
    }

    private static double estimate(Simulator simulator, int runs, long seed) {
        return new MonteCarlo(simulator, 10, Profile.DEFAULT, Scope.SESSIONS, List.of(1000.0))
                .estimate(runs, 10, 0, 0, seed, Progress.SILENT, Budget.unlimited())[0];
    }

    @Test
    void anOperationOfOneGroupHasTheProbabilityOfOneLatency() {
        MonteCarlo runs = new MonteCarlo(
                new Simulator(EXPONENTIAL, 15_000, 0, 10),
                50,
                Profile.named("telemetry", Path.of("")),
                new Scope("devices", Operation.PUBLISH),
                List.of(MEAN_MS));

        assertThat(runs.estimate(300, 50, 0, 0, 1, Progress.SILENT, Budget.unlimited())[0])
                .isCloseTo(1 - Math.exp(-1), within(0.015));
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 1"})
    void atAFixedRateTheWaitForTheWindowCountsAsLatency(int inFlight, double inTime) {
        CostModel slowerThanThePeriod = context -> (ticket, client, operation, features, nowMs) ->
                context.answers().at(ticket, nowMs + 1500);
        MonteCarlo runs = new MonteCarlo(
                new Simulator(slowerThanThePeriod, 15_000, 0, 10),
                10,
                Profile.named("telemetry", Path.of("")).withInFlight(inFlight),
                Scope.SESSIONS,
                List.of(1600.0, 60_000.0));

        assertThat(runs.estimate(20, 20, 0, 0, 1, Progress.SILENT, Budget.unlimited()))
                .containsExactly(new double[] {inTime, 1}, within(0.1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"thesis", "fan-out", "reconnect-storm", "telemetry"})
    void everyBuiltInProfileCanBeSimulated(String name) {
        CostModel constant = context -> (ticket, client, operation, features, nowMs) ->
                context.answers().at(ticket, nowMs + 2);
        MonteCarlo runs = new MonteCarlo(
                new Simulator(constant, 15_000, 0, 10),
                20,
                Profile.named(name, Path.of("")),
                Scope.SESSIONS,
                List.of(1.0, 3.0));

        assertThat(runs.estimate(10, 20, 0, 0, 1, Progress.SILENT, Budget.unlimited()))
                .containsExactly(0, 1);
    }
}
