package org.brokercast.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.Settings;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Traffic;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Weights;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records profiles with groups on the embedded broker, through a proxy that injects known faults. */
@Timeout(120)
class WorkloadTest {
    private static final String FLEET = """
      groups:
        - {name: devices, stay: true, rate: 10/s, topic: "d/{client}/t", length: 2}
        - {name: all, count: 1, listen: true, filters: ["d/+/t"]}
        - {name: one, count: 1, listen: true, filters: ["d/0/#"]}
      """;

    private static final int PUBACK = 4;

    private static Bench broker;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBroker(@TempDir Path home) {
        broker = Benches.start("embedded", Benches.profile(20, Weights.DEFAULT, 3, 1, 10), home);
        Recordings.record(broker, 10, 1, home.resolve("warm-up"));
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"fan-out", "reconnect-storm", "telemetry"})
    void aBuiltInProfileRunsAndLosesNothing(String name) throws IOException {
        Recording recording = record(Profile.named(name, folder).slower(0.1), packet -> 0, 15);

        assertThat(Benches.rows(recording)).allMatch(row -> row.outcome().success());
        assertThat(messages(recording).delivered())
                .isPositive()
                .isEqualTo(messages(recording).due() - messages(recording).left());
        assertThat(messages(recording).duplicated()).isZero();
    }

    @Test
    void aMessageIsDueToEveryListenerWhoseFilterMatches() throws IOException {
        Recording recording = record(fleet(), packet -> 0, 15);
        List<Row> publishes = publishes(recording);

        assertThat(publishes)
                .isNotEmpty()
                .allMatch(row -> row.outcome().receivers() == (row.place().client() == 0 ? 2 : 1));
        assertThat(messages(recording).delivered())
                .isEqualTo(publishes.stream()
                        .mapToLong(row -> row.outcome().receivers())
                        .sum());
        assertThat(rate(recording).askedPerSecond()).isEqualTo(40);
    }

    @Test
    void atAFixedRateLatencyCountsFromTheIntendedTime() throws IOException {
        Recording recording = record(fleet().withInFlight(1), packet -> packet.type() == Proxy.PUBLISH ? 250 : 0, 15);

        // Each publish takes two and a half periods, so every later one is sent later still.
        assertThat(publishes(recording))
                .anyMatch(
                        row -> row.outcome().durationMs() > 500 && row.outcome().delayMs() > 250);
        assertThat(rate(recording).sentPerSecond())
                .isLessThan(0.6 * rate(recording).askedPerSecond());
        assertThat(recording.manifest().warnings()).anyMatch(warning -> warning.contains("fell behind"));
    }

    @Test
    void withinItsWindowAClientKeepsItsRate() throws IOException {
        Recording recording = record(fleet(), packet -> packet.type() == PUBACK ? 150 : 0, 15);

        assertThat(publishes(recording))
                .allMatch(row -> row.outcome().durationMs() >= 150)
                .anyMatch(row -> row.features().get(Feature.ACTIVE_REQUESTS) > 4);
        assertThat(rate(recording).sentPerSecond()).isCloseTo(40, withinPercentage(15));
    }

    @Test
    void aCaseEndsAlthoughASlowConsumerKeepsPublishing() throws IOException {
        Profile profile = Profile.read(
                Files.writeString(
                        folder.resolve("slow.yaml"),
                        "{stay: true, rate: 10/s, length: 2, topic: 'd/{client}', filters: ['d/+'], connection: {readRate: 200/s}}"));

        assertThat(messages(record(profile, packet -> 0, 15)).delivered()).isPositive();
    }

    @Test
    void nothingCountsUntilTheWholeFleetIsConnected() throws IOException {
        Recording recording =
                record(fleet(), packet -> packet.type() == Proxy.CONNACK && packet.connection() < 3 ? 3000 : 0, 15);

        assertThat(publishes(recording).stream()
                        .map(row -> row.place().client())
                        .distinct())
                .hasSize(4);
        assertThat(publishes(recording)).allMatch(row -> row.outcome().receivers() > 0);
    }

    @Test
    void aDroppedMessageIsLost() throws IOException {
        Recording recording = record(fleet(), packet -> packet.type() == Proxy.PUBLISH ? Proxy.Fault.DROP : 0, 1);

        assertThat(messages(recording).lost())
                .isPositive()
                .isEqualTo(messages(recording).due());
    }

    @Test
    void aMessageThatComesAfterTheDeadlineIsLate() throws IOException {
        Recording recording = record(fleet(), packet -> packet.type() == Proxy.PUBLISH ? 1100 : 0, 1, 5);

        assertThat(messages(recording).late()).isPositive();
        assertThat(messages(recording).delivered()).isZero();
    }

    @Test
    void aSecondCopyIsADuplicate() throws IOException {
        Recording recording =
                record(fleet().atMostQos(0), packet -> packet.type() == Proxy.PUBLISH ? Proxy.Fault.TWICE : 0, 15);

        assertThat(messages(recording).duplicated())
                .isPositive()
                .isCloseTo(messages(recording).delivered(), withinPercentage(30));
    }

    private Profile fleet() throws IOException {
        return Profile.read(Files.writeString(folder.resolve("fleet.yaml"), FLEET));
    }

    private Recording record(Profile profile, Proxy.Fault fault, int deadlineSeconds) throws IOException {
        return record(profile, fault, deadlineSeconds, 2);
    }

    private Recording record(Profile profile, Proxy.Fault fault, int deadlineSeconds, int seconds) throws IOException {
        Settings settings = Benches.settings(Cap.NONE, Protocol.V5, profile, Duration.ofSeconds(deadlineSeconds));
        try (Proxy proxy = new Proxy(broker.broker().endpoint());
                Bench bench =
                        Bench.open(Benches.spec(proxy.url()), settings, Preparation.WARM, folder, Progress.SILENT)) {
            proxy.inject(fault);
            return Recordings.record(bench, 6, seconds, folder.resolve("recording"));
        }
    }

    private static List<Row> publishes(Recording recording) {
        return Benches.rows(recording).stream()
                .filter(row ->
                        row.operation() == Operation.PUBLISH && row.place().phase() == Phase.MEASURE)
                .toList();
    }

    private static Messages messages(Recording recording) {
        return recording.observations().get(0).result().messages();
    }

    private static Traffic.Achieved rate(Recording recording) {
        return recording.observations().get(0).result().traffic().rates().get(0);
    }
}
