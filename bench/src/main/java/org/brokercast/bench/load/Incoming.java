package org.brokercast.bench.load;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;

/** A PUBLISH that is being read, as places in a buffer. A thread has one, and uses it for each message. */
final class Incoming {
    ByteBuf bytes = Unpooled.EMPTY_BUFFER;
    int qos;
    int id;
    boolean retained;
    int topicFrom;
    int topicTo;
    int payloadFrom;
    int payloadTo;

    boolean hasTopic(ByteBuf name) {
        return topicTo - topicFrom == name.capacity() && ByteBufUtil.equals(bytes, topicFrom, name, 0, name.capacity());
    }

    String topic() {
        return bytes.toString(topicFrom, topicTo - topicFrom, StandardCharsets.UTF_8);
    }
}
