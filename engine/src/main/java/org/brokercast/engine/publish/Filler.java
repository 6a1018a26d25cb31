package org.brokercast.engine.publish;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.SplittableRandom;

/** The bytes that follow a binary stamp. They look random and follow from the stamp, so a subscriber can check them. */
public final class Filler {
    private static final int CHUNK_BYTES = 1 << 15;
    private static final ByteBuf NOISE = noise();

    private Filler() {}

    private static ByteBuf noise() {
        byte[] bytes = new byte[2 * CHUNK_BYTES];
        new SplittableRandom(0).nextBytes(bytes);
        return Unpooled.wrappedBuffer(bytes);
    }

    /** A number in which every bit depends on every bit of the given one. */
    public static long scramble(long number) {
        long odd = 0x9E3779B97F4A7C15L;
        long once = (number ^ number >>> Integer.SIZE) * odd + 1;
        long twice = (once ^ once >>> Integer.SIZE) * odd;
        return twice ^ twice >>> Integer.SIZE;
    }

    /** A number that tells some bytes from others, and goes on from that of the bytes before them. */
    public static long fingerprint(long before, ByteBuf bytes, int from, int to) {
        long sum = scramble(before + to - from);
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            sum = scramble(sum ^ bytes.getLong(at));
        }
        long rest = 0;
        for (; at < to; at++) {
            rest = rest << Byte.SIZE | bytes.getUnsignedByte(at);
        }
        return scramble(sum ^ rest);
    }

    static void write(ByteBuf out, int bytes, long stampHigh, int stampLow) {
        for (int left = bytes; left > 0; left -= CHUNK_BYTES) {
            out.writeBytes(NOISE, start(left, stampHigh, stampLow), Math.min(CHUNK_BYTES, left));
        }
    }

    static boolean matches(ByteBuf payload, int from, int to, long stampHigh, int stampLow) {
        for (int left = to - from; left > 0; left -= CHUNK_BYTES) {
            if (!ByteBufUtil.equals(
                    payload, to - left, NOISE, start(left, stampHigh, stampLow), Math.min(CHUNK_BYTES, left))) {
                return false;
            }
        }
        return true;
    }

    private static int start(int left, long stampHigh, int stampLow) {
        return (int) scramble(scramble(stampHigh + left) + stampLow) & (CHUNK_BYTES - 1);
    }
}
