package org.brokercast.check.standard;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.mqtt.RunName;

/** Writes packets byte by byte, since no library writes those that the standard forbids. */
record RawPackets(Protocol protocol, String topic, int aliasMaximum) {
    private static final int PUBLISH_AT_QOS_1 = 0x32;
    private static final int SUBSCRIBE = 0x82;

    /** An id that no other packet of a scenario has. */
    static final byte[] ID = bytes(0xFF, 0xF0);

    static byte[] bytes(int... values) {
        byte[] bytes = new byte[values.length];
        IntStream.range(0, values.length).forEach(i -> bytes[i] = (byte) values[i]);
        return bytes;
    }

    static byte[] packet(int first, byte[]... parts) {
        ByteArrayOutputStream packet = new ByteArrayOutputStream();
        packet.write(first);
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        do {
            packet.write((length & 0x7F) | (length > 0x7F ? 0x80 : 0));
            length >>= 7;
        } while (length > 0);
        Arrays.stream(parts).forEach(packet::writeBytes);
        return packet.toByteArray();
    }

    /** A string with its length, and then further bytes within it. */
    static byte[] text(String text, int... ending) {
        byte[] all = ArrayUtils.addAll(text.getBytes(StandardCharsets.UTF_8), bytes(ending));
        return ArrayUtils.addAll(bytes(all.length >> Byte.SIZE, all.length), all);
    }

    /** Properties with their length, which MQTT 3.1.1 does not have. */
    byte[] properties(int... values) {
        return protocol == Protocol.V5 ? ArrayUtils.insert(0, bytes(values), (byte) values.length) : bytes();
    }

    byte[] name() {
        return text(topic);
    }

    byte[] connect() {
        byte[] header = bytes(protocol == Protocol.V5 ? 5 : 4, 2, 0, 0);
        return packet(0x10, text("MQTT"), header, properties(), text("bc" + RunName.random()));
    }

    byte[] publishTo(String ending, int... furtherBytes) {
        return publish(text(topic + ending, furtherBytes));
    }

    byte[] publishWith(int... properties) {
        return publish(name(), properties);
    }

    byte[] publish(byte[] name, int... properties) {
        return packet(PUBLISH_AT_QOS_1, name, ID, properties(properties), bytes('x'));
    }

    byte[] subscribe(String filter, int options) {
        return packet(SUBSCRIBE, ID, properties(), text(filter), bytes(options));
    }
}
