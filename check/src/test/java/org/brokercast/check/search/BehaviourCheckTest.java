package org.brokercast.check.search;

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
import org.brokercast.check.SeededFault;
import org.brokercast.check.Suspects;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.result.CheckRemedy;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Publish;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.scenario.ScenarioStep.Unsubscribe;
import org.brokercast.check.scenario.ScenarioStep.Will;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.catalog.BrokerEntry;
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

class BehaviourCheckTest {
    private static final Duration DEADLINE = Duration.ofSeconds(2);
    private static final Duration AMPLE = Duration.ofMinutes(2);

    @TempDir
    Path folder;

    private static BehaviourCheck check(BrokerUnderCheck broker, Rule... skipped) {
        return new BehaviourCheck(broker, List.of(skipped), Progress.SILENT, found -> {});
    }

    @Test
    @Tag("slow")
    void hiveMqKeepsTheRulesInScenariosThatCoverThem() {
        try (BrokerUnderCheck broker = Suspects.start("embedded", Cap.NONE, Defaults.DEADLINE, folder)) {
            CheckResult result = check(broker).search(40, AMPLE, 1);
            assertThat(result.verdict()).as(Suspects.text(result).tell(true)).isEqualTo(Verdict.HOLDS);
            assertThat(result.plays().protocols()).containsExactly(Protocol.V311, Protocol.V5);
            assertThat(Maps.filterValues(result.plays().covered(), times -> times == 0)
                            .keySet())
                    .isSubsetOf("lost at QoS 0", "dollar topic", "lower grant");
        }
    }

    @Test
    void findsThatMosquitto2020DropsOfflineMessages() throws IOException {
        Needs.that(
                System.getenv(Suspects.MOSQUITTO_2_0_20) != null,
                Suspects.MOSQUITTO_2_0_20 + " does not name that version's program");
        try (BrokerUnderCheck broker =
                Suspects.start(Suspects.mosquittoWithPerListenerSettings(folder), Cap.NONE, DEADLINE, folder)) {
            Counterexample found = Suspects.hunt(
                            broker, Set.of(Rule.OVERLAP_QOS), AMPLE, 1, any -> any.rule() == Rule.OFFLINE_QUEUE)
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
        try (BrokerUnderCheck broker = Suspects.start(Suspects.moquette(folder), Cap.NONE, DEADLINE, folder)) {
            Counterexample found = Suspects.hunt(
                            broker, EnumSet.complementOf(EnumSet.of(Rule.QOS)), AMPLE, 1, any -> true)
                    .orElseThrow();
            assertThat(found.steps()).hasSizeLessThanOrEqualTo(8);
            assertThat(found.expected()).endsWith("at QoS 0");
            assertThat(check(broker)
                            .replay(Counterexample.read(found.save(folder)), CheckRemedy::name)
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
            try (BrokerUnderCheck broker = Suspects.start(proxy.url(), Cap.NONE, Duration.ofMillis(500), folder)) {
                assertThat(Suspects.hunt(broker, Set.of(Rule.OVERLAP_QOS), AMPLE, 1, fault::explains))
                        .isPresent();
            }
        }
    }

    @Test
    void aCrashIsAFaultThatIsShrunkOnARestartedBroker() throws IOException {
        Needs.program("mosquitto");
        try (BrokerUnderCheck broker = Suspects.start(Suspects.frailMosquitto(folder), Cap.NONE, DEADLINE, folder)) {
            Counterexample found = Suspects.hunt(
                            broker, Set.of(Rule.OVERLAP_QOS), AMPLE, 1, any -> any.rule() == Rule.CRASH)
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
        try (BrokerUnderCheck broker = new BrokerUnderCheck(
                spec,
                Benches.settings(Cap.NONE, protocol, Profile.DEFAULT, DEADLINE),
                false,
                folder,
                Progress.SILENT)) {
            CheckResult result = check(broker, Rule.OVERLAP_QOS).search(15, AMPLE, 2);
            assertThat(result.verdict()).as(Suspects.text(result).tell(true)).isEqualTo(Verdict.HOLDS);
            assertThat(Suspects.text(result).remarks())
                    .anyMatch(remark -> remark.contains("QoS above 1, payloads of more than"));
            assertThat(result.plays().covered().get("retained delivery")).isPositive();
        }
        assertThat(Files.readString(folder.resolve("mosquitto.db"), StandardCharsets.ISO_8859_1))
                .doesNotContain("bc");
    }

    @Test
    void natsHasALimitOnQosAndOneFaultWithDollarTopics() throws IOException {
        Needs.program("nats-server");
        try (BrokerUnderCheck broker = Suspects.start("nats", Cap.NONE, DEADLINE, folder)) {
            CheckResult result = check(broker)
                    .check(
                            new Scenario(
                                    Protocol.V311,
                                    List.of(
                                            Connect.fresh("A"),
                                            new Subscribe("A", "+/{run}", 0),
                                            new Connect("B", true, false, new Will("bc/{run}", 1, false)),
                                            new Publish("B", "bc/{run}", 2, false),
                                            new Subscribe("A", "$bc/{run}", 0),
                                            new Unsubscribe("A", "$bc/{run}"),
                                            new Publish("B", "$bc/{run}", 1, false))),
                            Defaults.CHECK_BUDGET);
            assertThat(result.limits().get(Protocol.V311)).contains("QoS above 1", "spaces in topics");
            assertThat(result.counterexamples())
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
            try (BrokerUnderCheck broker = Suspects.start(proxy.url(), Cap.NONE, DEADLINE, folder)) {
                CheckResult result = check(broker).search(12, AMPLE, 1);
                assertThat(result.verdict()).isEqualTo(Verdict.UNDECIDED);
                assertThat(Suspects.text(result).tell(true)).contains("SUBACK with reason 0x8");
                assertThat(Suspects.text(result).tell(result.refusal().orElseThrow()))
                        .contains("to the filter bc/", CheckRemedy.TOPIC_PREFIX.name());
            }
        }
    }
}
