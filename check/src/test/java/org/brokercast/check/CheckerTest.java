package org.brokercast.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.broker.BrokerEntry;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CheckerTest {
    private static final Duration DEADLINE = Duration.ofSeconds(2);
    private static final Duration AMPLE = Duration.ofMinutes(2);

    @TempDir
    Path folder;

    private static Checker checker(Stage stage, Rule... skipped) {
        return new Checker(stage, List.of(skipped), Progress.SILENT, found -> {});
    }

    @Test
    @Tag("slow")
    void hiveMqKeepsTheRulesInScenariosThatCoverThem() {
        try (Stage stage = Suspects.stage("embedded", Cap.NONE, Defaults.DEADLINE, folder)) {
            Checkup checkup = checker(stage).search(40, AMPLE, 1);
            assertThat(checkup.verdict()).as(checkup.tell()).isEqualTo(Verdict.HOLDS);
            assertThat(checkup.protocols()).containsExactly(Protocol.V311, Protocol.V5);
            assertThat(Maps.filterValues(checkup.covered(), times -> times == 0).keySet())
                    .isSubsetOf("lost at QoS 0", "dollar topic", "lower grant");
        }
    }

    @Test
    void findsThatMosquitto2020DropsOfflineMessages() throws IOException {
        Needs.that(
                System.getenv(Suspects.MOSQUITTO_2_0_20) != null,
                Suspects.MOSQUITTO_2_0_20 + " does not name that version's program");
        try (Stage stage =
                Suspects.stage(Suspects.mosquittoWithPerListenerSettings(folder), Cap.NONE, DEADLINE, folder)) {
            Counterexample found = Suspects.hunt(
                            stage, Set.of(Rule.OVERLAP_QOS), AMPLE, 1, any -> any.rule() == Rule.OFFLINE_QUEUE)
                    .orElseThrow();
            assertThat(found.steps()).hasSizeLessThanOrEqualTo(8);
            assertThat(found.tell())
                    .contains(
                            "subscribes to",
                            "publishes m1",
                            "session present 1",
                            "gets m1 at QoS 1",
                            "nothing within 2 s");
        }
    }

    @Test
    @Tag("slow")
    void findsThatMoquetteKeepsAReplacedQosAndReplaysIt() throws IOException {
        try (Stage stage = Suspects.stage(Suspects.moquette(folder), Cap.NONE, DEADLINE, folder)) {
            Counterexample found = Suspects.hunt(
                            stage, EnumSet.complementOf(EnumSet.of(Rule.QOS)), AMPLE, 1, any -> true)
                    .orElseThrow();
            assertThat(found.steps()).hasSizeLessThanOrEqualTo(8);
            assertThat(found.expected()).endsWith("at QoS 0");
            assertThat(checker(stage)
                            .replay(Counterexample.read(found.save(folder)))
                            .verdict())
                    .isEqualTo(Verdict.FAILS);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NEVER_RETAINS", "DOUBLES_QOS_0", "SWALLOWS_DISCONNECT"})
    void catchesAFaultThatAProxyAdds(SeededFault fault) throws IOException {
        Needs.program("mosquitto");
        try (Bench bench = Benches.start("mosquitto", Profile.DEFAULT, folder);
                Proxy proxy = new Proxy(bench.broker().endpoint())) {
            fault.seed(proxy);
            try (Stage stage = Suspects.stage(proxy.url(), Cap.NONE, Duration.ofMillis(500), folder)) {
                assertThat(Suspects.hunt(stage, Set.of(Rule.OVERLAP_QOS), AMPLE, 1, fault::explains))
                        .isPresent();
            }
        }
    }

    @Test
    void aCrashIsAFaultThatIsShrunkOnARestartedBroker() throws IOException {
        Needs.program("mosquitto");
        try (Stage stage = Suspects.stage(Suspects.frailMosquitto(folder), Cap.NONE, DEADLINE, folder)) {
            Counterexample found = Suspects.hunt(
                            stage, Set.of(Rule.OVERLAP_QOS), AMPLE, 1, any -> any.rule() == Rule.CRASH)
                    .orElseThrow();
            assertThat(found.steps()).hasSizeLessThanOrEqualTo(4);
            assertThat(found.tell()).contains("unsubscribes", "exit status 137");
        }
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void limitsAreNoFaultAndNothingIsLeftBehind(Protocol protocol) throws IOException {
        Needs.program("mosquitto");
        Path config = Files.writeString(
                folder.resolve("modest.conf"),
                "listener {port} {bind}\nallow_anonymous true\nset_tcp_nodelay true\n"
                        + "max_qos 1\nmax_packet_size 5000\npersistence true\npersistence_location " + folder
                        + "/\nuser root\n");
        BrokerSpec spec = BrokerEntry.resolve("mosquitto", Map.of("config", config.toString()), Map.of())
                .spec();
        try (Stage stage = new Stage(
                spec,
                Benches.settings(Cap.NONE, protocol, Profile.DEFAULT, DEADLINE),
                false,
                folder,
                Progress.SILENT)) {
            Checkup checkup = checker(stage, Rule.OVERLAP_QOS).search(15, AMPLE, 2);
            assertThat(checkup.verdict()).as(checkup.tell()).isEqualTo(Verdict.HOLDS);
            assertThat(checkup.remarks()).anyMatch(remark -> remark.contains("QoS above 1, payloads of more than"));
            assertThat(checkup.covered().get("retained delivery")).isPositive();
        }
        assertThat(Files.readString(folder.resolve("mosquitto.db"), StandardCharsets.ISO_8859_1))
                .doesNotContain("bc");
    }

    @Test
    void natsHasALimitOnQosAndOneFaultWithDollarTopics() throws IOException {
        Needs.program("nats-server");
        try (Stage stage = Suspects.stage("nats", Cap.NONE, DEADLINE, folder)) {
            Checkup checkup = checker(stage)
                    .check(
                            new Scenario(
                                    Protocol.V311,
                                    List.of(
                                            new ScenarioStep.Connect("A", true, false, null),
                                            new ScenarioStep.Subscribe("A", "+/{run}", 0),
                                            new ScenarioStep.Connect(
                                                    "B", true, false, new ScenarioStep.Will("bc/{run}", 1, false)),
                                            new ScenarioStep.Publish("B", "bc/{run}", 2, false, 1, 8, false),
                                            new ScenarioStep.Subscribe("A", "$bc/{run}", 0),
                                            new ScenarioStep.Unsubscribe("A", "$bc/{run}"),
                                            new ScenarioStep.Publish("B", "$bc/{run}", 1, false, 1, 8, false))),
                            Defaults.CHECK_BUDGET);
            assertThat(checkup.limits().get("3.1.1")).contains("QoS above 1", "spaces in topics");
            assertThat(checkup.counterexamples())
                    .extracting(Counterexample::rule)
                    .containsExactly(Rule.MATCHING);
        }
    }

    @Test
    void aBrokerThatRefusesEverySubscriptionIsUndecided() throws IOException {
        Needs.program("mosquitto");
        try (Bench bench = Benches.start("mosquitto", Profile.DEFAULT, folder);
                Proxy proxy = new Proxy(bench.broker().endpoint())) {
            proxy.inject(packet -> {
                packet.bytes()[packet.bytes().length - 1] |= packet.type() == 9 ? 0x80 : 0;
                return 0;
            });
            try (Stage stage = Suspects.stage(proxy.url(), Cap.NONE, DEADLINE, folder)) {
                Checkup checkup = checker(stage).search(12, AMPLE, 1);
                assertThat(checkup.verdict()).isEqualTo(Verdict.UNDECIDED);
                assertThat(checkup.tell()).contains("SUBACK with reason 0x8");
                assertThat(checkup.refusal().orElseThrow()).contains("to the filter bc/", "--topic-prefix");
            }
        }
    }
}
