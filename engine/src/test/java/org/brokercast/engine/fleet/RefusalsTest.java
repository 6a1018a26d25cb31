package org.brokercast.engine.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttReasonCodes;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Packets;
import org.junit.jupiter.api.Test;

class RefusalsTest {
    @Test
    void everyCodeOfTheStandardHasWordsOfItsOwn() {
        IntStream codes = Stream.of(
                        Stream.of(MqttConnectReturnCode.values()).map(MqttConnectReturnCode::byteValue),
                        Stream.of(MqttReasonCodes.Disconnect.values()).map(code -> code.byteValue()),
                        Stream.of(MqttReasonCodes.PubAck.values()).map(code -> code.byteValue()),
                        Stream.of(MqttReasonCodes.PubComp.values()).map(code -> code.byteValue()),
                        Stream.of(MqttReasonCodes.SubAck.values()).map(code -> code.byteValue()))
                .flatMap(some -> some)
                .mapToInt(Byte::toUnsignedInt)
                .filter(code -> code >= Packets.FIRST_ERROR)
                .distinct();

        assertThat(codes.mapToObj(code -> Refusals.reason(code).replaceAll(" \\(.*", "")))
                .hasSize(0xA2 - 0x80 + 1)
                .doesNotHaveDuplicates()
                .noneMatch(words -> Refusals.reason(0xFF).startsWith(words));
    }

    @Test
    void onlyADenialIsBlamedOnTheAcl() {
        Device device = Device.plain("id", Optional.empty(), 60);

        assertThat(IntStream.rangeClosed(0x80, 0xA2)
                        .filter(code -> Refusals.topic(device, "subscribe to", "a", code)
                                .contains("ACL")))
                .containsExactly(0x80, 0x87);
        assertThat(IntStream.range(0, 256).filter(Refusals::isQuota)).containsExactly(0x96, 0x97, 0x9F);
    }

    @Test
    void aBrokersWordsCanNeitherSteerNorFillATerminal() {
        MqttProperties properties = new MqttProperties();
        properties.add(new MqttProperties.StringProperty(
                MqttProperties.MqttPropertyType.REASON_STRING.value(), "\033[2J\nfull" + "!".repeat(5000)));

        assertThat(Refusals.reason(MqttMessageBuilders.disconnect()
                        .reasonCode((byte) 0x97)
                        .properties(properties)
                        .build()))
                .startsWith("quota exceeded (0x97), with the words \"[2J full!")
                .hasSizeLessThan(300);
    }
}
