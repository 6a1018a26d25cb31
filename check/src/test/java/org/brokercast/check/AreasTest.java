package org.brokercast.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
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

    private static Checker checker(Stage stage, String... areas) {
        return new Checker(stage, List.of(Rule.OVERLAP_QOS), Progress.SILENT, found -> {})
                .with(AreaChoice.NONE.and(List.of(areas)));
    }

    private Stage stage(String broker) {
        return Suspects.stage(broker, Cap.NONE, Duration.ofSeconds(1), folder);
    }

    private static Script script() {
        return new Script(TOPIC, new Random(1)).connect("B", false, null);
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
        try (Stage stage = Suspects.stage("mosquitto", Cap.NONE, Defaults.DEADLINE, folder)) {
            Checkup checkup =
                    checker(stage, "aliases", "properties", "bursts", "restart").search(150, AMPLE, 1);
            assertThat(checkup.verdict()).as(checkup.tell()).isEqualTo(Verdict.HOLDS);
            assertThat(checkup.rules())
                    .containsEntry(Rule.CLIENT_ALIAS, Outcome.NOT_OFFERED)
                    .containsEntry(Rule.BURST, Outcome.HOLDS)
                    .containsEntry(Rule.PROPERTIES, Outcome.HOLDS);
            assertThat(checkup.areas()).containsEntry(Area.WILL, Outcome.LEFT_OUT);
            assertThat(checkup.standing(Area.RESTART)).isEqualTo("not offered (needs --durable)");
            assertThat(checkup.scenarios()).isEqualTo(150);
        }
    }

    @Test
    void somebodyElsesBrokerGetsNoForbiddenPacketUnlessThatIsNamed() {
        try (Stage own = stage("mosquitto");
                Stage foreign = stage(own.bench().broker().endpoint().toString())) {
            CheckScope scope = new CheckScope(foreign);
            scope.protocols.add(Protocol.V5);
            scope.choose(AreaChoice.NONE.and(List.of("all")));
            assertThat(scope.rules().stream()
                            .flatMap(rule -> scope.testable(rule).values().stream())
                            .flatMap(List::stream))
                    .isNotEmpty()
                    .noneMatch(Exercise::offends);
            assertThat(scope.leftOut().orElseThrow()).contains("--with all,errors");
            scope.choose(AreaChoice.NONE.and(List.of("ALL", "errors")));
            assertThat(scope.testable(Rule.BAD_PUBLISH)).isNotEmpty();
            foreign.askVersion();
            assertThat(foreign.brokerVersion()).isPresent().isEqualTo(own.brokerVersion());
        }
    }

    @Test
    void aTimerThatMayRunOutDuringASlowStepEndsThePlayWithoutAVerdict() throws IOException {
        Script returnsInTime = script().resume()
                .subscribe(1)
                .testator(true, false)
                .with(Option.WILL_DELAY, 2)
                .act("C", ScenarioStep.Deed.DROP)
                .connect("C", true, null);
        try (Stage own = stage("mosquitto");
                Proxy proxy = new Proxy(own.bench().broker().endpoint());
                Stage slow = Suspects.stage(proxy.url(), Cap.NONE, Duration.ofSeconds(10), folder)) {
            AtomicInteger connects = new AtomicInteger();
            // The broker sees the last CONNECT only after the delay, and is right to send the will.
            proxy.tamper(packet -> {
                LockSupport.parkNanos(
                        packet.type() == Proxy.CONNECT && connects.incrementAndGet() == 4 ? 4_000_000_000L : 0);
                return 0;
            });
            PlayResult result = slow.play(
                    new Scenario(Protocol.V5, returnsInTime.steps), slow.pace.quick(Set.of(), false), Set.of());
            assertThat(result.fault()).isNull();
            assertThat(result.refusal()).isEqualTo(PlayEnded.TOO_SLOW);
        }
    }

    @Test
    @Tag("slow")
    void findsThatAWillOutlastsItsSession() {
        try (Stage stage = stage("mosquitto")) {
            Counterexample found = Suspects.hunt(
                            stage,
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
        try (Stage stage = stage(Suspects.frailMosquitto(folder))) {
            Counterexample found = Suspects.hunt(
                            stage,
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
        try (Stage own = stage("mosquitto");
                Proxy proxy = new Proxy(own.bench().broker().endpoint());
                Stage faulty = stage(proxy.url())) {
            fault.seed(proxy);
            Counterexample found = checker(faulty)
                    .check(
                            new Scenario(
                                    Protocol.V5,
                                    script().publish(2, true, 1).resume().subscribe(2).steps),
                            Defaults.CHECK_BUDGET)
                    .counterexamples()
                    .get(0);
            found.save(folder);
            assertThat(folder.resolve(found.name() + ".md"))
                    .content()
                    .contains("sends SUBSCRIBE \"bc/{run}\"", "gets SUBACK");
            assertThat(runScript(found, faulty)).isEqualTo(1);
            assertThat(folder.resolve("script.txt")).content().contains("The fault shows.");
            assertThat(runScript(found, own)).isZero();
        }
    }

    private int runScript(Counterexample found, Stage on) throws IOException, InterruptedException {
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
