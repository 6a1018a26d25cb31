package org.brokercast.engine.drive;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.publish.PayloadWriter;
import org.brokercast.engine.publish.PublishHandler;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.model.workload.Group;
import org.jspecify.annotations.Nullable;

/** Writes one client's PUBLISH packets from bytes that were made beforehand. */
public final class PublishWriter {
    private static final int USER_PROPERTY = 0x26;
    private static final int TOPIC_ALIAS = 0x23;
    private static final int ALIAS_BYTES = 3;
    private static final int AGAIN = 0b1000;

    private final SharedState shared;
    private final Group group;
    private final int firstStream;
    private final TopicNames topics;
    private final PayloadWriter payloads;
    private final byte @Nullable [] userProperties;
    private final int header;
    private int mostAliases;
    private @Nullable BitSet aliasesSent;

    PublishWriter(SharedState shared, int client, PayloadWriter payloads) {
        this.shared = shared;
        this.group = shared.plan.roster().group(client);
        this.firstStream = shared.streams.first(client);
        this.topics = shared.topicNames(client);
        this.payloads = payloads;
        this.header = PublishHandler.PUBLISH << 4
                | group.qos() << 1
                | (group.setup().message().retained() ? 1 : 0);
        ByteBuf properties = Unpooled.buffer(0);
        group.setup().message().properties().forEach((key, value) -> {
            writeText(properties.writeByte(USER_PROPERTY), key.getBytes(StandardCharsets.UTF_8));
            writeText(properties, value.getBytes(StandardCharsets.UTF_8));
        });
        this.userProperties = shared.site.protocol() == Protocol.V5 ? ByteBufUtil.getBytes(properties) : null;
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

    public String topicName(int topic) {
        return topics.get(topic).toString(StandardCharsets.UTF_8);
    }

    /** A publish that is {@code stale} gets the flag of a repeated one, and the same payload as before. */
    void write(ByteBuf out, InFlight.Publish publish, ByteBuf scratch) {
        if (payloads.templated()) {
            writePayload(scratch.clear(), publish);
            writeHeaders(out, publish, scratch.readableBytes());
            out.writeBytes(scratch);
        } else {
            writeHeaders(out, publish, publish.bytes);
            writePayload(out, publish);
        }
    }

    public void writePayload(ByteBuf out, InFlight.Publish publish) {
        int time = Stamps.time(publish.plannedMs);
        long high = shared.stamps.high(firstStream + publish.topic, publish.round, publish.number, time);
        payloads.write(out, publish.bytes, high, time, shared.epochMs(publish.sentMs), publish.sequence);
    }

    private void writeHeaders(ByteBuf out, InFlight.Publish publish, int payloadBytes) {
        int topic = publish.topic;
        int id = publish.id;
        BitSet aliases = topic < mostAliases ? aliasesSent : null;
        int nameBytes =
                aliases != null && aliases.get(topic) ? 0 : topics.get(topic).capacity();
        int propertyBytes = userProperties == null ? 0 : userProperties.length + (aliases == null ? 0 : ALIAS_BYTES);
        int lengthDigits = userProperties == null ? 0 : propertyBytes < 1 << 7 ? 1 : propertyBytes < 1 << 14 ? 2 : 3;
        int length = 2 + nameBytes + (id == 0 ? 0 : 2) + lengthDigits + propertyBytes + payloadBytes;
        PublishHandler.writeNumber(
                        out.ensureWritable(length + 5).writeByte(header | (publish.stale ? AGAIN : 0)), length)
                .writeShort(nameBytes)
                .writeBytes(topics.get(topic), 0, nameBytes);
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
