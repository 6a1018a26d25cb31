package org.brokercast.model.capture;

import java.util.Arrays;

/** Distinct ids, kept as hashes. Once it is bounded, it keeps an ever thinner sample of them, and estimates their number. */
final class IdSet {
    private static final int LEAST_SAMPLE = 8192;

    private long[] slots = new long[4];
    private int kept;
    private int most = Integer.MAX_VALUE;

    /** It keeps the hashes that begin with this many zero bits. */
    private int thinning;

    /** The hash of a part of a text, which continues an earlier hash. It is never 0. */
    static long hash(long before, CharSequence text, int from, int to) {
        long hash = before ^ 0xcbf29ce484222325L;
        for (int i = from; i < to; i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
        }
        hash = (hash ^ (hash >>> 32)) * 0xbf58476d1ce4e5b9L;
        hash = (hash ^ (hash >>> 29)) * 0x94d049bb133111ebL;
        return (hash ^ (hash >>> 32)) | 1;
    }

    void bound() {
        most = Math.min(most, Math.max(LEAST_SAMPLE, kept));
    }

    void add(long hash) {
        if (Long.numberOfLeadingZeros(hash) < thinning || slots[slot(hash)] != 0) {
            return;
        }
        slots[slot(hash)] = hash;
        if (++kept > most) {
            thinning++;
            refill(slots.length);
        } else if (2 * kept > slots.length) {
            refill(2 * slots.length);
        }
    }

    void addAll(IdSet other) {
        if (other.thinning > thinning) {
            thinning = other.thinning;
            refill(slots.length);
        }
        Arrays.stream(other.slots).filter(hash -> hash != 0).forEach(this::add);
    }

    long size() {
        return (long) kept << thinning;
    }

    /** The share of its ids that another set has too. */
    double shareIn(IdSet other) {
        return Arrays.stream(slots)
                .filter(hash -> hash != 0 && Long.numberOfLeadingZeros(hash) >= other.thinning)
                .mapToInt(hash -> other.slots[other.slot(hash)] == 0 ? 0 : 1)
                .average()
                .orElse(0);
    }

    private int slot(long hash) {
        int slot = (int) (hash >>> 1) & (slots.length - 1);
        while (slots[slot] != 0 && slots[slot] != hash) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private void refill(int length) {
        long[] old = slots;
        slots = new long[length];
        kept = 0;
        for (long hash : old) {
            if (hash != 0 && Long.numberOfLeadingZeros(hash) >= thinning) {
                slots[slot(hash)] = hash;
                kept++;
            }
        }
    }
}
