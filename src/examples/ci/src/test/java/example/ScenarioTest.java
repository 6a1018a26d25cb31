package example;

import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import org.brokercast.bench.check.Scenario;
import org.brokercast.bench.junit.MqttArbitraries;
import org.brokercast.bench.junit.TestBroker;

class ScenarioTest {
    static final TestBroker BROKER = TestBroker.of("embedded");

    @Property(tries = 20, seed = "1", shrinking = ShrinkingMode.OFF)
    void keepsToTheStandard(@ForAll("scenarios") Scenario scenario) {
        BROKER.behaviour().check(scenario);
    }

    @Provide
    Arbitrary<Scenario> scenarios() {
        return MqttArbitraries.scenarios();
    }

    @AfterContainer
    static void stop() {
        BROKER.close();
    }
}
