package org.brokercast.cep.node;

import java.nio.ByteBuffer;
import java.util.Optional;

/** Tells a node to end a configuration: to report and forget all that it holds, and to shed in this way from now on. */
public record Cut(int number, Shedding shedding) {
    private static final int BYTES = Integer.BYTES + 2 * Double.BYTES;

    public byte[] payload() {
        return ByteBuffer.allocate(BYTES)
                .putInt(number)
                .putDouble(shedding.keep())
                .putDouble(shedding.withinMs())
                .array();
    }

    static Optional<Cut> parse(ByteBuffer payload) {
        return payload.remaining() == BYTES
                ? Optional.of(new Cut(payload.getInt(), new Shedding(payload.getDouble(), payload.getDouble())))
                : Optional.empty();
    }
}
