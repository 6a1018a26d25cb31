package org.brokercast.check.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.brokercast.check.generate.ScenarioArbitraries;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Publish;
import org.brokercast.engine.mqtt.Protocol;

class ShrinkerTest {
    @Provide
    Arbitrary<Scenario> scenarios() {
        return Arbitraries.oneOf(ScenarioArbitraries.of(Protocol.V311), ScenarioArbitraries.of(Protocol.V5));
    }

    @Property(tries = 30, seed = "1")
    void shrinkingEndsAtTheLeastScenarioThatFails(@ForAll("scenarios") Scenario scenario) {
        Predicate<Scenario> fails =
                tried -> tried.steps().stream().anyMatch(step -> step instanceof Publish publish && publish.qos() > 0);
        Assume.that(fails.test(scenario));
        assertThat(Shrinker.shrink(
                                scenario,
                                any -> 1,
                                tried -> tried.stream().filter(fails).findFirst(),
                                () -> false)
                        .steps())
                .containsExactly(Connect.fresh("A"), new Publish("A", "bc/{run}", 1, false));
    }
}
