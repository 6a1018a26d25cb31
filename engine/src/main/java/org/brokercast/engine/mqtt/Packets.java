package org.brokercast.engine.mqtt;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPubReplyMessageVariableHeader;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import io.netty.handler.codec.mqtt.MqttReasonCodes;
import io.netty.handler.codec.mqtt.MqttSubAckMessage;
import io.netty.handler.codec.mqtt.MqttUnsubAckMessage;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.util.List;
import java.util.Optional;
import org.brokercast.model.workload.Payload;

/** Makes and takes apart Netty's MQTT packets. */
public final class Packets {
    public static final int LAST_ID = 0xFFFF;

    /** Reason codes from this one on are refusals. */
    public static final int FIRST_ERROR = 0x80;

    public static final int NOT_AUTHORIZED = 0x87;

    public static final int LARGEST_BYTES = Payload.MOST_BYTES + (1 << 17);

    private Packets() {}

    /** A CONNECT without a login or a will. MQTT 3.1.1 has no session expiry, and leaves it out. */
    public static MqttMessageBuilders.ConnectBuilder connect(
            Protocol protocol, String clientId, boolean clean, int keepAliveSeconds, int expirySeconds) {
        MqttProperties properties = new MqttProperties();
        properties.add(new MqttProperties.IntegerProperty(
                MqttProperties.MqttPropertyType.SESSION_EXPIRY_INTERVAL.value(), expirySeconds));
        return MqttMessageBuilders.connect()
                .protocolVersion(protocol == Protocol.V5 ? MqttVersion.MQTT_5 : MqttVersion.MQTT_3_1_1)
                .clientId(clientId)
                .cleanSession(clean)
                .keepAlive(keepAliveSeconds)
                .properties(properties);
    }

    public static MqttMessage subscribe(int id, String filter, int qos) {
        return MqttMessageBuilders.subscribe()
                .messageId(id)
                .addSubscription(MqttQoS.valueOf(qos), filter)
                .build();
    }

    public static MqttMessage unsubscribe(int id, String filter) {
        return MqttMessageBuilders.unsubscribe()
                .messageId(id)
                .addTopicFilter(filter)
                .build();
    }

    public static MqttMessage publish(int id, String topic, byte[] payload, int qos, boolean retain, boolean again) {
        return publish(new MqttPublishVariableHeader(topic, id), payload, qos, retain, again);
    }

    public static MqttMessage publish(
            MqttPublishVariableHeader header, byte[] payload, int qos, boolean retain, boolean again) {
        return new MqttPublishMessage(
                new MqttFixedHeader(MqttMessageType.PUBLISH, again, MqttQoS.valueOf(qos), retain, 0),
                header,
                Unpooled.wrappedBuffer(payload));
    }

    /** A PUBACK, PUBREC, PUBREL or PUBCOMP. */
    public static MqttMessage reply(MqttMessageType type, int id) {
        MqttQoS flags = type == MqttMessageType.PUBREL ? MqttQoS.AT_LEAST_ONCE : MqttQoS.AT_MOST_ONCE;
        return new MqttMessage(new MqttFixedHeader(type, false, flags, false, 0), MqttMessageIdVariableHeader.from(id));
    }

    /** The packet id of an acknowledgement, or 0 for a packet that is none. */
    public static int idOf(MqttMessage message) {
        return message.variableHeader() instanceof MqttMessageIdVariableHeader header ? header.messageId() : 0;
    }

    /** The first reason code, or 0 for a packet without one. */
    public static int reasonOf(MqttMessage message) {
        if (message instanceof MqttConnAckMessage connack) {
            return Byte.toUnsignedInt(
                    connack.variableHeader().connectReturnCode().byteValue());
        } else if (message instanceof MqttSubAckMessage suback) {
            // Netty has null for a code that the standard lacks.
            List<MqttReasonCodes.SubAck> codes = suback.payload().typedReasonCodes();
            return codes.isEmpty() || codes.get(0) == null
                    ? FIRST_ERROR
                    : Byte.toUnsignedInt(codes.get(0).byteValue());
        } else if (message instanceof MqttUnsubAckMessage unsuback && unsuback.payload() != null) {
            return unsuback.payload().unsubscribeReasonCodes().stream()
                    .findFirst()
                    .orElse((short) 0);
        } else if (message.variableHeader() instanceof MqttPubReplyMessageVariableHeader reply) {
            return Byte.toUnsignedInt(reply.reasonCode());
        } else if (message.variableHeader() instanceof MqttReasonCodeAndPropertiesVariableHeader header) {
            return Byte.toUnsignedInt(header.reasonCode());
        }
        return 0;
    }

    /** A number that a CONNACK declares. An unsigned one beyond the range of int counts as the largest int. */
    public static int property(MqttConnAckMessage connack, MqttProperties.MqttPropertyType type, int absent) {
        return connack.variableHeader().properties().getProperty(type.value())
                        instanceof MqttProperties.IntegerProperty found
                ? (int) Math.min(Integer.MAX_VALUE, Integer.toUnsignedLong(found.value()))
                : absent;
    }

    /** A text that a CONNACK or a DISCONNECT carries. */
    public static Optional<String> text(MqttMessage packet, MqttProperties.MqttPropertyType type) {
        MqttProperties properties = MqttProperties.NO_PROPERTIES;
        if (packet instanceof MqttConnAckMessage connack) {
            properties = connack.variableHeader().properties();
        } else if (packet.variableHeader() instanceof MqttReasonCodeAndPropertiesVariableHeader header) {
            properties = header.properties();
        }
        return properties.getProperty(type.value()) instanceof MqttProperties.StringProperty found
                ? Optional.of(found.value())
                : Optional.empty();
    }

    /** Whether the code of a CONNACK says that the broker is busy, as EMQX is while it cleans up after the same client id. */
    public static boolean busy(int code) {
        return code == 0x03 || code == 0x89;
    }
}
