package org.brokercast.check.packets;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttConnectVariableHeader;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import io.netty.handler.codec.mqtt.MqttSubAckMessage;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.MessageProperties;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;

/** Puts the bytes of a packet into words. */
final class PacketText {
    private PacketText() {}

    /** The protocol is that of the connection's CONNECT. */
    static String of(byte[] packet, Protocol protocol) {
        // The decoder learns the protocol from a CONNECT.
        EmbeddedChannel codec = new EmbeddedChannel(new MqttDecoder(Packets.LARGEST_BYTES), MqttEncoder.INSTANCE);
        try {
            codec.writeOutbound(Packets.connect(protocol, "a", true, 0, 0).build());
            codec.writeInbound(Unpooled.wrappedBuffer(packet));
            MqttMessage message = codec.readInbound();
            return message == null || message.decoderResult().isFailure() ? "a malformed packet" : tell(message);
        } finally {
            codec.finishAndReleaseAll();
        }
    }

    private static String tell(MqttMessage message) {
        List<String> parts = new ArrayList<>();
        if (message instanceof MqttConnectMessage connect) {
            tellConnect(connect, parts);
        } else if (message instanceof MqttConnAckMessage connack) {
            parts.add("session present " + (connack.variableHeader().isSessionPresent() ? 1 : 0));
            tell(connack.variableHeader().properties(), "", parts);
        } else if (message instanceof MqttPublishMessage publish) {
            tellPublish(publish, parts);
        } else if (message instanceof MqttSubscribeMessage subscribe) {
            subscribe.payload().topicSubscriptions().forEach(wanted -> {
                MqttSubscriptionOption option = wanted.option();
                parts.add(TopicNames.quote(wanted.topicFilter()) + ", QoS "
                        + option.qos().value() + (option.isNoLocal() ? ", No Local" : "")
                        + (option.isRetainAsPublished() ? ", Retain As Published" : "")
                        + (option.retainHandling().value() > 0
                                ? ", Retain Handling " + option.retainHandling().value()
                                : ""));
            });
            tell(subscribe.idAndPropertiesVariableHeader().properties(), "", parts);
        } else if (message instanceof MqttUnsubscribeMessage unsubscribe) {
            unsubscribe.payload().topics().forEach(filter -> parts.add(TopicNames.quote(filter)));
        } else if (message.variableHeader() instanceof MqttReasonCodeAndPropertiesVariableHeader header) {
            tell(header.properties(), "", parts);
        }
        if (Packets.idOf(message) > 0) {
            parts.add("id " + Packets.idOf(message));
        }
        if (Packets.reasonOf(message) > 0 || message instanceof MqttSubAckMessage) {
            parts.add(Units.format("code 0x%02X", Packets.reasonOf(message)));
        }
        return (message.fixedHeader().messageType() + " " + String.join(", ", parts)).strip();
    }

    private static void tellConnect(MqttConnectMessage connect, List<String> parts) {
        MqttConnectVariableHeader header = connect.variableHeader();
        parts.add("client id " + TopicNames.quote(connect.payload().clientIdentifier()));
        parts.add("clean " + (header.isCleanSession() ? 1 : 0));
        parts.add("keep-alive " + header.keepAliveTimeSeconds());
        tell(header.properties(), "", parts);
        if (header.isWillFlag()) {
            parts.add("will on " + TopicNames.quote(connect.payload().willTopic()) + " at QoS " + header.willQos()
                    + (header.isWillRetain() ? ", retained" : ""));
            tell(connect.payload().willProperties(), "its ", parts);
        }
    }

    private static void tellPublish(MqttPublishMessage publish, List<String> parts) {
        MqttFixedHeader header = publish.fixedHeader();
        int bytes = publish.payload().readableBytes();
        String start = publish.payload().toString(0, Math.min(bytes, Message.USUAL_BYTES), StandardCharsets.ISO_8859_1);
        String name = start.matches("(?s)m\\d+:.*") ? StringUtils.substringBefore(start, ":") : bytes + " bytes";
        parts.add(name + " on " + TopicNames.quote(publish.variableHeader().topicName()));
        parts.add("QoS " + header.qosLevel().value() + (header.isRetain() ? ", RETAIN" : "")
                + (header.isDup() ? ", DUP" : ""));
        tell(publish.variableHeader().properties(), "", parts);
        if (header.qosLevel().value() > 0) {
            parts.add("id " + publish.variableHeader().packetId());
        }
        publish.release();
    }

    private static void tell(MqttProperties properties, String whose, List<String> parts) {
        for (MqttPropertyType type : MqttPropertyType.values()) {
            List<String> values = MessageProperties.values(properties, type);
            if (!values.isEmpty()) {
                parts.add(whose + MessageProperties.name(type).replaceFirst("^will ", "") + " "
                        + String.join(" ", values));
            }
        }
    }
}
