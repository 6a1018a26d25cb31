package org.brokercast.engine.publish;

import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.PayloadTemplate;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Template;

/** Finds the stamp that a {@link PayloadWriter} wrote and checks the rest, without allocating. Use it on one thread. */
public final class StampReader {
    static final int RADIX = 32;
    static final int DIGITS_PER_INT = 7;
    static final int CHECKSUM_DIGITS = 3;

    private static final String MARK = PayloadTemplate.STAMP_MARK;
    private static final int INTS = 3;

    /** The largest prime that the checksum's digits hold. */
    private static final int PRIME = 32_749;

    private static final int FACTOR = 12_347;
    private static final int TEXT_BYTES = MARK.length() + INTS * DIGITS_PER_INT + CHECKSUM_DIGITS;

    private final boolean templates;
    private final boolean strangers;
    private final boolean retains;
    private final boolean unstampedStreams;

    /** Regular expressions. */
    private final List<String> willTopics;

    private final int[] stamp = new int[INTS];

    /** Where the checksum of a stamp in text is; -1 for a binary stamp. */
    private int checksumAt;

    public StampReader(Profile profile) {
        templates =
                profile.streams().stream().anyMatch(stream -> stream.message().template() != null && stream.stamped());
        unstampedStreams = profile.streams().stream().anyMatch(stream -> !stream.will() && !stream.stamped());
        strangers = profile.exactTopics();
        willTopics = profile.groups().stream()
                .flatMap(group -> Stream.ofNullable(group.setup().connection().will()))
                .map(will -> new Template(will.topic())
                        .texts().stream().map(Pattern::quote).collect(Collectors.joining(".*")))
                .toList();
        retains = profile.streams().stream()
                .anyMatch(stream -> !stream.will() && stream.message().retained());
    }

    /** Whether some of the profile's messages, other than wills, have no stamp. */
    public boolean unstampedStreams() {
        return unstampedStreams;
    }

    /** Whether some of the profile's messages are retained. */
    public boolean retains() {
        return retains;
    }

    /**
     * Whether a message may lack our stamp without being damaged. It may be somebody else's on the same
     * topics, or a will, or the empty one that clears a retained message.
     */
    public boolean mayBeStrange(Incoming message, String stem) {
        return strangers
                || (retains && message.payloadTo == message.payloadFrom)
                || willTopics.stream().anyMatch(will -> message.topic().matches(Pattern.quote(stem) + will));
    }

    /** Reads the payload between two indexes, and says whether it is long enough to be ours. */
    public boolean read(ByteBuf payload, int from, int to) {
        for (int at = from; templates && at <= to - TEXT_BYTES; at++) {
            if (marked(payload, at) && readText(payload, at + MARK.length())) {
                checksumAt = at + TEXT_BYTES - CHECKSUM_DIGITS;
                return true;
            }
        }
        if (to - from < Payload.STAMP_BYTES) {
            return false;
        }
        checksumAt = -1;
        for (int i = 0; i < INTS; i++) {
            stamp[i] = payload.getInt(from + i * Integer.BYTES);
        }
        return true;
    }

    /** Whether the payload that was just {@link #read} is as it was written, where {@code bytes} were asked for. */
    public boolean intact(ByteBuf payload, int from, int to, int bytes) {
        return checksumAt < 0
                ? to - from == bytes && Filler.matches(payload, from + Payload.STAMP_BYTES, to, high(), low())
                : number(payload, checksumAt, CHECKSUM_DIGITS) == checksum(payload, from, checksumAt, to);
    }

    /** Of all bytes but the checksum's own digits. It is a polynomial modulo a prime, so it changes with any one byte. */
    static int checksum(ByteBuf payload, int from, int checksumAt, int to) {
        return sum(payload, checksumAt + CHECKSUM_DIGITS, to, sum(payload, from, checksumAt, (to - from) % PRIME));
    }

    private static int sum(ByteBuf payload, int from, int to, int before) {
        int sum = before;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            sum = (sum * FACTOR + Math.floorMod(payload.getLong(at), PRIME)) % PRIME;
        }
        for (; at < to; at++) {
            sum = (sum * FACTOR + payload.getUnsignedByte(at)) % PRIME;
        }
        return sum;
    }

    private static boolean marked(ByteBuf payload, int at) {
        for (int i = 0; i < MARK.length(); i++) {
            if (payload.getByte(at + i) != MARK.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private boolean readText(ByteBuf payload, int at) {
        for (int i = 0; i < INTS; i++) {
            long number = number(payload, at + i * DIGITS_PER_INT, DIGITS_PER_INT);
            if (number < 0) {
                return false;
            }
            stamp[i] = (int) number;
        }
        return true;
    }

    /** Below 0 where a byte is no digit. */
    private static long number(ByteBuf payload, int at, int digits) {
        long number = 0;
        for (int i = 0; i < digits; i++) {
            number = number * RADIX | Character.digit(payload.getUnsignedByte(at + i), RADIX);
        }
        return number;
    }

    public long high() {
        return (long) stamp[0] << Integer.SIZE | Integer.toUnsignedLong(stamp[1]);
    }

    public int low() {
        return stamp[2];
    }
}
