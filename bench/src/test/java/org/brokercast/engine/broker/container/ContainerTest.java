package org.brokercast.engine.broker.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.github.dockerjava.api.command.InspectContainerResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.bench.Recordings;
import org.brokercast.check.Suspects;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.RuleStatus;
import org.brokercast.check.search.AreaChoice;
import org.brokercast.check.search.BehaviourCheck;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.broker.BrokerOutput;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.model.workload.Weights;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on the engine and the local image that {@code docker/with-private-engine} provides. It pulls nothing. */
@Timeout(120)
class ContainerTest {
    private static final String IMAGE = System.getenv("BROKERCAST_TEST_IMAGE");
    private static final Profile HEAVY = Benches.profile(10, Weights.DEFAULT, 100, 1, 10);

    @TempDir
    Path folder;

    @BeforeEach
    void needsAnEngine() {
        Needs.that(IMAGE != null, "there is no Docker engine with a test image; see docker/with-private-engine");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 10})
    void startsCapsRecordsAndRemoves(int percent) {
        Recording recording;
        try (Bench bench = start("docker:mosquitto=" + IMAGE, Map.of(), new Cap(percent), HEAVY)) {
            InspectContainerResponse running = DockerEngine.connect()
                    .client()
                    .inspectContainerCmd(containers().get(0))
                    .exec();
            assertThat(running.getHostConfig().getCpuQuota()).isBetween(1000L * percent / 3, 3000L * percent);
            assertThat(running.getConfig().getHealthcheck().getTest()).containsExactly("NONE");
            recording = Recordings.record(bench, 6 * percent, 4, folder);
        }

        Case.Result result = recording.observations().get(0).result();
        assertThat(result.cpuPercent()).isCloseTo(result.speed().quotas().meanPercent(), withinPercentage(25));
        assertThat(result.memoryBytes()).isPositive();
        assertThat(recording.setup().broker().image().name()).isEqualTo(IMAGE);
        assertThat(recording.setup().broker().image().digest()).startsWith("sha256:");
        assertThat(folder.resolve("broker.log")).content().contains("running");
        assertThat(containers()).isEmpty();
    }

    @Test
    void anyImageIsABrokerAndItsOutOfMemoryKillIsAResult() throws IOException {
        Files.writeString(folder.resolve("own.conf"), "listener {port} {bind}\nallow_anonymous true\n");
        Path entry = Files.writeString(
                folder.resolve("mine.yaml"),
                "image: " + IMAGE + "\ncommand: [mosquitto, -c, '{config}']\nconfig: own.conf\nmemory: 14m\n");
        Profile bulky = new Profile(
                new Think(0, 0), new Weights(1, 100, 10, 0, 0), 1, new Payload(16_000_000, 16_000_000), 1, 20);

        try (Bench bench = start(entry.toString(), Map.of(), Cap.NONE, bulky)) {
            assertThatThrownBy(() -> Recordings.record(bench, 2, 5, folder)).hasMessageContaining("out of memory");
        }
        assertThat(containers()).isEmpty();
    }

    @Test
    void aContainerThatEndsAtOnceIsQuoted() throws IOException {
        Path config = Files.writeString(folder.resolve("bad.conf"), "listener {port} {bind}\nno_such_setting 1\n");

        assertThatThrownBy(
                        () -> start("docker:mosquitto=" + IMAGE, Map.of("config", config.toString()), Cap.NONE, HEAVY))
                .isInstanceOf(MachineException.class)
                .hasMessageContainingAll("did not start", "exit status");
        assertThat(containers()).isEmpty();
    }

    @Test
    void aMissingImageIsOneSentence() {
        assertThatThrownBy(() -> start("docker:emqx", Map.of(), Cap.NONE, HEAVY))
                .isInstanceOf(MachineException.class)
                .hasMessage(
                        "The image emqx:5.8.8 is not on this machine, so run 'docker pull emqx:5.8.8' or name another image.");
    }

    private Bench start(String broker, Map<String, Object> keys, Cap cap, Profile profile) {
        Map<String, Object> offline = new HashMap<>(keys);
        offline.put("pull", false);
        return Benches.start(
                broker, offline, Benches.settings(cap, Protocol.V5, profile, Duration.ofSeconds(15)), folder);
    }

    private static List<String> containers() {
        return DockerEngine.connect()
                .client()
                .listContainersCmd()
                .withShowAll(true)
                .withNameFilter(List.of("brokercast-"))
                .exec()
                .stream()
                .map(container -> container.getId())
                .toList();
    }

    @Test
    @Tag("slow")
    void aDurableContainerKeepsItsStateOverARestart() {
        try (BrokerUnderCheck checked = Suspects.start(
                "docker:mosquitto=" + IMAGE, Map.of("durable", true), Cap.NONE, Duration.ofSeconds(5), folder)) {
            CheckResult result = new BehaviourCheck(checked, List.of(Rule.OVERLAP_QOS), Progress.SILENT, found -> {})
                    .with(AreaChoice.NONE.and(List.of("restart")))
                    .search(36, Duration.ofSeconds(100), 1);
            assertThat(result.rules())
                    .as(Suspects.text(result).tell(true))
                    .containsEntry(Rule.RESTART, RuleStatus.HOLDS);
            assertThat(result.kill().cameBack()).isTrue();
            assertThat(BrokerOutput.in(folder).mentions(" running", 2))
                    .as("the output of a later boot is kept")
                    .isTrue();
        }
        assertThat(containers()).isEmpty();
    }
}
