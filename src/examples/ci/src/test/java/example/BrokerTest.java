package example;

import java.time.Duration;
import org.brokercast.bench.junit.TestBroker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BrokerTest {
    @RegisterExtension
    static final TestBroker BROKER = TestBroker.of("mosquitto").cpu(Integer.getInteger("cpu", 0));

    @Test
    void keepsToTheStandard() {
        BROKER.behaviour().skip("overlap-qos").budget(Duration.ofSeconds(20)).check();
    }

    @Test
    void nineInTenSessionsOfTwentyClientsStayWithin30Ms() {
        BROKER.latency(20, 0.9, Duration.ofMillis(30))
                .think("0..20ms")
                .budget(Duration.ofMinutes(3))
                .check();
    }
}
