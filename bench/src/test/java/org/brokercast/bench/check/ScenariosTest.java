package org.brokercast.bench.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.brokercast.bench.junit.MqttArbitraries;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenariosTest {
    private static final Path STORED = Path.of("src/test/resources/counterexample-v1.json");

    @Provide
    Arbitrary<Scenario> scenarios() {
        return MqttArbitraries.scenarios();
    }

    @Property(tries = 200, seed = "1")
    void everyNameHasTheRunAsALevelAndEveryStepSurvivesStorage(@ForAll("scenarios") Scenario scenario) {
        for (Step step : scenario.steps()) {
            step.name().ifPresent(name -> assertThat(Names.levels(name).get(1)).isEqualTo(Names.RUN));
            assertThat(Documents.fromTree(Documents.toTree(step), Step.class, ""))
                    .isEqualTo(step);
        }
    }

    @Property(tries = 30, seed = "1")
    void shrinkingEndsAtTheLeastScenarioThatFails(@ForAll("scenarios") Scenario scenario) {
        Predicate<Scenario> fails = tried ->
                tried.steps().stream().anyMatch(step -> step instanceof Step.Publish publish && publish.qos() > 0);
        Assume.that(fails.test(scenario));
        assertThat(Shrinker.shrink(scenario, tried -> Optional.of(tried).filter(fails), () -> false)
                        .steps())
                .containsExactly(
                        new Step.Connect("A", true, false, null),
                        new Step.Publish("A", "bc/{run}", 1, false, 1, 8, false));
    }

    @Test
    void version1OfACounterexampleOpens() {
        Counterexample stored = Counterexample.read(STORED);
        assertThat(stored.rule()).isEqualTo(Rule.OFFLINE_QUEUE);
        assertThat(stored.scenario().steps())
                .hasSameSizeAs(stored.steps())
                .contains(new Step.Act("A", Step.Deed.DISCONNECT));
    }

    @ParameterizedTest
    @CsvSource({
        "'/{run}','',must have {run}",
        "'\"qos\" : 1','\"qos\" : 3',qos must lie",
        "'\"B\"','\"Bob\"',capital letter",
        "'\"connect\"','\"jump\"',step 1",
        "'\"version\" : 1','\"version\" : 2',Upgrade",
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
}
