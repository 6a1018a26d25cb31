package org.brokercast.engine.mqtt;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointTest {
    @ParameterizedTest
    @CsvSource({
        "tcp://localhost, mqtt://localhost:1883",
        "TCP://[::1]:1884, mqtt://[::1]:1884",
        "ssl://localhost, mqtts://localhost:8883",
        "tls://localhost:443, mqtts://localhost:443"
    })
    void pahosSchemesMeanOurs(String written, String meant) {
        assertThat(Endpoint.parse(written)).hasToString(meant);
    }
}
