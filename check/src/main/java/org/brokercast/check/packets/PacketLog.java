package org.brokercast.check.packets;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.check.standard.Labels;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Countdown;

/** The bytes that passed on each connection of one play, in order. Any thread may add to it. */
public final class PacketLog {
    /** Stands for the name of the play in the bytes of a listed packet, and has its length. */
    public static final String RUN = "xxxxxxxx";

    private static final int PINGREQ = 0xC0;
    private static final int PINGRESP = 0xD0;
    private static final int MOST_LENGTH_BYTES = 4;

    /** Far more than a scenario brings about, unless the broker floods it. */
    private static final int MOST_ENTRIES = 10_000;

    private final String run;
    private final Countdown clock = new Countdown(Duration.ZERO);
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Integer> connections = new HashMap<>();
    private boolean ended;

    /** What can happen on a connection. A counterexample's script goes by these words. */
    public enum Event {
        SENDS,
        /** Sends without waiting for the answers to what went before. */
        SENDS_AT_ONCE,
        /** Sends in the same write as the packet before. */
        AND,
        GETS,
        IS_CLOSED,
        CLOSES,
        RESTART,
        END;

        @Override
        public String toString() {
            return Labels.words(this);
        }
    }

    /** One write or read. A read may hold part of a packet, and either may hold several. */
    private record Entry(Duration time, String connection, Event event, ByteBuffer bytes) {}

    /**
     * A packet, or something else that happened on a connection.
     *
     * @param seconds since the play began
     * @param connection its client, with a number from its second connection on
     * @param hex the bytes, without any login
     */
    public record Packet(double seconds, String connection, String event, String text, String hex) {}

    public PacketLog(String run) {
        this.run = run;
    }

    /** Names a client's next connection: A, then A2. */
    synchronized String open(String client) {
        int number = connections.merge(client, 1, Integer::sum);
        return number == 1 ? client : client + number;
    }

    public synchronized void add(String connection, Event event, byte... bytes) {
        if (!ended && entries.size() < MOST_ENTRIES) {
            entries.add(new Entry(clock.spent(), connection, event, ByteBuffer.wrap(bytes)));
        }
    }

    /** Keeps the clean-up out. */
    public synchronized void end() {
        add("", Event.END);
        ended = true;
    }

    /** The packets that a counterexample lists. Only with {@code pings} do those stay in by which steps are kept apart. */
    public synchronized List<Packet> packets(Protocol protocol, boolean pings) {
        List<Packet> packets = new ArrayList<>();
        Map<String, ByteArrayOutputStream> unread = new HashMap<>();
        Set<String> closed = new HashSet<>();
        for (Entry entry : entries) {
            Event event = entry.event;
            if (!entry.bytes.hasRemaining() && event != Event.SENDS_AT_ONCE) {
                // A connection ends once.
                if (entry.connection.isEmpty() || closed.add(entry.connection)) {
                    packets.add(listed(entry, event, new byte[0], protocol));
                }
            } else if (!closed.contains(entry.connection)) {
                // What a client writes is complete, even if it is no valid packet.
                ByteArrayOutputStream rest = event == Event.GETS
                        ? unread.computeIfAbsent(entry.connection, key -> new ByteArrayOutputStream())
                        : new ByteArrayOutputStream();
                rest.writeBytes(entry.bytes().array());
                for (byte[] packet : takeWhole(rest)) {
                    int first = Byte.toUnsignedInt(packet[0]);
                    if (pings || packet.length != 2 || (first != PINGREQ && first != PINGRESP)) {
                        packets.add(listed(entry, event, packet, protocol));
                        event = event == Event.GETS ? event : Event.AND;
                    }
                }
            }
        }
        return packets;
    }

    /** Takes the whole packets out of some bytes, and leaves the beginning of the next. */
    private static List<byte[]> takeWhole(ByteArrayOutputStream rest) {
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

    private Packet listed(Entry entry, Event event, byte[] packet, Protocol protocol) {
        byte[] named = new String(packet, StandardCharsets.ISO_8859_1)
                .replace(run, RUN)
                .getBytes(StandardCharsets.ISO_8859_1);
        String text = packet.length == 0 ? "" : PacketText.of(named, protocol).replace(RUN, TopicNames.RUN);
        double seconds = entry.time.toMillis() / 1000.0;
        return new Packet(
                seconds,
                entry.connection,
                event.toString(),
                text,
                HexFormat.of().formatHex(named));
    }
}
