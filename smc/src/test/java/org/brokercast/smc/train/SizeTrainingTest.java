package org.brokercast.smc.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.document.Documents;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CpuSeries;
import org.brokercast.model.recording.CpuSeries.Purpose;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.SizeQuestion;
import org.brokercast.model.recording.SizeRecording;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.LoadStage;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Sizer;
import org.brokercast.smc.forecast.Sizing;
import org.brokercast.smc.queue.Cost;
import org.brokercast.smc.queue.CpuUse;
import org.brokercast.smc.queue.QueueModel;
import org.brokercast.smc.queue.Work;
import org.brokercast.smc.stats.Precision;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The recordings are made up from known costs, which the model must find again. */
class SizeTrainingTest {
    private static final Requirement.Percentile P99 = (Requirement.Percentile) Requirement.parse("p99<50ms");
    private static final Profile FLEET = Profile.named("telemetry", Path.of("")).steady();
    private static final Profile PAIRS = Profile.named("open-point-to-point", Path.of(""));
    private static final Profile FAN_OUT = Profile.named("fan-out", Path.of(""));
    private static final Map<Cost, Double> TRUE_MS = Map.of(
            Cost.PUBLISH,
            0.02,
            Cost.PUBLISH_ACK,
            0.01,
            Cost.PUBLISH_RELEASE,
            0.025,
            Cost.DELIVERY,
            0.012,
            Cost.DELIVERY_ACK,
            0.009,
            Cost.DELIVERY_RELEASE,
            0.02,
            Cost.BYTE_IN,
            2e-6,
            Cost.BYTE_OUT,
            1e-6);
    private static final Setup SETUP = StoredModel.read(Path.of("src/test/resources/queue-v1.json"))
            .origin()
            .setup();
    private static final MemoryCosts MEMORY = new MemoryCosts(1e7, 1000, 300, 200, null, null, null);

    private static Profile sized(Profile profile, int bytes) {
        return profile.withPayload(new Payload(bytes, bytes));
    }

    private static double trueCores(Profile profile, int clients) {
        return Work.perSecond(new FleetTraffic(Roster.ofLoad(profile, clients)), false)
                        .ms(cost -> TRUE_MS.getOrDefault(cost, 0.0))
                / 1000;
    }

    /** One reading in five falls into a slow spell. */
    private static CpuSeries series(Purpose purpose, Profile profile, int clients, int held, double factor) {
        FleetTraffic traffic = new FleetTraffic(Roster.ofLoad(profile, clients));
        List<CpuSeries.Reading> readings = DoubleStream.of(1, 1.01, 1.5, 0.99, 1)
                .mapToObj(noise -> new CpuSeries.Reading(
                        1,
                        1000 * noise * factor * trueCores(profile, clients),
                        Map.of(Operation.PUBLISH, Math.round(traffic.publishesPerSecond())),
                        Math.round(traffic.deliveriesPerSecond()),
                        held,
                        null))
                .toList();
        return new CpuSeries(
                purpose,
                profile.equals(FLEET),
                profile,
                clients,
                false,
                SETUP.broker().cap(),
                32,
                readings);
    }

    static Forecaster learned(double besideConnections, double busiestThreadShare) {
        return learned(besideConnections, busiestThreadShare, 2);
    }

    private static Forecaster learned(double besideConnections, double busiestThreadShare, int mostQos) {
        List<CpuSeries> all = new ArrayList<>(List.of(
                series(Purpose.MAIN, FLEET, 1000, 0, 1),
                series(Purpose.SMALL, FLEET, 60, 0, 1),
                series(Purpose.BESIDE_CONNECTIONS, FLEET, 60, 5000, besideConnections)));
        for (Profile shape : List.of(PAIRS, FAN_OUT)) {
            IntStream.of(0, 1, 2).forEach(qos -> all.add(series(Purpose.VARIANT, shape.withQos(qos), 64, 0, 1)));
            all.add(series(Purpose.VARIANT, sized(shape, 16_000), 64, 0, 1));
        }
        return Forecaster.of(SizeTraining.train(
                SizeRecording.of(SETUP, question(1000), all, busiestThreadShare, MEMORY, mostQos), "made up"));
    }

    private static SizeQuestion question(int clients) {
        return new SizeQuestion(clients, 50, 0.99, new Scope(null, Operation.PUBLISH), List.of());
    }

    private static double learnedCores(Forecaster forecaster, Profile profile, int clients) {
        QueueModel model = Documents.fromTree(forecaster.stored().parameters(), QueueModel.class, "The model");
        Map<Cost.Use, Double> cores = CpuUse.of(model, new FleetTraffic(Roster.ofLoad(profile, clients)))
                .cores();
        return cores.get(Cost.Use.PUBLISHES) + cores.get(Cost.Use.DELIVERIES) + cores.get(Cost.Use.BYTES);
    }

    @ParameterizedTest
    @CsvSource({"160,1", "6000,1", "160,0", "6000,2"})
    void itFindsTheCostOfAPayloadAndAQosThatTheFleetNeverHad(int bytes, int qos) {
        Profile other = sized(FLEET, bytes).withQos(qos);

        assertThat(learnedCores(learned(1, 1), other, 1000)).isCloseTo(trueCores(other, 1000), withinPercentage(7));
    }

    @Test
    void aGrowthWithTheConnectionsCountsOnlyWhereItIsClear() {
        assertThat(learned(1.5, 1).fleetCosts().orElseThrow().growth().perConnection())
                .isCloseTo(0.5 / 5000, withinPercentage(5));
        assertThat(learned(1.03, 1).fleetCosts().orElseThrow().growth().perConnection())
                .isZero();
    }

    @Test
    void aCoreCarriesSomewhatFewerClientsThanFillItAndMoreClientsNeedMoreCores() {
        Sizer sizer = new Sizer(learned(1, 1), FLEET, 100_000, P99, 1);
        Sizing sizing = sizer.size(Defaults.OUTAGE, Progress.SILENT);

        assertThat(trueCores(FLEET, (int) sizing.clientsPerCore().value())).isBetween(0.75, 1.0);
        assertThat(sizing.cores().value())
                .isBetween(trueCores(FLEET, 100_000), 1.5 * trueCores(FLEET, 100_000))
                .isStrictlyBetween(sizing.cores().low(), sizing.cores().high());
        assertThat(List.of(
                        sizing.singleThreaded(),
                        sizing.cores().extrapolated(),
                        sizing.memoryBytes().extrapolated()))
                .containsOnly(true);
        assertThat(sizing.memoryBytes().value())
                .isCloseTo(1e7 + 1000 * 100_000 + 10_000 * (200 + 160 / 2), withinPercentage(0.1));
        assertThat(sizer.cores(1000).orElseThrow()).satisfies(few -> {
            assertThat(few.value()).isBetween(trueCores(FLEET, 1000), 1.5 * trueCores(FLEET, 1000));
            assertThat(few.extrapolated()).isFalse();
        });
    }

    @ParameterizedTest
    @CsvSource({"1,0", "0.5,1"})
    void moreCoresHelpOnlyABrokerThatWasSeenToUseSeveralThreads(double busiestThreadShare, double probability) {
        Forecaster fourCores = learned(1, busiestThreadShare).under(new Cap(400));

        assertThat(fourCores
                        .forecast(30_000, FLEET, List.of(100.0), new Precision(0.3, 0.1), 1, Progress.SILENT)
                        .forecasts()
                        .get(0)
                        .probability())
                .isCloseTo(probability, within(0.02));
    }

    @Test
    void theCoresThatAreNamedCarryTheFleetAndAStricterRuleNeedsMore() {
        Forecaster forecaster = learned(1, 1);
        Sizer sizer = new Sizer(forecaster, FLEET, 1000, P99, 1);
        double cores = sizer.cores(1000).orElseThrow().value();

        assertThat(sizer.clientsUnder(new Cap(100 * cores)).value()).isBetween(980.0, 1150.0);
        assertThat(new Sizer(forecaster, FLEET, 1000, (Requirement.Percentile) Requirement.parse("p99<5ms"), 1)
                        .cores(1000)
                        .orElseThrow()
                        .value())
                .isGreaterThan(cores);
    }

    private static LoadStage stage(String json) {
        return Documents.fromJson(json.replace('\'', '"'), LoadStage.class, json);
    }

    private static Profile staged(String first) {
        return FLEET.withStages(List.of(stage(first), stage("{'hold': '9s'}")));
    }

    private static Profile spiking(double level) {
        return staged("{'spike': '1s', 'to': '" + Math.round(100 * level) + "%'}");
    }

    private static Profile dropping(double share) {
        return staged("{'drop': '" + Math.round(100 * share) + "%', 'group': 'devices'}");
    }

    private static double probability(Forecaster forecaster, Profile profile) {
        return forecaster
                .forecast(1000, profile, List.of(100.0), new Precision(0.3, 0.1), 1, Progress.SILENT)
                .forecasts()
                .get(0)
                .probability();
    }

    @Test
    void aSpikeNeedsTheCoresOfItsRates() {
        Sizing sizing = new Sizer(learned(1, 1), spiking(5), 1000, P99, 1).size(Defaults.OUTAGE, Progress.SILENT);

        assertThat(sizing.cores().value()).isBetween(5 * trueCores(FLEET, 1000), 1.5 * 5 * trueCores(FLEET, 1000));
        assertThat(5 * trueCores(FLEET, (int) sizing.clientsPerCore().value())).isBetween(0.75, 1.0);
    }

    @Test
    void aDropNeedsTheCoresToLetItsClientsBackInWithinHalfASecond() {
        Forecaster forecaster = learned(1, 1);
        double connectMs = forecaster.fleetCosts().orElseThrow().costsMs().get(Cost.CONNECT);
        Sizing sizing = new Sizer(forecaster, dropping(0.5), 1000, P99, 1).size(Defaults.OUTAGE, Progress.SILENT);

        assertThat(sizing.dropCores()).isCloseTo(499 * connectMs / 500, withinPercentage(1));
        assertThat(sizing.cores().value() - sizing.dropCores())
                .isBetween(trueCores(FLEET, 1000), 2 * trueCores(FLEET, 1000));
    }

    @Test
    void aForecastFollowsTheStagesUnlessThePeakIsAsked() {
        Forecaster capped = learned(1, 1).under(new Cap(15));

        assertThat(probability(capped.atPeak(), FLEET)).isGreaterThan(0.95);
        for (Profile profile : List.of(spiking(5), dropping(1))) {
            assertThat(probability(capped, profile)).isBetween(0.2, 0.95);
            assertThat(probability(capped.atPeak(), profile)).isLessThan(0.05);
        }
    }

    @Test
    void aQosThatTheBrokerDoesNotAllowGetsNoSize() {
        assertThatThrownBy(() -> new Sizer(learned(1, 1, 1), FLEET.withQos(2), 1000, P99, 1))
                .hasMessageContaining("at most QoS 1");
    }
}
