package org.brokercast.model.workload;

import com.fasterxml.jackson.annotation.JsonValue;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.function.IntToLongFunction;

/** The payloads of an edge node in Sparkplug B 3.0, which are protocol buffers. */
public enum Sparkplug {
    BIRTH,
    DATA,
    DEATH;

    /** Both of a node's counters start again after so many. */
    private static final int SEQUENCE = 256;

    // The fields of a payload, and then those of a metric.
    private static final int TIMESTAMP = 1;
    private static final int METRICS = 2;
    private static final int SEQ = 3;
    private static final int NAME = 1;
    private static final int METRIC_TIMESTAMP = 3;
    private static final int DATATYPE = 4;

    private static final int DIGIT = 0x80;

    /** The number of a data type, and the field that holds its values. */
    private enum Type {
        INT64(4, 11),
        BOOLEAN(11, 14);

        final int number;
        final int field;

        Type(int number, int field) {
            this.number = number;
            this.field = field;
        }
    }

    /**
     * One payload of this kind.
     *
     * @param epochMs 0 for a death, whose time is not known when it is written
     * @param connects how often the node has connected before, which ties a death to its birth
     * @param sinceBirth the messages since its birth
     * @param values of the metrics
     */
    public byte[] payload(long epochMs, int connects, long sinceBirth, int metrics, IntToLongFunction values) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        if (this != DEATH) {
            number(out, TIMESTAMP, epochMs);
        }
        if (this != DATA) {
            metric(out, "bdSeq", epochMs, Type.INT64, connects % SEQUENCE);
        }
        if (this == BIRTH) {
            metric(out, "Node Control/Rebirth", epochMs, Type.BOOLEAN, 0);
        }
        if (this != DEATH) {
            for (int i = 0; i < metrics; i++) {
                metric(out, "Sensors/" + (i + 1), epochMs, Type.INT64, values.applyAsLong(i));
            }
            number(out, SEQ, sinceBirth % SEQUENCE);
        }
        return out.toByteArray();
    }

    private static void metric(ByteArrayOutputStream payload, String name, long epochMs, Type type, long value) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        bytes(out, NAME, name.getBytes(StandardCharsets.UTF_8));
        if (epochMs > 0) {
            number(out, METRIC_TIMESTAMP, epochMs);
        }
        number(out, DATATYPE, type.number);
        number(out, type.field, value);
        bytes(payload, METRICS, out.toByteArray());
    }

    private static void number(ByteArrayOutputStream out, int field, long value) {
        out.write(field << 3);
        digits(out, value);
    }

    private static void bytes(ByteArrayOutputStream out, int field, byte[] value) {
        out.write(field << 3 | 2);
        digits(out, value.length);
        out.writeBytes(value);
    }

    private static void digits(ByteArrayOutputStream out, long number) {
        long rest = number;
        for (; rest >= DIGIT; rest /= DIGIT) {
            out.write((int) (rest % DIGIT) | DIGIT);
        }
        out.write((int) rest);
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
