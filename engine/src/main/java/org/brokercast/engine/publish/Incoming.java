package org.brokercast.engine.publish;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;

/** A PUBLISH that is being read, as places in a buffer. A thread has one, and uses it for each message. */
public final class Incoming {
    public ByteBuf bytes = Unpooled.EMPTY_BUFFER;
    public int qos;
    public int id;
    public boolean retained;
    int topicFrom;
    int topicTo;
    int propertiesFrom;
    public int payloadFrom;
    public int payloadTo;

    /** Takes a message that a client library has read. */
    public Incoming of(String topic, int level, boolean stored, byte[] payload) {
        byte[] name = topic.getBytes(StandardCharsets.UTF_8);
        bytes = Unpooled.wrappedBuffer(name, payload);
        qos = level;
        id = 0;
        retained = stored;
        topicFrom = 0;
        topicTo = name.length;
        propertiesFrom = topicTo;
        payloadFrom = topicTo;
        payloadTo = topicTo + payload.length;
        return this;
    }

    public boolean hasTopic(ByteBuf name) {
        return topicTo - topicFrom == name.capacity() && ByteBufUtil.equals(bytes, topicFrom, name, 0, name.capacity());
    }

    public long fingerprint() {
        return Filler.fingerprint(Filler.fingerprint(0, bytes, topicFrom, topicTo), bytes, payloadFrom, payloadTo);
    }

    public boolean hasResponseTopic(ByteBuf name) {
        int at = find(PublishProperty.RESPONSE_TOPIC, name.capacity());
        return at >= 0 && ByteBufUtil.equals(bytes, at, name, 0, name.capacity());
    }

    /** Where the value of a property with a length begins, if it has that length; else -1. */
    public int find(int property, int length) {
        for (int at = propertiesFrom; at < payloadFrom; ) {
            int id = bytes.getUnsignedByte(at++);
            if (id == property) {
                return bytes.getUnsignedShort(at) == length && at + 2 + length <= payloadFrom ? at + 2 : -1;
            }
            at = switch (id) {
                case PublishProperty.FORMAT -> at + 1;
                case PublishProperty.TOPIC_ALIAS -> at + 2;
                case PublishProperty.EXPIRY -> at + Integer.BYTES;
                case PublishProperty.USER -> afterText(afterText(at));
                // Our clients ask for no subscription identifiers, so all others have a length.
                default -> afterText(at);
            };
        }
        return -1;
    }

    private int afterText(int at) {
        return at + 2 + bytes.getUnsignedShort(at);
    }

    public String topic() {
        return bytes.toString(topicFrom, topicTo - topicFrom, StandardCharsets.UTF_8);
    }
}
