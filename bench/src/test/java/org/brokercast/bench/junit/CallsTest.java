package org.brokercast.bench.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.junit.jupiter.api.Test;

class CallsTest {
    @Test
    void aTestIsToldOfCallsAndNotOfFlags() {
        try (TestBroker broker = TestBroker.of("mqtts://127.0.0.1:1").with("keyFile", "mine.key")) {
            for (ThrowingCallable use : List.<ThrowingCallable>of(
                    broker::url,
                    broker.behaviour()::check,
                    broker.latency(1, 0.9, Duration.ofSeconds(1))::check,
                    broker.cpuCostWithin(5, broker)::check)) {
                assertThatThrownBy(use)
                        .isInstanceOf(InputException.class)
                        .hasMessage(
                                "A client certificate needs both with(\"certFile\", ...) and with(\"keyFile\", ...).");
            }
        }
    }

    @Test
    void aSuggestedValueIsAnArgument() {
        assertThat(Calls.in("Add " + Setting.PROTOCOL.at("3.1.1") + ", or raise " + Setting.DEADLINE + "."))
                .isEqualTo("Add protocol(\"3.1.1\"), or raise deadline(...).");
    }
}
