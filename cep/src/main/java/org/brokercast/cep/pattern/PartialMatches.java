package org.brokercast.cep.pattern;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/**
 * The open state machines of one pattern. An event is offered to each, and is used by one alone: the one that has come
 * furthest, and of those the newest. An event that none can use opens a machine, if it can begin the pattern.
 */
public final class PartialMatches {
    private final EventPattern pattern;
    private final long windowMicros;
    private final int most;
    /** For each type, a bit for each of its places in the pattern. */
    private final Map<Integer, Long> places = new HashMap<>();

    private final ArrayDeque<Machine> open = new ArrayDeque<>();

    /** What an event led to. */
    public enum Effect {
        NONE,
        COMPLETED,
        /** It opened a machine, for which the oldest had to go. */
        EVICTED
    }

    private final class Machine {
        final long openedMicros;
        long filled;

        Machine(long openedMicros) {
            this.openedMicros = openedMicros;
        }

        /** Which of an event's places it can fill now. In a sequence, that is the first empty one alone. */
        long accepts(long offered) {
            return offered & (pattern.ordered() ? filled + 1 : ~filled);
        }

        int progress() {
            return Long.bitCount(filled);
        }
    }

    public PartialMatches(EventPattern pattern, int most) {
        this.pattern = pattern;
        this.windowMicros = pattern.window().toNanos() / 1000;
        this.most = most;
        for (int i = 0; i < pattern.types().size(); i++) {
            places.merge(pattern.types().get(i), 1L << i, (some, more) -> some | more);
        }
    }

    /** The times must not decrease. */
    public Effect offer(int type, long micros) {
        while (!open.isEmpty() && micros - open.getFirst().openedMicros > windowMicros) {
            open.removeFirst();
        }
        long offered = places.getOrDefault(type, 0L);
        Machine best = null;
        for (Machine machine : open) {
            if (machine.accepts(offered) != 0 && (best == null || machine.progress() >= best.progress())) {
                best = machine;
            }
        }
        if (best == null) {
            best = new Machine(micros);
            if (best.accepts(offered) == 0) {
                return Effect.NONE;
            }
            open.addLast(best);
        }
        best.filled |= Long.lowestOneBit(best.accepts(offered));
        if (best.progress() == pattern.types().size()) {
            open.removeLastOccurrence(best);
            return Effect.COMPLETED;
        }
        if (open.size() > most) {
            open.removeFirst();
            return Effect.EVICTED;
        }
        return Effect.NONE;
    }

    public int size() {
        return open.size();
    }

    public void clear() {
        open.clear();
    }
}
