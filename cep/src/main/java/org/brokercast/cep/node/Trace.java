package org.brokercast.cep.node;

import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.ByteBuffer;
import java.util.Locale;

/**
 * What became of one event at one operator.
 *
 * @param waitingMicros from its arrival until the operator had finished the events before it
 * @param processingMicros from then until the operator had finished it, whether or not the node had the CPU
 * @param runningNanos the part of that since the operator's thread took it from the queue
 * @param open the operator's partial matches afterwards
 * @param found the complex events that it completed
 * @param evicted the partial matches that had to make room
 */
public record Trace(
        int type,
        Fate fate,
        long sentMicros,
        long waitingMicros,
        long processingMicros,
        long runningNanos,
        int open,
        int found,
        int evicted) {
    static final int BYTES = 45;

    /** Whether an event was processed, or why not. */
    public enum Fate {
        PROCESSED,
        SHED,
        /** The queue was full. */
        OVERFLOW,
        /** It was still waiting when the configuration ended. */
        UNFINISHED,
        UNREADABLE;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Trace dropped(int type, Fate fate, long sentMicros, long waitingMicros) {
        return new Trace(type, fate, sentMicros, waitingMicros, 0, 0, 0, 0, 0);
    }

    void write(ByteBuffer out) {
        out.putInt(type)
                .put((byte) fate.ordinal())
                .putLong(sentMicros)
                .putLong(waitingMicros)
                .putLong(processingMicros)
                .putLong(runningNanos)
                .putInt(open)
                .putShort((short) found)
                .putShort((short) evicted);
    }

    static Trace read(ByteBuffer in) {
        return new Trace(
                in.getInt(),
                Fate.values()[in.get()],
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getInt(),
                in.getShort(),
                in.getShort());
    }
}
