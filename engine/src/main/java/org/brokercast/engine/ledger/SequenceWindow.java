package org.brokercast.engine.ledger;

/** Which numbers of one lane have reached one inbox. It takes no memory for those that came in order. */
final class SequenceWindow {
    /** No broker holds back so many messages of one lane, so a number this far ahead is damaged. */
    private static final int FARTHEST_AHEAD = 1 << 27;

    private static final long[] NO_BITS = {};

    /** The lowest number that is missing. Numbers wrap, so only their differences count. */
    private int next;

    /** One past the highest number that has come. */
    private int end;

    /** A ring of those between the two that have come. */
    private long[] bits = NO_BITS;

    private double markedMs = Double.NEGATIVE_INFINITY;
    private int mark;

    SequenceWindow(int first) {
        next = first;
        end = first;
        mark = first;
    }

    Arrival add(int number) {
        if (number == next && next == end) {
            next = ++end;
            return Arrival.IN_ORDER;
        }
        if (number - next >= FARTHEST_AHEAD) {
            return Arrival.DAMAGED;
        }
        if (has(number)) {
            return Arrival.DUPLICATE;
        }
        makeRoomFor(number);
        bits[wordOf(number)] |= 1L << number;
        boolean overtaken = number - end < 0;
        end = overtaken ? end : number + 1;
        advanceTo(next);
        return overtaken ? Arrival.OUT_OF_ORDER : Arrival.IN_ORDER;
    }

    /** Gives up the numbers below {@code limit} that were overtaken over {@code memoryMs} ago, which bounds the ring. */
    void forgetOld(double nowMs, double memoryMs, int limit) {
        if (nowMs - markedMs > memoryMs) {
            advanceTo(mark);
            markedMs = nowMs;
            mark = limit - end < 0 ? limit : end;
        }
    }

    private void advanceTo(int least) {
        for (; next != end && (next - least < 0 || has(next)); next++) {
            bits[wordOf(next)] &= ~(1L << next);
        }
    }

    boolean has(int number) {
        return number - next < 0 || (number - end < 0 && (bits[wordOf(number)] & 1L << number) != 0);
    }

    /** Whether this number or a higher one has come. */
    boolean hasAnyFrom(int number) {
        return number - end < 0;
    }

    /** How many of {@code count} numbers from {@code first} on have not come. */
    int missing(int first, int count) {
        int last = first + count;
        int missing = 0;
        int at = first - next < 0 ? next : first;
        while (at - last < 0 && at - end < 0) {
            int inWord = Math.min(Long.SIZE - (at & (Long.SIZE - 1)), last - at);
            missing += inWord - Long.bitCount(bits[wordOf(at)] >>> at << (Long.SIZE - inWord));
            at += inWord;
        }
        return missing + Math.max(0, last - at);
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
