package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.brokercast.app.console.ExitCode;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Profile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The guard goes by a host's spelling. So this test's own socket on loopback, spelled as IPv6, stands for another host. */
@Timeout(60)
class TakeOverTest {
    private static final String ELSEWHERE = "[::ffff:127.0.0.1]";
    private static final String IDS = "identity: {clientId: 'meter-{client}'}";

    @TempDir
    Path folder;

    private ServerSocketChannel socket;

    @BeforeEach
    void listen() throws IOException {
        socket = ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0));
        socket.configureBlocking(false);
    }

    @AfterEach
    void close() throws IOException {
        socket.close();
    }

    private String url(String host) {
        return "mqtt://" + host + ":" + socket.socket().getLocalPort();
    }

    private Path profile(String keys) throws IOException {
        return Files.writeString(
                folder.resolve("profile.yaml"), "{stay: true, rate: 1/s, topic: 'm/{client}', " + keys + "}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "load --clients 2",
                "load --clients 2 --workers 2",
                "record --clients 2",
                "verify --clients 2 --within 1s --probability 0.9",
                "validate"
            })
    void everyCommandIsRefusedBeforeItConnects(String command) throws IOException {
        Invocation.of(
                        command + " --broker " + url(ELSEWHERE) + " --deadline 200ms --profile {} --out {}",
                        profile(IDS),
                        folder.resolve("out"))
                .assertRefused(ExitCode.BAD_INPUT, "--take-over");

        assertThat(socket.accept()).isNull();
    }

    @Test
    void soIsACampaign() throws IOException {
        Invocation run = Invocation.of(
                "run --broker " + url(ELSEWHERE) + " --deadline 200ms --profile {} --out {}",
                profile(IDS),
                folder.resolve("out"));

        assertThat(run.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(run.err()).contains("--take-over");
        assertThat(socket.accept()).isNull();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                ELSEWHERE + "|exactTopics: true, message: {retain: true}||true",
                ELSEWHERE + "|exactTopics: true, connection: {will: {topic: w, retain: true}}||true",
                ELSEWHERE + "|exactTopics: true, connection: {will: {topic: w}}||false",
                ELSEWHERE + "|message: {retain: true}||false",
                ELSEWHERE + "|" + IDS + "|--take-over|false",
                "127.0.0.1|" + IDS + "||false"
            })
    void onlyWhatCanHarmAnotherHostsDevicesIsRefused(String host, String keys, String flag, boolean refused)
            throws IOException {
        Invocation.of(
                        "load --clients 2 --deadline 200ms --profile {} --broker " + url(host)
                                + (flag == null ? "" : " " + flag),
                        profile(keys))
                .assertRefused(refused ? ExitCode.BAD_INPUT : ExitCode.MACHINE, refused ? "--take-over" : "no CONNACK");
    }

    @Test
    void theBenchItselfRefusesUnlessTheEntrySaysSo() throws IOException {
        Settings settings = new Settings(
                Cap.NONE,
                Protocol.V5,
                Driver.NETTY,
                Access.OPEN,
                Profile.read(profile(IDS)),
                Duration.ofMillis(200),
                Duration.ZERO,
                1);
        Function<Boolean, Bench> start = takeOver -> Bench.open(
                BrokerEntry.resolve(url(ELSEWHERE), Map.of("takeOver", takeOver), Map.of())
                        .spec(),
                settings,
                Preparation.WARM,
                folder,
                Progress.SILENT);

        assertThatThrownBy(() -> start.apply(false)).hasMessageContaining("takeOver: true");
        assertThat(socket.accept()).isNull();
        assertThatThrownBy(() -> start.apply(true)).hasMessageContaining("no CONNACK");
    }
}
