package org.brokercast.check.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.check.SeededFault;
import org.brokercast.check.Suspects;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.result.Remark;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.scenario.ScenarioStep.Publish;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a check says of Mosquitto behind a proxy that adds one known fault, limit or delay. */
class VerdictsTest {

    private static final Duration AMPLE = Duration.ofMinutes(3);
    private static final String TOPIC = "bc/{run}";
    private static final ScenarioStep A = ScenarioStep.Connect.fresh("A");

    @TempDir
    Path folder;

    private final List<Counterexample> saved = new ArrayList<>();
    private Bench bench;
    private Proxy proxy;
    private BrokerUnderCheck broker;

    @BeforeEach
    void start() throws IOException {
        Needs.program("mosquitto");
        bench = Benches.start("mosquitto", Profile.DEFAULT, folder);
        proxy = new Proxy(bench.broker().endpoint());
        broker = Suspects.start(proxy.url(), Cap.NONE, Duration.ofSeconds(1), folder);
    }

    @AfterEach
    void stop() throws IOException {
        if (broker != null) {
            broker.close();
            proxy.close();
            bench.close();
        }
    }

    private BehaviourCheck check(Rule... skipped) {
        return new BehaviourCheck(broker, List.of(skipped), Progress.SILENT, saved::add);
    }

    private static Scenario scenario(Protocol protocol, ScenarioStep... steps) {
        return new Scenario(protocol, List.of(steps));
    }

    private static Scenario oneDelivery(Protocol protocol) {
        return scenario(protocol, A, new Subscribe("A", TOPIC, 1), new Publish("A", TOPIC, 1, false));
    }

    /** Makes the broker hang up on the packets that a test picks, by giving them a type that does not exist. */
    private void hangUpOn(Predicate<Proxy.Packet> picked) {
        proxy.tamper(packet -> {
            if (picked.test(packet)) {
                packet.bytes()[0] = 0;
            }
            return 0;
        });
    }

    @Test
    void oneScenarioIsNoPassAndSteeringBringsUpEveryRule() {
        CheckResult few = check(Rule.OVERLAP_QOS).search(1, AMPLE, 1);
        assertThat(few.verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(few.untested().keySet()).containsExactlyElementsOf(Area.BASICS.rules());
        assertThat(Suspects.text(few).whySkipped())
                .containsEntry(Rule.REDELIVERY, "never came up")
                .containsEntry(Rule.OVERLAP_QOS, "on request");

        CheckResult enough = check(Rule.OVERLAP_QOS).search(20, AMPLE, 1);
        assertThat(enough.verdict()).as(Suspects.text(enough).tell(true)).isEqualTo(Verdict.HOLDS);
        assertThat(enough.untested().keySet()).containsExactly(Rule.OVERLAP_QOS);
        assertThat(enough.limits()).isEmpty();
    }

    @Test
    @Tag("slow")
    void mosquittosKnownFaultIsFoundWithin18Scenarios() {
        assertThat(check().search(18, AMPLE, 1).counterexamples())
                .extracting(Counterexample::rule)
                .containsExactly(Rule.OVERLAP_QOS);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(
            names = {
                "CLEARS_THE_RETAIN_FLAG",
                "WILDCARDS_MATCH_RETAINED_DOLLAR_TOPICS",
                "SENDS_RETAINED_AT_THE_SUBSCRIPTIONS_QOS"
            })
    void oneCauseIsReportedOnceInALongSearch(SeededFault fault) {
        fault.seed(proxy);
        CheckResult result = check(Rule.OVERLAP_QOS).search(100, AMPLE, 1);
        assertThat(result.counterexamples())
                .as(Suspects.text(result).tell(true))
                .singleElement()
                .matches(fault::explains);
        assertThat(result.plays().completed()).isGreaterThan(result.plays().scenarios() * 9 / 10);
    }

    @Test
    void aRetainedDollarTopicThatReachesAWildcardBreaksMatchingWhateverItLooksLike() {
        SeededFault.WILDCARDS_MATCH_RETAINED_DOLLAR_TOPICS.seed(proxy);
        Scenario looksLikeUnsubscribe = scenario(
                Protocol.V311,
                A,
                new Subscribe("A", "$" + TOPIC, 1),
                new ScenarioStep.Unsubscribe("A", "$" + TOPIC),
                new Publish("A", "$" + TOPIC, 1, true),
                new Subscribe("A", "+/{run}", 1));
        assertThat(broker.play(looksLikeUnsubscribe, broker.pace().thorough(), Set.of())
                        .breaks(Rule.UNSUBSCRIBE))
                .isTrue();
        assertThat(check().check(looksLikeUnsubscribe, Defaults.CHECK_BUDGET).counterexamples())
                .extracting(Counterexample::rule)
                .containsExactly(Rule.MATCHING);
        assertThat(check(Rule.MATCHING)
                        .check(looksLikeUnsubscribe, Defaults.CHECK_BUDGET)
                        .counterexamples())
                .isEmpty();
    }

    @Test
    void aRetainedMessageAtTooHighAQosIsNoDuplicate() {
        SeededFault.SENDS_RETAINED_AT_THE_SUBSCRIPTIONS_QOS.seed(proxy);
        ScenarioStep subscribe = new Subscribe("A", TOPIC, 2);
        Scenario twice = scenario(Protocol.V311, A, new Publish("A", TOPIC, 0, true), subscribe, subscribe);
        assertThat(check().check(twice, Defaults.CHECK_BUDGET).counterexamples())
                .extracting(Counterexample::rule)
                .containsExactly(Rule.QOS);
        assertThat(check(Rule.QOS).check(twice, Defaults.CHECK_BUDGET).verdict())
                .isEqualTo(Verdict.HOLDS);
    }

    @Test
    void aWillAfterTheBrokerHungUpIsNoFaultOfItsOwn() {
        hangUpOn(packet -> packet.bytes()[0] == 0x34);
        Scenario scenario = scenario(
                Protocol.V311,
                A,
                new Subscribe("A", TOPIC, 0),
                new ScenarioStep.Connect("B", true, false, new ScenarioStep.Will(TOPIC, 0, false)),
                new Publish("B", TOPIC, 2, false));
        for (int i = 0; i < 10; i++) {
            assertThat(broker.play(scenario, broker.pace().quick(Set.of(), false), Set.of())
                            .fault())
                    .extracting(Fault::rule)
                    .isEqualTo(Rule.CONNECTION);
        }
        assertThat(check().check(scenario, Defaults.CHECK_BUDGET).counterexamples())
                .extracting(Counterexample::rule)
                .containsExactly(Rule.CONNECTION);
    }

    @Test
    void aFaultIsSteeredAroundSoThatScenariosReachTheirEnd() {
        hangUpOn(packet -> packet.bytes()[0] == 0x34);
        CheckResult result = check(Rule.OVERLAP_QOS).search(10, AMPLE, 1);
        assertThat(result.counterexamples()).extracting(Counterexample::rule).containsExactly(Rule.CONNECTION);
        assertThat(Suspects.text(result).remarks())
                .anyMatch(remark -> remark.endsWith("hides no other fault: QoS above 1."));
        assertThat(result.plays().completed()).isEqualTo(9);
    }

    @Test
    void aLimitOnTopicLevelsIsFoundAndKept() {
        hangUpOn(packet -> packet.type() == 8
                && StringUtils.countMatches(
                                new String(packet.bytes(), 6, packet.bytes().length - 6, StandardCharsets.ISO_8859_1),
                                '/')
                        >= 10);
        CheckResult result = check().check(
                        scenario(
                                Protocol.V311,
                                A,
                                new Subscribe("A", TOPIC + "/a".repeat(9) + "/#", 1),
                                new Publish("A", TOPIC + "/a".repeat(10), 1, false)),
                        Defaults.CHECK_BUDGET);
        assertThat(result.verdict()).as(Suspects.text(result).tell(true)).isEqualTo(Verdict.HOLDS);
        assertThat(result.limits()).isEqualTo(Map.of(Protocol.V311, List.of("topics of more than 10 levels")));
        assertThat(result.plays().covered()).containsEntry("delivery at QoS 1", 1L);
    }

    @ParameterizedTest
    @CsvSource({"0x90,undecided", "0x96,undecided", "0x97,undecided", "0x82,fails"})
    void aDisconnectThatEnforcesAPolicyIsARefusal(int reason, String verdict) {
        broker.limits(Protocol.V5);
        proxy.replace(packet -> packet.type() == 4 ? new byte[] {(byte) 0xE0, 2, (byte) reason, 0} : packet.bytes());
        CheckResult result = check().check(oneDelivery(Protocol.V5), Defaults.CHECK_BUDGET);
        assertThat(result.verdict()).hasToString(verdict);
        assertThat(Suspects.text(result).tell(true)).contains(Units.format("DISCONNECT with reason 0x%02X", reason));
    }

    @Test
    void hangingUpOnSomeWildcardsIsAFaultAndNoLimit() {
        SeededFault.HANGS_UP_ON_A_LEADING_WILDCARD.seed(proxy);
        CheckResult result =
                check().check(scenario(Protocol.V311, A, new Subscribe("A", "+/{run}", 0)), Defaults.CHECK_BUDGET);
        assertThat(result.limits()).isEmpty();
        assertThat(result.counterexamples()).extracting(Counterexample::rule).containsExactly(Rule.CONNECTION);
    }

    @Test
    void anInterruptedCheckNeverHolds() {
        BehaviourCheck check = check();
        assertThat(check.check(oneDelivery(Protocol.V311), Defaults.CHECK_BUDGET)
                        .verdict())
                .isEqualTo(Verdict.HOLDS);

        assertThat(check.interrupted().verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(check.interrupted().remarks()).containsExactly(Remark.Stopped.INTERRUPTED);
    }

    @Test
    void aBusyBrokerIsAskedAgain() {
        broker.limits(Protocol.V311);
        AtomicInteger connacks = new AtomicInteger();
        proxy.replace(packet -> packet.type() == Proxy.CONNACK && connacks.incrementAndGet() <= 2
                ? new byte[] {0x20, 2, 0, 3}
                : packet.bytes());
        assertThat(check().check(oneDelivery(Protocol.V311), Defaults.CHECK_BUDGET)
                        .verdict())
                .isEqualTo(Verdict.HOLDS);
        assertThat(connacks).hasValueGreaterThan(2);
    }

    @Test
    void aLossThatShowsOnceIsUndecidedAndOneInEveryFifthPlayFails() {
        broker.limits(Protocol.V311);
        AtomicInteger messages = new AtomicInteger();
        proxy.inject(
                packet -> packet.type() == Proxy.PUBLISH && messages.getAndIncrement() == 0 ? Proxy.Fault.DROP : 0);
        CheckResult once = check().check(oneDelivery(Protocol.V311), Defaults.CHECK_BUDGET);
        assertThat(once.verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(Suspects.text(once).whySkipped())
                .containsEntry(Rule.DELIVERY, "seemed broken, but was not confirmed");

        messages.set(0);
        proxy.inject(packet -> packet.bytes()[0] == 0x32 && messages.getAndIncrement() % 5 == 0 ? Proxy.Fault.DROP : 0);
        assertThat(check().check(oneDelivery(Protocol.V311), Defaults.CHECK_BUDGET)
                        .counterexamples())
                .extracting(Counterexample::rule)
                .containsExactly(Rule.DELIVERY);
    }

    @Test
    @Tag("slow")
    void anUnconfirmedLossKeepsASearchFromHolding() {
        broker.protocols().forEach(broker::limits);
        AtomicBoolean lost = new AtomicBoolean();
        proxy.inject(packet -> packet.bytes()[0] == 0x32 && !lost.getAndSet(true) ? Proxy.Fault.DROP : 0);
        CheckResult result = check(Rule.OVERLAP_QOS).search(24, AMPLE, 1);
        assertThat(result.verdict()).as(Suspects.text(result).tell(true)).isEqualTo(Verdict.UNDECIDED);
        assertThat(Suspects.text(result).whySkipped()).containsOnlyKeys(Rule.OVERLAP_QOS, Rule.DELIVERY);
    }

    @Test
    void anInterruptWhileShrinkingSavesTheBestCounterexampleSoFar() {
        SeededFault.DOUBLES_QOS_0.seed(proxy);
        AtomicInteger candidates = new AtomicInteger();
        Progress interrupting = new Progress() {
            @Override
            public void update(String activity, Duration left) {
                if (activity.startsWith("Shrinking") && candidates.incrementAndGet() == 2) {
                    Thread.currentThread().interrupt();
                }
            }
        };
        BehaviourCheck check = new BehaviourCheck(broker, List.of(), interrupting, saved::add);
        assertThatThrownBy(() -> check.search(10, AMPLE, 1)).isInstanceOf(CancellationException.class);
        assertThat(saved).extracting(Counterexample::rule).containsExactly(Rule.DUPLICATE);
        assertThat(Suspects.text(check.interrupted()).remarks())
                .anyMatch(remark -> remark.contains("a shorter one may exist"));
    }

    @Test
    void theBudgetEndsAReplayThatHangsAndTheFaultIsKept() {
        broker.limits(Protocol.V311);
        AtomicBoolean seen = new AtomicBoolean();
        proxy.inject(packet -> seen.get() && packet.type() == 9
                ? Proxy.Fault.DROP
                : packet.type() == 4 && !seen.getAndSet(true) ? Proxy.Fault.TWICE : 0);
        proxy.clientIds().clear();
        CheckResult result = check().check(oneDelivery(Protocol.V311), Duration.ofSeconds(1));
        assertThat(result.counterexamples())
                .isEqualTo(saved)
                .extracting(Counterexample::rule)
                .containsExactly(Rule.PROTOCOL);
        // Every play has one client and one probe, and each replay waits a second for its SUBACK.
        assertThat(proxy.clientIds()).hasSizeLessThanOrEqualTo(2 * 3);
    }
}
