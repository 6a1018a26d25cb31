package org.brokercast.check.generate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.brokercast.check.play.BrokerLimits;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioFeature;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Offence;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScenariosTest {
    private static final Path STORED = Path.of("src/test/resources/counterexample-v1.json");

    @Provide
    Arbitrary<Scenario> scenarios() {
        return Arbitraries.oneOf(ScenarioArbitraries.of(Protocol.V311), ScenarioArbitraries.of(Protocol.V5));
    }

    @Property(tries = 200, seed = "1")
    void everyNameHasTheRunAsALevelAndEveryStepSurvivesStorage(@ForAll("scenarios") Scenario scenario) {
        for (ScenarioStep step : scenario.steps()) {
            step.name()
                    .ifPresent(
                            name -> assertThat(TopicNames.levels(name).get(1)).isEqualTo(TopicNames.RUN));
            assertThat(Documents.fromTree(Documents.toTree(step), ScenarioStep.class, ""))
                    .isEqualTo(step);
        }
    }

    @Test
    void version1OfACounterexampleOpens() {
        Counterexample stored = Counterexample.read(STORED);
        assertThat(stored.rule()).isEqualTo(Rule.OFFLINE_QUEUE);
        assertThat(stored.scenario().steps())
                .hasSameSizeAs(stored.steps())
                .contains(ScenarioStep.Deed.DISCONNECT.by("A"));
    }

    @ParameterizedTest
    @CsvSource({
        "'/{run}','',must have {run}",
        "'\"qos\" : 1','\"qos\" : 3',qos must lie",
        "'\"B\"','\"Bob\"',capital letter",
        "'\"connect\"','\"jump\"',step 1",
        "'\"version\" : 1','\"version\" : 3',Upgrade",
        "'\"steps\"','\"stairs\"',1 to 200 steps",
        "'\"filter\"','\"x\"',step 2"
    })
    void aDamagedCounterexampleIsRefusedByFileAndCause(String text, String damage, String words, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(
                folder.resolve("edited.json"), Files.readString(STORED).replace(text, damage));
        assertThatThrownBy(() -> Counterexample.read(file))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("edited.json", words);
    }

    @ParameterizedTest
    @EnumSource
    void everyRuleHasAnExerciseThatCanBePlayed(Rule rule) {
        assertThat(Exercise.testing(rule)).anyMatch(exercise -> exercise.existsIn(Protocol.V5));
    }

    /** The exercises follow a broker on which each of them comes up. To accept a change, delete the file and run this twice. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aSeedGivesTheScenariosOfItsGoldenFile(long seed) throws IOException {
        ScenarioSource source = new ScenarioSource(seed);
        Map<Protocol, RuleEvidence> evidence =
                Map.of(Protocol.V311, new RuleEvidence(), Protocol.V5, new RuleEvidence());
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 8; i++) {
            Protocol protocol = i % 2 == 0 ? Protocol.V311 : Protocol.V5;
            List<Exercise> aims = evidence.get(protocol).nextAims(exercise -> true);
            text.append(source.next(protocol, aims)).append("\n\n");
            evidence.get(protocol).add(aims.stream().map(aim -> aim.situation()).collect(Collectors.toSet()));
        }
        Path golden = Path.of("src/test/resources/scenarios/seed-" + seed + ".txt");
        if (!Files.exists(golden)) {
            Documents.writeText(golden, text.toString());
            throw new AssertionError(golden + " was missing and has been written. Read it, and commit it.");
        }
        assertThat(text.toString()).isEqualTo(Files.readString(golden));
    }

    @Property(tries = 100, seed = "1")
    void noScenarioIsDeeperThanTheProbeAndEachFeatureCanBeRemovedForGood(@ForAll("scenarios") Scenario scenario) {
        assertThat(new BrokerLimits(Set.of(), BrokerLimits.MOST_LEVELS, ScenarioStep.Publish.MOST_BYTES, 1)
                        .fit(scenario))
                .isEqualTo(scenario);
        for (ScenarioFeature feature : ScenarioFeature.values()) {
            Scenario without = feature.removeFrom(scenario);
            assertThat(feature.removeFrom(without)).as(feature.name()).isEqualTo(without);
        }
    }

    @Test
    void version2OfACounterexampleOpens() {
        Counterexample stored = Counterexample.read(Path.of("src/test/resources/counterexample-v2.json"));
        assertThat(stored.scenario().steps()).anyMatch(step -> step.options().get(Option.WILL_DELAY) == 60);
        assertThat(stored.packets()).anyMatch(packet -> packet.text().startsWith("CONNECT"));
    }

    @Property(tries = 50, seed = "1")
    void theStepsOfEveryAreaSurviveStorageAndCanBePlayedAsTheyStand(
            @ForAll("scenarios") Scenario scenario, @ForAll long seed) {
        AreaVariations variations = new AreaVariations(new Random(seed));
        Scenario varied = variations.around(new ScenarioStep.Wait("A", 1), scenario);
        for (Area area : Area.values()) {
            varied = variations.apply(area, varied);
        }
        List<ScenarioStep> stored = varied.steps().stream()
                .map(step -> Documents.fromTree(Documents.toTree(step), ScenarioStep.class, ""))
                .toList();
        assertThat(varied.with(stored)).isEqualTo(varied);
    }

    @Test
    void anAliasIsStaleOnlyOnAnotherConnection() {
        Script script = new Script("bc/{run}", new Random(1))
                .resume()
                .publish(1)
                .by("A")
                .with(Option.TOPIC_ALIAS)
                .add(new ScenarioStep.Offend("A", Offence.STALE_ALIAS));
        assertThat(new Scenario(Protocol.V5, script.steps).steps()).hasSize(2);
        script.resume().add(new ScenarioStep.Offend("A", Offence.STALE_ALIAS));
        assertThat(new Scenario(Protocol.V5, script.steps).steps()).hasSize(4);
    }
}
