package org.brokercast.bench.load;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.brokercast.bench.client.Packets;
import org.brokercast.bench.client.PayloadWriter;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.session.Group;
import org.jspecify.annotations.Nullable;

/** Writes one client's PUBLISH packets from bytes that were made beforehand. */
final class PublishWriter {
    private static final int USER_PROPERTY = 0x26;
    private static final int TOPIC_ALIAS = 0x23;
    private static final int ALIAS_BYTES = 3;
    private static final byte[] NO_TOPIC = {};

    private final Group group;
    private final IntFunction<byte[]> topics;
    private final PayloadWriter payloads;
    private final byte @Nullable [] userProperties;
    private final int header;
    private int mostAliases;
    private @Nullable BitSet aliasesSent;

    /** Takes the name of each of the client's topics. */
    PublishWriter(Group group, Protocol protocol, IntFunction<byte[]> topics, PayloadWriter payloads) {
        this.group = group;
        this.topics = topics;
        this.payloads = payloads;
        this.header = PublishHandler.PUBLISH << 4
                | group.qos() << 1
                | (group.setup().message().retained() ? 1 : 0);
        ByteBuf properties = Unpooled.buffer(0);
        group.setup().message().properties().forEach((key, value) -> {
            writeText(properties.writeByte(USER_PROPERTY), key.getBytes(StandardCharsets.UTF_8));
            writeText(properties, value.getBytes(StandardCharsets.UTF_8));
        });
        this.userProperties = protocol == Protocol.V5 ? ByteBufUtil.getBytes(properties) : null;
    }

    private static void writeText(ByteBuf out, byte[] text) {
        out.writeShort(text.length).writeBytes(text);
    }

    /** Aliases last for one connection. */
    void connected(MqttConnAckMessage connack) {
        if (group.setup().message().aliased()) {
            mostAliases = Packets.property(connack, MqttProperties.MqttPropertyType.TOPIC_ALIAS_MAXIMUM, 0);
            aliasesSent = new BitSet();
        }
    }

    void write(ByteBuf out, int topic, int id, long stampHigh, int stampLow, ByteBuf scratch, SplittableRandom random) {
        int payloadBytes = group.payload().pickBytes(random.nextDouble());
        if (payloads.templated()) {
            payloads.write(scratch.clear(), payloadBytes, stampHigh, stampLow, random);
            writeHeaders(out, topic, id, scratch.readableBytes());
            out.writeBytes(scratch);
        } else {
            writeHeaders(out, topic, id, payloadBytes);
            payloads.write(out, payloadBytes, stampHigh, stampLow, random);
        }
    }

    private void writeHeaders(ByteBuf out, int topic, int id, int payloadBytes) {
        BitSet aliases = topic < mostAliases ? aliasesSent : null;
        byte[] name = aliases != null && aliases.get(topic) ? NO_TOPIC : topics.apply(topic);
        int propertyBytes = userProperties == null ? 0 : userProperties.length + (aliases == null ? 0 : ALIAS_BYTES);
        int lengthDigits = userProperties == null ? 0 : propertyBytes < 1 << 7 ? 1 : propertyBytes < 1 << 14 ? 2 : 3;
        int length = 2 + name.length + (id == 0 ? 0 : 2) + lengthDigits + propertyBytes + payloadBytes;
        writeText(PublishHandler.writeNumber(out.ensureWritable(length + 5).writeByte(header), length), name);
        if (id != 0) {
            out.writeShort(id);
        }
        if (userProperties != null) {
            PublishHandler.writeNumber(out, propertyBytes).writeBytes(userProperties);
        }
        if (aliases != null) {
            aliases.set(topic);
            out.writeByte(TOPIC_ALIAS).writeShort(topic + 1);
        }
    }
}
