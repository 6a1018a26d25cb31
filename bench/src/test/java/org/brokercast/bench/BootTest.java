package org.brokercast.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.Readiness;
import org.brokercast.engine.Settings;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Weights;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a broker that we started does before it is ready, and what we learn of it. */
@Timeout(120)
class BootTest {
    private static final Profile QUICK = Benches.profile(10, Weights.DEFAULT, 3, 1, 10);
    private static final Settings SETTINGS = Benches.settings(Cap.NONE, Protocol.V5, QUICK, Duration.ofSeconds(15));

    @TempDir
    Path folder;

    @BeforeEach
    void needsMosquitto() {
        Needs.program("mosquitto");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ignores a subscribe", "refuses a connect"})
    void aBootingBrokerIsTriedAgain(String fault) throws IOException {
        AtomicInteger left = new AtomicInteger(2);
        try (Bench real = Benches.start("mosquitto", QUICK, folder);
                Proxy proxy = new Proxy(real.broker().endpoint());
                Dialer dialer = new Dialer(Endpoint.parse(proxy.url()), Protocol.V5, Access.OPEN, Driver.NETTY)) {
            if (fault.startsWith("ignores")) {
                proxy.tamper(packet ->
                        packet.type() == Proxy.SUBSCRIBE && left.getAndDecrement() > 0 ? Proxy.Fault.DROP : 0);
            } else {
                proxy.replace(packet -> packet.type() == Proxy.CONNACK && left.getAndDecrement() > 0
                        ? new byte[] {0x20, 3, 0, (byte) 0x87, 0}
                        : packet.bytes());
            }

            Readiness.await(real.broker(), () -> true, dialer, SETTINGS, Progress.SILENT);

            assertThat(left.get()).as("faults that were not yet met").isNegative();
        }
    }

    @Test
    void aBrokerThatAnswersIsNotReadyUntilItSaysSo() throws IOException {
        AtomicInteger asked = new AtomicInteger();
        try (Bench real = Benches.start("mosquitto", QUICK, folder);
                Dialer dialer = new Dialer(real.broker().endpoint(), Protocol.V5, Access.OPEN, Driver.NETTY)) {
            Readiness.await(real.broker(), () -> asked.incrementAndGet() >= 3, dialer, SETTINGS, Progress.SILENT);
        }

        assertThat(asked.get()).isGreaterThanOrEqualTo(3);
        assertThat(Stream.of("emqx", "docker:emqx")
                        .map(name -> Benches.spec(name).readyText()))
                .allMatch(text -> !text.isEmpty() && "EMQX 5.8.8 is running now!".contains(text));
    }

    @Test
    void aSilentBrokerIsAskedForItsVersionUnlessItsEntryStatesOne() throws IOException {
        String entry = entry("[mosquitto, -c, '{config}']");
        try (Bench asked = Benches.start(entry, Map.of(), SETTINGS, folder.resolve("asked"));
                Bench told = Benches.start(entry, Map.of("version", "7.1-rc2"), SETTINGS, folder.resolve("told"))) {
            assertThat(folder.resolve("asked/broker.log")).isEmptyFile();
            assertThat(asked.broker().info().version()).matches("2\\.\\d+\\.\\d+");
            assertThat(told.broker().info().version()).isEqualTo("7.1-rc2");
        }
    }

    @Test
    @Tag("slow")
    void aBrokerThatSpinsWhileIdleIsToldAsSuch() throws IOException {
        Needs.caps();
        String entry = entry("[sh, -c, 'yes >/dev/null & PATH=$PATH:/usr/sbin exec mosquitto -c $0', '{config}']");
        Settings capped = new Settings(
                new Cap(5), Protocol.V5, Driver.NETTY, Access.OPEN, QUICK, Defaults.DEADLINE, Duration.ofSeconds(1), 1);
        try (Bench bench = Bench.open(Benches.spec(entry), capped, Preparation.WARM, folder, Progress.SILENT)) {
            Recording recording =
                    Recorder.record(bench, Plan.explore(Duration.ofSeconds(1)), folder.resolve("recording"));

            assertThat(recording.setup().broker().idleShare())
                    .get(InstanceOfAssertFactories.DOUBLE)
                    .isGreaterThan(1);
            assertThat(recording.manifest().warnings())
                    .anyMatch(warning -> warning.startsWith("The cap is small for this broker"))
                    .anyMatch(warning -> warning.contains("too thin to learn from"));
        }
    }

    private String entry(String command) throws IOException {
        Files.writeString(folder.resolve("own.conf"), "listener {port} {bind}\nallow_anonymous true\nlog_dest none\n");
        return Files.writeString(
                        folder.resolve("own.yaml"), "command: " + command + "\nconfig: own.conf\nleastWarmup: 0s\n")
                .toString();
    }
}
