package org.brokercast.check.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.brokercast.check.ReportedFault;
import org.brokercast.check.SeededAreaFault;
import org.brokercast.check.SeededFault;
import org.brokercast.check.Suspects;
import org.brokercast.check.generate.Exercise;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.play.PlayResult;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.result.Remark;
import org.brokercast.check.result.RuleStatus;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The areas beyond the basics, on Mosquitto. */
class AreasTest {
    private static final Duration AMPLE = Duration.ofMinutes(2);
    private static final String TOPIC = "bc/{run}";

    @TempDir
    Path folder;

    @BeforeEach
    void needsMosquitto() {
        Needs.program("mosquitto");
    }

    private static BehaviourCheck check(BrokerUnderCheck broker, String... areas) {
        return new BehaviourCheck(broker, List.of(Rule.OVERLAP_QOS), Progress.SILENT, found -> {})
                .with(AreaChoice.NONE.and(List.of(areas)));
    }

    private BrokerUnderCheck start(String broker) {
        return Suspects.start(broker, Cap.NONE, Duration.ofSeconds(1), folder);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void catchesAFaultThatAProxyAdds(SeededAreaFault fault) throws IOException {
        assertThat(fault.hunt(folder))
                .hasValueSatisfying(found -> assertThat(found.steps()).hasSizeLessThanOrEqualTo(12));
    }

    @Test
    void whatIsNotOfferedIsNoFaultAndTheRestHolds() {
        try (BrokerUnderCheck broker = Suspects.start("mosquitto", Cap.NONE, Defaults.DEADLINE, folder)) {
            CheckResult result =
                    check(broker, "aliases", "properties", "bursts", "restart").search(150, AMPLE, 1);
            assertThat(result.verdict()).as(Suspects.text(result).tell(true)).isEqualTo(Verdict.HOLDS);
            assertThat(result.rules())
                    .containsEntry(Rule.CLIENT_ALIAS, RuleStatus.NOT_OFFERED)
                    .containsEntry(Rule.BURST, RuleStatus.HOLDS)
                    .containsEntry(Rule.PROPERTIES, RuleStatus.HOLDS);
            assertThat(result.status(Area.WILL)).isEqualTo(RuleStatus.LEFT_OUT);
            assertThat(Suspects.text(result).standing(Area.RESTART)).isEqualTo("not offered (needs DURABLE)");
            assertThat(result.plays().scenarios()).isEqualTo(150);
        }
    }

    @Test
    void somebodyElsesBrokerGetsNoForbiddenPacketUnlessThatIsNamed() {
        try (BrokerUnderCheck own = start("mosquitto");
                BrokerUnderCheck foreign = start(own.bench().broker().endpoint().toString())) {
            CheckScope scope = new CheckScope(foreign);
            scope.protocols.add(Protocol.V5);
            scope.choose(AreaChoice.NONE.and(List.of("all")));
            assertThat(scope.rules().stream()
                            .flatMap(rule -> scope.testable(rule).values().stream())
                            .flatMap(List::stream))
                    .isNotEmpty()
                    .noneMatch(Exercise::offends);
            assertThat(scope.leftOut()).contains(new Remark.LeftOut(List.of(Area.ERRORS), true));
            scope.choose(AreaChoice.NONE.and(List.of("ALL", "errors")));
            assertThat(scope.testable(Rule.BAD_PUBLISH)).isNotEmpty();
            foreign.askVersion();
            assertThat(foreign.version()).isPresent().isEqualTo(own.version());
        }
    }

    @Test
    void aTimerThatMayRunOutDuringASlowStepEndsThePlayWithoutAVerdict() throws IOException {
        List<ScenarioStep> returnsInTime = List.of(
                Connect.fresh("B"),
                new Connect("A", false, true, null),
                new ScenarioStep.Subscribe("A", TOPIC, 1),
                new Connect("C", false, true, new ScenarioStep.Will(TOPIC, 2, false)).with(Option.WILL_DELAY, 2),
                ScenarioStep.Deed.DROP.by("C"),
                new Connect("C", false, true, null));
        try (BrokerUnderCheck own = start("mosquitto");
                Proxy proxy = new Proxy(own.bench().broker().endpoint());
                BrokerUnderCheck slow = Suspects.start(proxy.url(), Cap.NONE, Duration.ofSeconds(10), folder)) {
            AtomicInteger connects = new AtomicInteger();
            // The broker sees the last CONNECT only after the delay, and is right to send the will.
            proxy.tamper(packet -> {
                LockSupport.parkNanos(
                        packet.type() == Proxy.CONNECT && connects.incrementAndGet() == 4 ? 4_000_000_000L : 0);
                return 0;
            });
            PlayResult result = slow.play(
                    new Scenario(Protocol.V5, returnsInTime), slow.pace().quick(Set.of(), false), Set.of());
            assertThat(result.completed()).isFalse();
            assertThat(result.faulty()).isFalse();
            assertThat(result.refusal()).isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void findsThatAWillOutlastsItsSession() {
        try (BrokerUnderCheck broker = start("mosquitto")) {
            Counterexample found = Suspects.hunt(
                            broker,
                            AreaChoice.NONE.and(List.of("will")),
                            Set.of(Rule.OVERLAP_QOS),
                            AMPLE,
                            Integer.MAX_VALUE,
                            1,
                            ReportedFault.MOSQUITTO_3505::isShownBy)
                    .orElseThrow();
            assertThat(found.statement()).isEqualTo("MQTT-3.1.2-8");
            assertThat(found.steps()).hasSizeLessThanOrEqualTo(5);
        }
    }

    @Test
    @Tag("slow")
    void aCrashAmongManyLanesIsTracedToItsScenario() throws IOException {
        try (BrokerUnderCheck broker = start(Suspects.frailMosquitto(folder))) {
            Counterexample found = Suspects.hunt(
                            broker,
                            AreaChoice.NONE.and(List.of("expiry")),
                            Set.of(Rule.OVERLAP_QOS),
                            AMPLE,
                            Integer.MAX_VALUE,
                            1,
                            any -> any.symptom() == Rule.CRASH && any.recurred())
                    .orElseThrow();
            assertThat(found.tell()).contains("unsubscribes", "exit status 137");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NEVER_RETAINS", "CLEARS_THE_RETAIN_FLAG"})
    void theScriptShowsAFaultAndPassesWithoutIt(SeededFault fault) throws IOException, InterruptedException {
        Needs.program("python3");
        try (BrokerUnderCheck own = start("mosquitto");
                Proxy proxy = new Proxy(own.bench().broker().endpoint());
                BrokerUnderCheck faulty = start(proxy.url())) {
            fault.seed(proxy);
            Counterexample found = check(faulty)
                    .check(
                            new Scenario(
                                    Protocol.V5,
                                    List.of(
                                            Connect.fresh("B"),
                                            new ScenarioStep.Publish("B", TOPIC, 2, true),
                                            new Connect("A", false, true, null),
                                            new ScenarioStep.Subscribe("A", TOPIC, 2))),
                            Defaults.CHECK_BUDGET)
                    .counterexamples()
                    .get(0);
            found.save(folder);
            assertThat(folder.resolve(found.name() + ".md"))
                    .content()
                    .contains("sends SUBSCRIBE \"bc/{run}\"", "gets SUBACK", "A, B and so on are connections");
            assertThat(runScript(found, faulty)).isEqualTo(1);
            assertThat(folder.resolve("script.txt")).content().contains("The fault shows.");
            assertThat(runScript(found, own)).isZero();
        }
    }

    private int runScript(Counterexample found, BrokerUnderCheck on) throws IOException, InterruptedException {
        return new ProcessBuilder(
                        "python3",
                        folder.resolve(found.name() + ".py").toString(),
                        "127.0.0.1",
                        Integer.toString(on.bench().broker().endpoint().port()))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("script.txt").toFile())
                .start()
                .waitFor();
    }
}
