package org.brokercast.smc.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.brokercast.model.Budget;
import org.brokercast.model.Progress;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Score;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.sim.Simulator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class QueueFitTest {
    private static final Cap CAP = new Cap(5);
    private static final double DRIFT = 0.08;
    private static final QueueModel TRUTH = truth();
    private static final Simulator REAL = new Simulator(TRUTH, 15_000, 0, 10);

    /** Far from where a fit starts: publishing is dear, and subscribing cheap. */
    private static QueueModel truth() {
        Map<Parameter, Double> values = new EnumMap<>(Parameter.class);
        Parameter.ALL.forEach(parameter ->
                values.put(parameter, parameter.start * (parameter.unit == Parameter.Unit.PLAIN ? 1 : 0.1)));
        values.putAll(Map.of(
                Parameter.PUBLISH, 0.3, Parameter.SUBSCRIBE, 0.03, Parameter.TRANSIT, 1.0, Parameter.HANDSHAKE, 3.0));
        return new QueueModel(values, CAP.quotaMs(), 0.1, null, null, null, null);
    }

    @Test
    void aSaturatedBrokerUsesItsQuotaAndNoMore() {
        Simulator.Result result =
                REAL.run(new Simulator.Task(Schedule.timed(new Roster(Profile.DEFAULT, 400), 120_000), 1, 1));

        assertThat(result.cpuPercent()).isCloseTo(CAP.percent(), withinPercentage(1));
    }

    @Test
    void anEvenCapGivesTheSameShareAndSlowsAnOperationThatAQuotaLetsThrough() {
        Simulator even = REAL.with(TRUTH.under(Cap.parse("5@even")));
        BiFunction<Simulator, Integer, Simulator.Result> run = (simulator, clients) ->
                simulator.run(new Simulator.Task(Schedule.timed(new Roster(Profile.DEFAULT, clients), 120_000), 1, 1));

        assertThat(run.apply(even, 400).cpuPercent()).isCloseTo(CAP.percent(), withinPercentage(1));
        // A publish takes more than 0.3 ms of CPU time, and so at least three periods of 2 ms.
        assertThat(run.apply(even, 2).score().latencies().of(Operation.PUBLISH).percentileMs(50))
                .isGreaterThan(6);
        assertThat(run.apply(REAL, 2).score().latencies().of(Operation.PUBLISH).percentileMs(50))
                .isLessThan(4);
    }

    @Test
    void connectsPastTheListenBacklogTakeASecondLonger() {
        QueueModel small = new QueueModel(TRUTH.values(), TRUTH.quotaMs(), 0.1, null, null, null, 1);
        ToDoubleBiFunction<QueueModel, Integer> slowConnects = (model, clients) -> REAL.with(model)
                .run(new Simulator.Task(Schedule.timed(new Roster(Profile.DEFAULT, clients), 60_000), 1, 1))
                .score()
                .latencies()
                .of(Operation.CONNECT)
                .shareOver(1000);

        assertThat(slowConnects.applyAsDouble(TRUTH, 50)).isZero();
        assertThat(slowConnects.applyAsDouble(small, 50)).isGreaterThan(0.05);
        assertThat(slowConnects.applyAsDouble(small, 2)).isZero();
    }

    @Test
    void timersInLumpsStallABrokerThatTheSameIdleUseSpreadEvenlyDoesNot() {
        DoubleUnaryOperator stalled = timerMs -> {
            Map<Parameter, Double> values = new EnumMap<>(TRUTH.values());
            values.putAll(Map.of(Parameter.IDLE, 2.0, Parameter.TIMER, timerMs));
            return REAL.with(QueueModel.of(values, CAP.quotaMs(), 0.1, null))
                    .run(new Simulator.Task(Schedule.timed(new Roster(Profile.DEFAULT, 2), 600_000), 1, 1))
                    .score()
                    .latencies()
                    .answered()
                    .shareOver(50);
        };

        assertThat(stalled.applyAsDouble(100)).isLessThan(0.01);
        assertThat(stalled.applyAsDouble(1000)).isGreaterThan(0.1);
    }

    @Test
    void aCpuTimeOf0FromAnOlderRecordingOnMacOsIsNotFitted() {
        Case spec = new Case(0, Role.TRAIN, 20, Profile.DEFAULT, 30_000, null);
        Score score = REAL.run(new Simulator.Task(spec.schedule(), 1, 1)).score();
        Function<Double, double[]> residuals =
                cpu -> new Target(new Observation(spec, new Case.Result(0, 0, cpu, null, null, null), score), CAP)
                        .residuals(REAL, 1, 2);

        assertThat(residuals.apply(0.0)).isEqualTo(residuals.apply(null)).isNotEqualTo(residuals.apply(4.0));
    }

    @Test
    void recoversKnownParametersFromASimulatedRecording() {
        QueueFit fit = fit(true);

        assertThat(fit.model().get(Parameter.TRANSIT)).isCloseTo(1.0, withinPercentage(20));
        for (Parameter demand : List.of(Parameter.PUBLISH, Parameter.CONNECT)) {
            assertThat(fit.model().get(demand)).as("%s", demand).isCloseTo(TRUTH.get(demand), withinPercentage(30));
        }
        assertThat(fit.model().get(Parameter.SUBSCRIBE)).isLessThan(fit.model().get(Parameter.PUBLISH) / 3);
        assertThat(fit.drift().spread()).isCloseTo(DRIFT, withinPercentage(40));
        assertForecastsLikeTheTruth(fit.model());
    }

    @Test
    @Tag("slow")
    void findsTheQuotaOfABrokerWhoseCpuItCannotSee() {
        QueueModel model = fit(false).model();

        assertThat(model.quotaMs()).isNotNull();
        assertForecastsLikeTheTruth(model);
    }

    private static void assertForecastsLikeTheTruth(QueueModel model) {
        double error = IntStream.of(16, 20, 25, 30)
                .mapToDouble(clients -> Math.abs(share(REAL.with(model), clients) - share(REAL, clients)))
                .average()
                .orElseThrow();
        assertThat(error).isLessThan(0.06);
        assertThat(share(REAL, 25)).isBetween(0.1, 0.9);
    }

    private static double share(Simulator simulator, int clients) {
        return simulator
                .run(new Simulator.Task(Schedule.counted(new Roster(Profile.DEFAULT, clients), 20_000), 1, 3))
                .score()
                .shareWithin(20);
    }

    private static QueueFit fit(boolean launched) {
        SplittableRandom random = new SplittableRandom(1);
        List<Observation> cases = new ArrayList<>();
        for (int id = 0; id < 16; id++) {
            double publishes = Math.pow(3, id % 3 - 1);
            double disconnects = id % 4 == 0 ? 9 : 1;
            Profile profile = Profile.DEFAULT.mixed(weights -> weights.times(1, publishes, 1, disconnects));
            Case spec = new Case(id, Role.TRAIN, random.nextInt(12, 45), profile, 30_000, null);
            Simulator.Result run =
                    REAL.run(new Simulator.Task(spec.schedule(), Math.exp(id % 2 == 0 ? DRIFT : -DRIFT), id));
            cases.add(new Observation(
                    spec, new Case.Result(0, 0, launched ? run.cpuPercent() : null, null, null, null), run.score()));
        }
        BrokerInfo broker = new BrokerInfo(
                "simulated",
                "1",
                launched,
                Map.of(),
                launched ? CAP : Cap.NONE,
                "none",
                BrokerInfo.LOOPBACK,
                null,
                null,
                Map.of(),
                null,
                null,
                null);
        Budget budget = Budget.of(Duration.ofHours(1));
        QueueFit fit = new QueueFit(REAL, broker, cases, 1, budget, Progress.SILENT);
        fit.refine(cases, budget);
        return fit;
    }
}
