package org.brokercast.engine.drive;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;

/** The names of the topics to which a client publishes, each made at its first use. Any thread may use it, and nobody may change a name. */
final class TopicNames {
    private final AtomicReferenceArray<ByteBuf> names;
    private final IntFunction<String> maker;

    TopicNames(int count, IntFunction<String> maker) {
        this.names = new AtomicReferenceArray<>(count);
        this.maker = maker;
    }

    ByteBuf get(int topic) {
        ByteBuf name = names.get(topic);
        if (name == null) {
            name = Unpooled.wrappedBuffer(maker.apply(topic).getBytes(StandardCharsets.UTF_8));
            names.set(topic, name);
        }
        return name;
    }
}
