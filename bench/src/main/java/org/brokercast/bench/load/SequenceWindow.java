package org.brokercast.bench.load;

/** Which numbers of one stream have reached one inbox. It takes no memory for those that came in order. */
final class SequenceWindow {
    /** No broker holds back so many messages of one stream, so a number this far ahead is damaged. */
    private static final int FARTHEST_AHEAD = 1 << 27;

    private static final long[] NO_BITS = {};

    /** The lowest number that is missing. Numbers wrap, so only their differences count. */
    private int next;

    /** One past the highest number that has come. */
    private int end;

    /** A ring of those between the two that have come. */
    private long[] bits = NO_BITS;

    private double waitingSinceMs;
    private int awaitedUpTo;

    enum Arrival {
        IN_ORDER,
        OUT_OF_ORDER,
        DUPLICATE,
        DAMAGED
    }

    /** A number that has been missing for {@code memoryMs} is given up, which bounds the ring. */
    Arrival add(int number, double nowMs, double memoryMs) {
        if (number == next && next == end) {
            next = ++end;
            return Arrival.IN_ORDER;
        }
        if (number - next >= FARTHEST_AHEAD) {
            return Arrival.DAMAGED;
        }
        if (number - next < 0 || (number - end < 0 && has(number))) {
            return Arrival.DUPLICATE;
        }
        if (next == end) {
            waitingSinceMs = nowMs;
            awaitedUpTo = number;
        }
        makeRoomFor(number);
        bits[wordOf(number)] |= 1L << number;
        boolean overtaken = number - end < 0;
        end = overtaken ? end : number + 1;
        boolean givingUp = nowMs - waitingSinceMs > memoryMs;
        for (; next != end && (has(next) || (givingUp && next - awaitedUpTo < 0)); next++) {
            bits[wordOf(next)] &= ~(1L << next);
        }
        if (givingUp) {
            waitingSinceMs = nowMs;
            awaitedUpTo = end;
        }
        return overtaken ? Arrival.OUT_OF_ORDER : Arrival.IN_ORDER;
    }

    private boolean has(int number) {
        return (bits[wordOf(number)] & 1L << number) != 0;
    }

    private int wordOf(int number) {
        return (number >>> 6) & (bits.length - 1);
    }

    private void makeRoomFor(int number) {
        int words = (number - next) / Long.SIZE + 2;
        if (words > bits.length) {
            long[] old = bits;
            bits = new long[2 * Integer.highestOneBit(words)];
            for (int i = 0; i < old.length; i++) {
                int word = (next >>> 6) + i;
                bits[word & (bits.length - 1)] = old[word & (old.length - 1)];
            }
        }
    }

    int rememberedBits() {
        return bits.length * Long.SIZE;
    }
}
