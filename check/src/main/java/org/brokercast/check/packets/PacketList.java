package org.brokercast.check.packets;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.engine.mqtt.Protocol;

/** Turns the log of a play into the packets that a counterexample lists. It leaves out the pings by which steps are kept apart. */
public final class PacketList {
    /** Stands for the name of the play in the bytes, and has its length. */
    public static final String RUN = "xxxxxxxx";

    private static final int PINGREQ = 0xC0;
    private static final int PINGRESP = 0xD0;
    private static final int MOST_LENGTH_BYTES = 4;

    private final PacketLog log;
    private final Protocol protocol;
    private final List<Packet> packets = new ArrayList<>();
    private final Map<String, ByteArrayOutputStream> unread = new HashMap<>();
    private final Set<String> closed = new HashSet<>();

    /**
     * A packet, or something else that happened on a connection.
     *
     * @param seconds since the play began
     * @param connection its client, with a number from its second connection on
     * @param hex the bytes, without any login
     */
    public record Packet(double seconds, String connection, String event, String text, String hex) {}

    private PacketList(PacketLog log, Protocol protocol) {
        this.log = log;
        this.protocol = protocol;
    }

    /** With {@code pings}, they stay in, for a fault that is about them. */
    public static List<Packet> of(PacketLog log, Protocol protocol, boolean pings) {
        PacketList list = new PacketList(log, protocol);
        for (PacketLog.Entry entry : log.entries()) {
            byte[] bytes = entry.bytes().array();
            if (bytes.length == 0 && entry.event() != PacketLog.Event.SENDS_AT_ONCE) {
                list.happened(entry);
            } else if (!list.closed.contains(entry.connection())) {
                PacketLog.Event event = entry.event();
                for (byte[] packet : list.split(entry)) {
                    int first = Byte.toUnsignedInt(packet[0]);
                    if (pings || packet.length != 2 || (first != PINGREQ && first != PINGRESP)) {
                        list.add(entry, event, packet);
                        event = event == PacketLog.Event.GETS ? event : PacketLog.Event.AND;
                    }
                }
            }
        }
        return list.packets;
    }

    /** A connection ends once. */
    private void happened(PacketLog.Entry entry) {
        if (entry.connection().isEmpty() || closed.add(entry.connection())) {
            add(entry, entry.event(), new byte[0]);
        }
    }

    /** The packets that an entry completes. What a client writes is complete, even if it is no valid packet. */
    private List<byte[]> split(PacketLog.Entry entry) {
        ByteArrayOutputStream rest = entry.event() == PacketLog.Event.GETS
                ? unread.computeIfAbsent(entry.connection(), key -> new ByteArrayOutputStream())
                : new ByteArrayOutputStream();
        rest.writeBytes(entry.bytes().array());
        byte[] bytes = rest.toByteArray();
        List<byte[]> whole = new ArrayList<>();
        int from = 0;
        for (int size = size(bytes, from); size > 0; size = size(bytes, from)) {
            whole.add(Arrays.copyOfRange(bytes, from, from + size));
            from += size;
        }
        rest.reset();
        rest.write(bytes, from, bytes.length - from);
        return whole;
    }

    /** Of the packet that begins at an index, or 0 while it is incomplete. After a length that is too long, all the rest is one packet. */
    private static int size(byte[] bytes, int from) {
        int length = 0;
        for (int i = 1; from + i < bytes.length; i++) {
            if (i > MOST_LENGTH_BYTES) {
                return bytes.length - from;
            }
            length |= (bytes[from + i] & 0x7F) << (7 * (i - 1));
            if (bytes[from + i] >= 0) {
                return from + i + length < bytes.length ? 1 + i + length : 0;
            }
        }
        return 0;
    }

    private void add(PacketLog.Entry entry, PacketLog.Event event, byte[] packet) {
        byte[] named = new String(packet, StandardCharsets.ISO_8859_1)
                .replace(log.run, RUN)
                .getBytes(StandardCharsets.ISO_8859_1);
        String text = packet.length == 0 ? "" : PacketText.of(named, protocol).replace(RUN, TopicNames.RUN);
        double seconds = entry.time().toMillis() / 1000.0;
        packets.add(new Packet(
                seconds,
                entry.connection(),
                event.toString(),
                text,
                HexFormat.of().formatHex(named)));
    }
}
