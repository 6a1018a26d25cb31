package org.brokercast.bench.client;

import io.netty.buffer.ByteBuf;
import org.brokercast.model.session.Payload;
import org.brokercast.model.session.PayloadTemplate;
import org.brokercast.model.session.Profile;

/** Finds the stamp that a {@link PayloadWriter} wrote, without allocating. Use it on one thread. */
public final class StampReader {
    static final int DIGITS_PER_INT = 8;

    private static final String MARK = PayloadTemplate.STAMP_MARK;
    private static final int INTS = 3;

    private final boolean templates;
    private final int[] stamp = new int[INTS];

    public StampReader(Profile profile) {
        templates = profile.groups().stream()
                .anyMatch(group -> group.setup().message().template() != null);
    }

    /** Reads the payload between two indexes, and says whether it is long enough to be ours. */
    public boolean read(ByteBuf payload, int from, int to) {
        int last = to - INTS * DIGITS_PER_INT - MARK.length();
        for (int at = from; templates && at <= last; at++) {
            if (marked(payload, at) && readDigits(payload, at + MARK.length())) {
                return true;
            }
        }
        if (to - from < Payload.LEAST_BYTES) {
            return false;
        }
        for (int i = 0; i < INTS; i++) {
            stamp[i] = payload.getInt(from + i * Integer.BYTES);
        }
        return true;
    }

    private static boolean marked(ByteBuf payload, int at) {
        for (int i = 0; i < MARK.length(); i++) {
            if (payload.getByte(at + i) != MARK.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private boolean readDigits(ByteBuf payload, int at) {
        for (int i = 0; i < INTS * DIGITS_PER_INT; i++) {
            int digit = Character.digit(payload.getUnsignedByte(at + i), 16);
            if (digit < 0) {
                return false;
            }
            stamp[i / DIGITS_PER_INT] = stamp[i / DIGITS_PER_INT] << 4 | digit;
        }
        return true;
    }

    public long high() {
        return (long) stamp[0] << Integer.SIZE | Integer.toUnsignedLong(stamp[1]);
    }

    public int low() {
        return stamp[2];
    }
}
