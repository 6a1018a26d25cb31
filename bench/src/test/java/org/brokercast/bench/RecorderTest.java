package org.brokercast.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.brokercast.bench.Recordings.record;
import static org.brokercast.engine.Benches.profile;
import static org.brokercast.engine.Benches.rows;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.brokercast.bench.verify.Verification;
import org.brokercast.bench.verify.Verifier;
import org.brokercast.bench.verify.VerifyPlan;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.Settings;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.requirement.Reason;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.session.Answer;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Weights;
import org.brokercast.smc.stats.Rigour;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records the embedded broker through a proxy that injects known delays and faults. */
@Timeout(120)
class RecorderTest {
    private static final Profile QUICK = profile(20, Weights.DEFAULT, 3, 1, 10);
    private static final long DELAY_MS = 200;

    private static Bench broker;

    @TempDir
    Path folder;

    private Proxy proxy;

    @BeforeAll
    static void startBroker(@TempDir Path home) {
        broker = Benches.start("embedded", QUICK, home);
        record(broker, 10, 2, home.resolve("warm-up"));
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @BeforeEach
    void startProxy() throws IOException {
        proxy = new Proxy(broker.broker().endpoint());
    }

    @AfterEach
    void stopProxy() throws IOException {
        proxy.close();
    }

    @ParameterizedTest
    @CsvSource({"V5,0", "V5,1", "V5,2", "V311,0", "V311,1", "V311,2"})
    void everyOperationSucceedsAndNoSessionIsLeftOnTheBroker(Protocol protocol, int qos) {
        List<Row> rows = rows(recordThrough(packet -> 0, protocol, profile(20, Weights.DEFAULT, 3, qos, 10), 5, 15));

        assertThat(rows).allMatch(row -> row.outcome().success());
        assertThat(rows).extracting(Row::operation).containsAll(Operation.ALL);
        assertThat(rows).extracting(row -> row.place().phase()).contains(Phase.values());
        assertThat(rows).extracting(row -> row.place().globalId()).doesNotHaveDuplicates();
        assertThat(rows).anyMatch(row -> row.outcome().receivers() > 1);
        assertThat(proxy.clientIds())
                .hasSizeGreaterThan(5)
                .allSatisfy(id -> assertThat(resume(id, protocol)).isEqualTo(Answer.NEW_SESSION));
    }

    @Test
    void theLoggedLatencyIsTheDelayOfTheAnswer() {
        List<Row> rows = rows(recordThrough(packet -> DELAY_MS, Protocol.V5, QUICK, 5, 15));

        for (Operation operation : Operation.ALL) {
            double[] ms = rows.stream()
                    .filter(row -> row.operation() == operation)
                    .mapToDouble(row -> row.outcome().durationMs())
                    .sorted()
                    .toArray();
            double expected = operation == Operation.DISCONNECT ? 0 : DELAY_MS;
            assertThat(ms[0]).as("quickest %s", operation).isBetween(expected, expected + DELAY_MS / 4.0);
        }
    }

    @Test
    void aPublishWaitsForItsSlowestSubscriber() {
        Profile stayers = profile(10, new Weights(1, 1000, 1, 0, 0), 1, 1, 12);
        Proxy.Fault oneSlowSubscriber =
                packet -> packet.connection() == 0 && packet.type() == Proxy.PUBLISH ? DELAY_MS : 0;

        List<Row> rows = rows(recordThrough(oneSlowSubscriber, Protocol.V5, stayers, 3, 15));

        assertThat(rows)
                .filteredOn(row -> row.outcome().receivers() == 3 && row.place().session() == 0)
                .isNotEmpty()
                .allMatch(row -> row.outcome().durationMs() >= DELAY_MS);
        assertThat(rows)
                .anyMatch(row ->
                        row.operation() == Operation.SUBSCRIBE && row.outcome().durationMs() < DELAY_MS);
    }

    @Test
    void aSubscriberThatLeavesDoesNotHangAPublish() {
        Profile stayers = profile(40, new Weights(1, 1000, 1, 0, 0), 1, 0, 20);
        Proxy.Fault oneDeafSubscriber = packet ->
                packet.connection() == 0 && packet.type() == Proxy.PUBLISH && !packet.echo() ? Proxy.Fault.DROP : 0;

        List<Row> rows = rows(recordThrough(oneDeafSubscriber, Protocol.V5, stayers, 8, 15));

        assertThat(rows).allMatch(row -> row.outcome().success());
        assertThat(rows)
                .anyMatch(row -> row.outcome().receivers() < row.features().get(Feature.SUBSCRIBERS));
    }

    @Test
    void aLostMessageIsALoggedTimeOutThatFailsItsSession() {
        Recording recording = recordThrough(
                packet -> packet.type() == Proxy.PUBLISH ? Proxy.Fault.DROP : 0,
                Protocol.V5,
                profile(5, new Weights(1, 1000, 1, 0, 0), 1, 1, 4),
                1,
                1);

        assertThat(rows(recording))
                .filteredOn(row -> row.operation() == Operation.PUBLISH)
                .isNotEmpty()
                .allMatch(row -> row.outcome().message().equals("timed out: 1 subscribers lack the message"));
        assertThat(recording.observations().get(0).score().shareWithin(1e9)).isZero();
        assertThat(recording.manifest().warnings()).anyMatch(warning -> warning.contains("failed"));
    }

    @Test
    void aBrokerThatForgetsASessionGivesTheWrongAnswer() {
        Proxy.Fault amnesia = packet -> packet.type() == Proxy.CONNACK ? (packet.bytes()[2] = 0) : 0;

        assertThat(rows(recordThrough(amnesia, Protocol.V311, profile(5, Weights.EQUAL, 3, 1, 10), 5, 15)))
                .anyMatch(row ->
                        row.outcome().message().equals("expected RESUMED_SESSION but the answer was NEW_SESSION"));
    }

    @Test
    void aBrokerThatHangsEndsTheRecordingAndKeepsWhatWasMeasured() {
        AtomicInteger packets = new AtomicInteger();

        assertThatThrownBy(() -> recordThrough(
                        packet -> packets.incrementAndGet() > 50 ? Proxy.Fault.DROP : 0, Protocol.V5, QUICK, 5, 1))
                .isInstanceOf(MachineException.class)
                .hasMessageContainingAll("stopped serving", "timed out");
        assertThat(Recording.open(folder).manifest().complete()).isFalse();
        assertThat(rows(Recording.open(folder)))
                .anyMatch(row -> row.outcome().success())
                .anyMatch(row -> !row.outcome().success());
    }

    @Test
    void aThrottledReconnectIsRetriedWithinItsLatency() {
        AtomicInteger connacks = new AtomicInteger();
        Proxy.Fault throttleTheFirstReconnect = packet -> {
            if (packet.type() != Proxy.CONNACK || connacks.incrementAndGet() != 2) {
                return 0;
            }
            packet.bytes()[2] = 0;
            packet.bytes()[3] = (byte) 0x89;
            return DELAY_MS;
        };

        List<Row> rows = rows(recordThrough(throttleTheFirstReconnect, Protocol.V5, QUICK, 1, 15));

        assertThat(rows).allMatch(row -> row.outcome().success());
        assertThat(rows)
                .filteredOn(row -> row.outcome().message().equals("THROTTLED: retried 1 times"))
                .singleElement()
                .matches(row ->
                        row.operation() == Operation.CONNECT && row.outcome().durationMs() >= DELAY_MS);
    }

    @Test
    void bothDriversSeeTheSameDeliveriesForTheSameSessions() {
        Profile profile = profile(0, new Weights(1, 4, 8, 2, 1), 2, 1, 30);
        List<List<String>> histories = Stream.of(Driver.values())
                .map(driver -> {
                    try (Bench bench =
                            Benches.start(proxy.url(), Map.of(), Benches.settings(driver, profile), folder)) {
                        return rows(record(bench, 1, 0.1, folder.resolve(driver.toString()))).stream()
                                .filter(row -> row.place().session() == 0)
                                .map(row ->
                                        row.operation() + " " + row.outcome().success() + " "
                                                + row.outcome().receivers())
                                .toList();
                    }
                })
                .toList();

        assertThat(histories.get(1))
                .isEqualTo(histories.get(0))
                .contains("publish true 1", "publish true 0")
                .noneMatch(step -> step.contains("false"));
    }

    @Test
    void pahoDeliversBetweenClientsAndItsRecordingNamesItsSleeps() {
        try (Bench bench = Benches.start(
                proxy.url(), Map.of(), Benches.settings(Driver.PAHO, profile(50, Weights.DEFAULT, 1, 2, 20)), folder)) {
            Recording recording = record(bench, 5, 2, folder);

            assertThat(rows(recording))
                    .allMatch(row -> row.outcome().success())
                    .anyMatch(row -> row.outcome().receivers() > 1);
            assertThat(recording.manifest().warnings()).anyMatch(warning -> warning.contains("own sleeps"));
        }
    }

    @Test
    void aBrokerThatRefusesIsNotReady() {
        proxy.inject(packet -> (packet.bytes()[3] = (byte) 0x87) * 0L);

        assertThatThrownBy(() -> Benches.start(proxy.url(), QUICK, folder))
                .isInstanceOf(MachineException.class)
                .hasMessageContaining("not authorized");
    }

    @Test
    void theLiveTestTellsAMetRequirementFromAMissedOne() {

        try (Bench bench = Benches.start(proxy.url(), profile(5, Weights.DEFAULT, 3, 1, 2), folder)) {
            proxy.inject(packet -> DELAY_MS);

            assertThat(verify(bench, "session.p50<10s", Duration.ofMinutes(1), "a")
                            .verdict())
                    .isEqualTo(Verdict.HOLDS);
            assertThat(verify(bench, "session.p50<20ms", Duration.ofMinutes(1), "b")
                            .requirements())
                    .filteredOn(finding -> finding.verdict() != Verdict.HOLDS)
                    .singleElement()
                    .asString()
                    .contains("session.p50<20ms", "fails", "Sampled");
            assertThat(verify(bench, "session.p50<10s", Duration.ofMillis(1), "c")
                            .requirements()
                            .get(0)
                            .reason())
                    .isEqualTo(new Reason.Unfinished(false));
        }
    }

    @Test
    void theLiveTestFailsOnOneBrokenConnection() {
        try (Bench bench = Benches.start(proxy.url(), profile(5, Weights.DEFAULT, 3, 1, 2), folder)) {
            AtomicInteger publishes = new AtomicInteger();
            proxy.tamper(packet -> {
                if (packet.type() == Proxy.PUBLISH && publishes.incrementAndGet() == 20) {
                    // There is no QoS 3, so the broker closes the connection.
                    packet.bytes()[0] |= 0x06;
                }
                return 0;
            });

            assertThat(verify(bench, "p50<10s", Duration.ofMinutes(1), "a").requirements())
                    .map(finding -> finding.requirement().text() + " " + finding.verdict())
                    .containsExactly(
                            "p50<10s holds", "messages arrive as they were sent holds", "no connection is lost fails");
        }
    }

    private Verification verify(Bench bench, String rule, Duration budget, String name) {
        Profile profile = bench.settings().profile();
        List<VerifyPlan> plans =
                VerifyPlan.of(4, List.of(Requirement.parse(rule)), profile, new Rigour(0.3, 0.05, 0.05));
        return Verifier.verify(bench, plans, profile, budget, folder.resolve(name), soFar -> {});
    }

    private Recording recordThrough(
            Proxy.Fault fault, Protocol protocol, Profile profile, int clients, int deadlineSeconds) {
        Settings settings = Benches.settings(Cap.NONE, protocol, profile, Duration.ofSeconds(deadlineSeconds));
        try (Bench bench = Bench.open(Benches.spec(proxy.url()), settings, Preparation.WARM, folder, Progress.SILENT)) {
            proxy.inject(fault);
            return record(bench, clients, 2, folder);
        }
    }

    private static Answer resume(String clientId, Protocol protocol) {
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        try (Dialer dialer = new Dialer(broker.broker().endpoint(), protocol, Access.OPEN, Driver.NETTY)) {
            dialer.thread()
                    .execute(() -> dialer.channel(
                            0, Packets.connect(protocol, clientId, false, 0, 0), null, new MqttChannel.Listener() {
                                @Override
                                public void connack(MqttConnAckMessage connack) {
                                    answer.complete(
                                            connack.variableHeader().isSessionPresent()
                                                    ? Answer.RESUMED_SESSION
                                                    : Answer.NEW_SESSION);
                                }

                                @Override
                                public void message(MqttPublishMessage message) {}

                                @Override
                                public void ended(Failure failure) {
                                    answer.completeExceptionally(new AssertionError(failure));
                                }
                            }));
            return answer.join();
        }
    }
}
