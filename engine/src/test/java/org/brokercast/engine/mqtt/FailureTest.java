package org.brokercast.engine.mqtt;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureTest {
    @ParameterizedTest
    @CsvSource({"Connection reset,HUNG_UP", "Broken pipe,HUNG_UP", "Connection refused,OTHER"})
    void aSocketsErrorTellsWhetherTheOtherSideHungUp(String words, Failure.Cause cause) {
        assertThat(Failure.of(new IOException(words)).cause()).isEqualTo(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "0x01,OTHER_PROTOCOL",
        "0x84,OTHER_PROTOCOL",
        "0x02,IDENTITY_REFUSED",
        "0x87,IDENTITY_REFUSED",
        "0x88,OTHER"
    })
    void aConnackTellsItsCauseByItsCodeWhateverTheBrokerSays(int code, Failure.Cause cause) {
        MqttProperties words = new MqttProperties();
        words.add(new MqttProperties.StringProperty(
                MqttProperties.MqttPropertyType.REASON_STRING.value(), "client id not valid, protocol version reset"));
        MqttConnAckMessage connack = MqttMessageBuilders.connAck()
                .returnCode(MqttConnectReturnCode.valueOf((byte) code))
                .properties(words)
                .build();
        ConnectRequest request =
                new ConnectRequest(Protocol.V5, Device.plain("c", Optional.empty(), 0), Connection.Start.PURGE);

        assertThat(Reasons.ofConnect(request, connack).cause()).isEqualTo(cause);
    }
}
