package org.brokercast.bench.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.brokercast.check.SeededFault;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.InputException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TestBrokerTest {
    @RegisterExtension
    static final TestBroker BROKER = TestBroker.of("mosquitto").warmup(Duration.ZERO);

    @BeforeEach
    void needsMosquitto() {
        Needs.program("mosquitto");
    }

    private static Latency requirement(TestBroker broker, long withinMs) {
        return broker.latency(4, 0.5, Duration.ofMillis(withinMs))
                .margin(0.4)
                .think("0..5ms")
                .budget(Duration.ofMinutes(1));
    }

    @Test
    void aRequirementThatHoldsPassesAndAKnownDelayFailsIt() throws IOException {
        requirement(BROKER, 5000).check();
        try (Proxy proxy = new Proxy(Endpoint.parse(BROKER.url()));
                TestBroker slow = TestBroker.of(proxy.url()).warmup(Duration.ZERO)) {
            proxy.inject(packet -> 40);
            assertThatThrownBy(requirement(slow, 10)::check)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("within 10 ms: fails");
        }
    }

    @Test
    @Tag("slow")
    void aRequirementDoesNotPassAtALowerQos(@TempDir Path folder) throws IOException {
        Path config = Files.writeString(
                folder.resolve("low.conf"), "listener {port} {bind}\nallow_anonymous true\nmax_qos 0\n");
        try (TestBroker low = TestBroker.of("mosquitto").with("config", config).warmup(Duration.ZERO)) {
            assertThatThrownBy(requirement(low, 5000)::check)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll("undecided", "not run at QoS 1");
        }
    }

    @Test
    void rulesAreThoseOfTheCommandLine() throws IOException {
        try (Proxy proxy = new Proxy(Endpoint.parse(BROKER.url()));
                TestBroker slow = TestBroker.of(proxy.url()).warmup(Duration.ZERO)) {
            proxy.inject(packet -> 8);
            Latency rules = slow.require(4, "p50<5s", "subscribe.p50<1ms", "duplicated=0")
                    .margin(0.4)
                    .think("0..5ms")
                    .budget(Duration.ofMinutes(1));
            assertThatThrownBy(rules::check)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll(
                            "publish operations within 5000 ms: holds",
                            "subscribe operations within 1 ms: fails",
                            "duplicated=0: holds");
        }
        assertThatThrownBy(BROKER.require(4, "recovery<1s")::check)
                .isInstanceOf(InputException.class)
                .hasMessageContaining("cannot be judged");
    }

    @Test
    void undecidedIsNoPass() {
        assertThatThrownBy(BROKER.latency(4, 0.999, Duration.ofSeconds(5))
                        .think("0..5ms")
                        .budget(Duration.ofMillis(200))::check)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("within 5000 ms: undecided. The time ran out", "a longer budget()")
                .hasMessageNotContaining("--");
        assertThatThrownBy(BROKER.behaviour().with("restart").budget(Duration.ZERO)::check)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("undecided", "budget(...)", "with(\"durable\", true)", "with(\"all\")")
                .hasMessageNotContaining("--");
    }

    @Test
    void aFaultFailsTheTestWithItsStory() throws IOException {
        Path stored = Path.of("../check/src/test/resources/counterexample-v1.json");
        BROKER.behaviour().replay(stored);
        try (Proxy proxy = new Proxy(Endpoint.parse(BROKER.url()));
                TestBroker faulty = TestBroker.of(proxy.url())) {
            SeededFault.DENIES_THE_SESSION.seed(proxy);
            assertThatThrownBy(() -> faulty.behaviour().replay(stored))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll("Rule session-present", "A disconnects", "The counterexamples are in");
        }
    }

    @Test
    void aRunningBrokerTakesNoMoreSettings() {
        assertThat(BROKER.url()).startsWith("mqtt://127.0.0.1:");
        assertThatThrownBy(() -> BROKER.cpu(5)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aLatencyTestOfDaysIsRefusedWithoutABudget() {
        assertThatThrownBy(BROKER.latency(1, 0.9999, Duration.ofSeconds(1)).think("10s..20s")::check)
                .isInstanceOf(InputException.class)
                .hasMessageContaining("give it a budget");
    }

    @Test
    void areasAreNamedAsOnTheCommandLine() {
        assertThatThrownBy(() -> BROKER.behaviour().with("shard")).hasMessageContaining("Did you mean shared?");
        try (TestBroker fresh = TestBroker.of("mosquitto")) {
            assertThatThrownBy(fresh.behaviour().with("aliases").scenarios(20)::check)
                    .hasMessageContaining("message by alias")
                    .hasMessageNotContaining("not offered");
        }
    }
}
