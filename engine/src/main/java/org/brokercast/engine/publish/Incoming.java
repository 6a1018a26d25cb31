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
        payloadFrom = topicTo;
        payloadTo = topicTo + payload.length;
        return this;
    }

    public boolean hasTopic(ByteBuf name) {
        return topicTo - topicFrom == name.capacity() && ByteBufUtil.equals(bytes, topicFrom, name, 0, name.capacity());
    }

    public String topic() {
        return bytes.toString(topicFrom, topicTo - topicFrom, StandardCharsets.UTF_8);
    }
}
