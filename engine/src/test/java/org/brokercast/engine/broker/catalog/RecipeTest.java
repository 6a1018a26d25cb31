package org.brokercast.engine.broker.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.container.ContainerSpec;
import org.brokercast.engine.broker.container.ImageStart;
import org.brokercast.engine.broker.sidecar.Sidecar;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Profile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The settings that each image gets, against what its makers document. No container runs here. */
class RecipeTest {
    private static final Map<String, Object> HOST = Map.of("network", "host", "acceptEula", true);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "mosquitto,eclipse-mosquitto:2.0.22",
        "emqx,emqx:5.8.8",
        "vernemq,vernemq/vernemq:2.1.1",
        "hivemq,hivemq/hivemq-ce:2026.5"
    })
    void everyImageIsPinnedAndOnTheHostsNetworkListensOnLoopbackAlone(String kind, String image) {
        ContainerSpec container = container("docker:" + kind, HOST);
        Placeholders placeholders = container.placeholders();

        assertThat(container.image()).isEqualTo(image);
        assertThat(everything(container, placeholders))
                .contains("127.0.0.1", Integer.toString(placeholders.port()))
                .doesNotContain("0.0.0.0")
                .doesNotContainPattern("\\{[a-z]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mosquitto", "emqx", "vernemq", "hivemq"})
    void behindAMappedPortOnlyTheMqttListenerOpensUp(String kind) {
        ContainerSpec container = container("docker:" + kind, Map.of("network", "mapped", "acceptEula", true));

        assertThat(container.mappedPort()).isEqualTo(1883);
        assertThat(everything(container, container.placeholders()))
                .containsOnlyOnce("0.0.0.0")
                .contains("1883");
    }

    @Test
    void emqxHasNoDashboardTelemetryOrKnownCookie() {
        ContainerSpec container = container("docker:emqx", HOST);
        Placeholders placeholders = container.placeholders();
        Map<String, String> env = placeholders.fill(container.env());

        assertThat(env)
                .containsAllEntriesOf(Map.of(
                        "EMQX_LISTENERS__TCP__DEFAULT__BIND", "127.0.0.1:" + placeholders.port(),
                        "EMQX_LISTENERS__SSL__DEFAULT__ENABLE", "false",
                        "EMQX_LISTENERS__WS__DEFAULT__ENABLE", "false",
                        "EMQX_LISTENERS__WSS__DEFAULT__ENABLE", "false",
                        "EMQX_DASHBOARD__LISTENERS__HTTP__BIND", "0",
                        "EMQX_RPC__LISTEN_ADDRESS", "127.0.0.1",
                        "EMQX_TELEMETRY__ENABLE", "false",
                        "EMQX_RETAINER__MAX_PUBLISH_RATE", "infinity",
                        "EMQX_NODE__NAME",
                                "emqx" + (Integer.parseInt(placeholders.fill("{port3}")) - 4370) + "@127.0.0.1",
                        "ERL_FLAGS", "-kernel inet_dist_use_interface {127,0,0,1}"));
        assertThat(env.get("EMQX_NODE__COOKIE"))
                .hasSize(48)
                .isNotEqualTo(container.placeholders().fill("{cookie}"));
        assertThat(container.settings().toString()).doesNotContain("COOKIE");
    }

    @Test
    void vernemqRunsOnlyUnderAnAcceptedEula() {
        assertThatThrownBy(() -> container("docker:vernemq", Map.of()))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(Setting.ACCEPT_EULA.toString(), "pay for a subscription");

        ContainerSpec container = container("docker:vernemq", HOST);
        Map<String, String> files = container.placeholders().fill(container.files());

        assertThat(files.get("/vernemq/etc/vernemq.conf.local"))
                .contains(
                        "accept_eula = yes",
                        "allow_anonymous = on",
                        "receive_max_client = 50",
                        "receive_max_broker = 50",
                        "listener.max_connections = infinity",
                        "listener.tcp.default = 127.0.0.1:",
                        "listener.vmq.clustering = 127.0.0.1:",
                        "listener.http.default = 127.0.0.1:",
                        "erlang.distribution.interface = 127.0.0.1",
                        "log.console = console");
        assertThat(files.get("/vernemq/etc/vm.args"))
                .contains("-name VerneMQ@")
                .contains("+Q 512000", "+zdbbl 32768", "ERL_FULLSWEEP_AFTER 0")
                .containsPattern("-setcookie \\p{XDigit}{48}");
        assertThat(container.env())
                .containsEntry("DOCKER_IP_ADDRESS", "127.0.0.1")
                .containsEntry("ERL_EPMD_ADDRESS", "127.0.0.1")
                .containsKey("ERL_EPMD_PORT");
    }

    @Tag("slow")
    @Test
    void hivemqGivesAPublisherTheWindowOfItsRivals() {
        try (Bench bench = Benches.start("embedded", Profile.DEFAULT, folder)) {
            assertThat(bench.dialer().limits(Protocol.V5, Defaults.DEADLINE).receiveMaximum())
                    .isEqualTo(50);
        }
    }

    @Test
    void inAPodNothingIsMountedOverTheFileThatVernemqWrites() {
        Sidecar sidecar =
                Sidecar.of(container("docker:vernemq", HOST), Cap.NONE).orElseThrow();

        assertThat(sidecar.files()).doesNotContainKey("/vernemq/etc/vm.args");
        assertThat(sidecar.arguments()).endsWith("start_vernemq");
        assertThat(sidecar.files().keySet()).anyMatch(sidecar.arguments().get(2)::contains);
    }

    @Test
    void inAPodAnImageStartsWithItsFilesWritableAndAllTheOpenFilesThatItMayHave() throws Exception {
        Path own = Files.writeString(folder.resolve("vm.args"), "the image's\n");
        ImageStart start =
                new ImageStart(List.of("sh", "-c", "ulimit -Sn >>\"$0\"", own.toString()), List.of(own.toString()));
        start.mounted(Map.of(own.toString(), "ours\n"))
                .forEach((path, text) -> Documents.writeText(Path.of(path), text));
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n 900; ulimit -Sn 100; exec \"$@\"", "sh"));
        command.addAll(start.inPod());

        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        assertThat(own).hasContent("ours\n900");
    }

    @Test
    void anAcceptedEulaAlsoStandsInTheUsersOwnConfiguration() throws IOException {
        Path own = Files.writeString(folder.resolve("own.conf"), "listener.tcp.default = {bind}:{port}");

        assertThat(container("docker:vernemq", Map.of("acceptEula", true, "config", own.toString()))
                        .files()
                        .get("/vernemq/etc/vernemq.conf.local"))
                .endsWith("{port}\naccept_eula = yes\n");
    }

    @Test
    void hivemqKeepsJmxAndTelemetryOffEvenWithItsOwnDefaults() {
        ContainerSpec container = container("docker:hivemq", Map.of("defaults", true));

        assertThat(container.env()).containsEntry("HIVEMQ_JMX_ENABLED", "false");
        assertThat(container.files().get("/opt/hivemq/conf/config.xml"))
                .containsIgnoringWhitespaces("<anonymous-usage-statistics><enabled>false<")
                .doesNotContain("in-memory");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{url: 'mqtt://localhost', command: [a]}|exactly one",
                "{url: 'mqtt://localhost', memory: 1g}|does not apply",
                "{url: 'mqtt://me:s3cr3t@localhost'}|no username or password",
                "{url: 'mqtt://localhost', password: s3cr3t}|Did you mean 'passwordEnv'",
                "{url: 'mqtt://localhost', username: me, passwordEnv: s3cr3t}|not set",
                "{command: [my-broker]}|{port}",
                "{broker: mosquitto, memory: lots}|not a memory limit",
                "{broker: 'docker:hivemq', config: mine.yaml}|{bind}",
                "{image: mine, network: host}|told its {port}",
                "docker:moskito|not a broker"
            })
    void aBadEntryIsExplainedWithoutItsSecrets(String yaml, String words) throws IOException {
        Path file = Files.writeString(folder.resolve("mine.yaml"), yaml);

        assertThatThrownBy(() -> BrokerEntry.resolve(file.toString(), Map.of(), Map.of()))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("mine.yaml", words)
                .hasMessageNotContaining("s3cr3t");
    }

    @Test
    void aComparisonAcrossNetworkPathsIsFlagged() {
        Function<String, BrokerInfo> at = url ->
                Benches.spec(url).start(Cap.NONE, folder, Progress.SILENT).info();

        assertThat(at.apply("mqtt://localhost:1").mixedPaths(at.apply("mqtt://127.0.0.1:2")))
                .isEmpty();
        assertThat(at.apply("mqtt://localhost").mixedPaths(at.apply("wss://localhost/mqtt?token=s3cr3t")))
                .get()
                .asString()
                .contains("wss on loopback")
                .doesNotContain("s3cr3t");
    }

    private static ContainerSpec container(String broker, Map<String, Object> keys) {
        return (ContainerSpec) BrokerEntry.resolve(broker, keys, Map.of()).spec();
    }

    private static String everything(ContainerSpec container, Placeholders placeholders) {
        return String.join("\n", placeholders.fill(container.env()).values())
                + String.join("\n", placeholders.fill(container.files()).values());
    }
}
