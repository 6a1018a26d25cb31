package org.brokercast.engine.drive;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import org.brokercast.engine.ledger.Lookalikes;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.publish.Filler;
import org.brokercast.engine.publish.PayloadWriter;
import org.brokercast.engine.publish.PublishHandler;
import org.brokercast.engine.publish.PublishProperty;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.model.workload.MessageForm;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Payload;
import org.jspecify.annotations.Nullable;

/** Writes the PUBLISH packets of one client's stream from bytes that were made beforehand. */
public final class PublishWriter {
    private static final int ALIAS_BYTES = 3;
    private static final int CORRELATION_BYTES = 3 + Payload.STAMP_BYTES;
    private static final int AGAIN = 0b1000;

    public final MessageStream stream;

    /** That of its first topic, which those of the others follow. */
    final int firstLane;

    final boolean leavesCopies;

    /** Its messages so far. */
    long count;

    private final SharedState shared;
    private final int firstAddress;
    private final TopicNames topics;
    private final PayloadWriter payloads;
    private final byte @Nullable [] properties;
    private final boolean correlated;
    private final int header;
    private int firstAlias;
    private int mostAliases;
    private @Nullable BitSet aliasesSent;

    /** {@code properties} are those that all messages of the stream have, and are absent before MQTT 5. */
    PublishWriter(
            SharedState shared,
            MessageStream stream,
            int client,
            PayloadWriter payloads,
            byte @Nullable [] properties) {
        this.shared = shared;
        this.stream = stream;
        this.leavesCopies = stream.leavesCopies(shared.plan.roster().streams());
        this.firstLane = shared.lanes.first(stream, client);
        this.firstAddress = shared.lanes.topicOf(firstLane);
        this.topics = shared.topicNames(stream, client);
        this.payloads = payloads;
        this.header = PublishHandler.PUBLISH << 4
                | stream.qos() << 1
                | (stream.message().retained() ? 1 : 0);
        this.correlated = shared.lanes.asks(stream) || stream.trigger() instanceof MessageStream.Answering;
        ByteBuf responseTopic = shared.responseTopic(stream, client);
        this.properties = properties == null || responseTopic == null
                ? properties
                : ByteBufUtil.getBytes(writeText(
                        Unpooled.buffer().writeBytes(properties).writeByte(PublishProperty.RESPONSE_TOPIC),
                        ByteBufUtil.getBytes(responseTopic)));
    }

    /** The properties of MQTT 5 that are the same for all messages of a form. */
    static byte[] propertiesOf(MessageForm message) {
        ByteBuf properties = Unpooled.buffer(0);
        if (message.expiry() != null) {
            properties.writeByte(PublishProperty.EXPIRY).writeInt((int)
                    message.expiry().toSeconds());
        }
        message.properties().forEach((key, value) -> {
            writeText(properties.writeByte(PublishProperty.USER), key.getBytes(StandardCharsets.UTF_8));
            writeText(properties, value.getBytes(StandardCharsets.UTF_8));
        });
        return ByteBufUtil.getBytes(properties);
    }

    private static ByteBuf writeText(ByteBuf out, byte[] text) {
        return out.writeShort(text.length).writeBytes(text);
    }

    /** Aliases last for one connection, on which the client's other streams have taken some. Returns how many are taken now. */
    int connected(MqttConnAckMessage connack, int taken) {
        if (stream.message().aliased()) {
            firstAlias = taken;
            mostAliases = Math.min(
                    stream.topics(),
                    Packets.property(connack, MqttProperties.MqttPropertyType.TOPIC_ALIAS_MAXIMUM, 0) - taken);
            aliasesSent = new BitSet();
        }
        return taken + mostAliases;
    }

    public String topicName(int topic) {
        return topics.get(topic).toString(StandardCharsets.UTF_8);
    }

    public int address(int topic) {
        return firstAddress + topic;
    }

    public int lane(int topic) {
        return firstLane + topic;
    }

    /** A message that nobody can ask for needs no account. */
    boolean accounted(int topic) {
        return shared.changesSubscriptions || shared.lanes.fanOut(address(topic)) > 0;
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

    private long stampOf(InFlight.Publish publish, int time) {
        return shared.stamps.high(lane(publish.topic), publish.round, publish.number, time);
    }

    public void writePayload(ByteBuf out, InFlight.Publish publish) {
        int time = Stamps.time(publish.plannedMs);
        int start = out.writerIndex();
        payloads.write(
                out,
                publish.bytes,
                stampOf(publish, time),
                time,
                shared.epochMs(publish.sentMs),
                publish.shown,
                publish.connects);
        if (!payloads.stamps(publish.bytes) && publish.lookalike == null && accounted(publish.topic)) {
            ByteBuf name = topics.get(publish.topic);
            publish.lookalike = shared.lookalikes.enter(
                    new Lookalikes.Sent(
                            lane(publish.topic), publish.number, publish.round, stream.qos(), publish.plannedMs),
                    Filler.fingerprint(Filler.fingerprint(0, name, 0, name.capacity()), out, start, out.writerIndex()),
                    shared.lanes.fanOut(address(publish.topic)),
                    publish.sentMs);
        }
    }

    private void writeHeaders(ByteBuf out, InFlight.Publish publish, int payloadBytes) {
        int topic = publish.topic;
        int id = publish.id;
        BitSet aliases = topic < mostAliases ? aliasesSent : null;
        int nameBytes =
                aliases != null && aliases.get(topic) ? 0 : topics.get(topic).capacity();
        int propertyBytes = properties == null
                ? 0
                : properties.length + (aliases == null ? 0 : ALIAS_BYTES) + (correlated ? CORRELATION_BYTES : 0);
        int lengthDigits = properties == null ? 0 : propertyBytes < 1 << 7 ? 1 : propertyBytes < 1 << 14 ? 2 : 3;
        int length = 2 + nameBytes + (id == 0 ? 0 : 2) + lengthDigits + propertyBytes + payloadBytes;
        PublishHandler.writeNumber(
                        out.ensureWritable(length + 5).writeByte(header | (publish.stale ? AGAIN : 0)), length)
                .writeShort(nameBytes)
                .writeBytes(topics.get(topic), 0, nameBytes);
        if (id != 0) {
            out.writeShort(id);
        }
        if (properties != null) {
            PublishHandler.writeNumber(out, propertyBytes).writeBytes(properties);
            if (correlated) {
                Request request = publish.request;
                int time = request == null ? Stamps.time(publish.plannedMs) : request.time();
                out.writeByte(PublishProperty.CORRELATION)
                        .writeShort(Payload.STAMP_BYTES)
                        .writeLong(request == null ? stampOf(publish, time) : request.high())
                        .writeInt(time);
            }
        }
        if (aliases != null) {
            aliases.set(topic);
            out.writeByte(PublishProperty.TOPIC_ALIAS).writeShort(firstAlias + topic + 1);
        }
    }
}
