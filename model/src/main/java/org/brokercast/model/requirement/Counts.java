package org.brokercast.model.requirement;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * How often things happened in a run, whichever command made it.
 *
 * @param own the part of each count that may be Brokercast's own doing
 */
public record Counts(Map<Counted, Long> all, Map<Counted, Long> own) {
    public static final Counts NONE = new Counts(Map.of(), Map.of());

    public Counts {
        all = Collections.unmodifiableMap(new TreeMap<>(all));
        own = Collections.unmodifiableMap(new TreeMap<>(own));
    }

    public long get(Counted what) {
        return all.getOrDefault(what, 0L);
    }

    /** Whether it was counted at all, be it as 0. The cells of older campaigns count little. */
    public boolean has(Counted what) {
        return all.containsKey(what);
    }

    /** The part that is surely the broker's doing. */
    public long proven(Counted what) {
        return get(what) - own.getOrDefault(what, 0L);
    }

    public Counts plus(Counted what, long more) {
        return plus(what, more, 0);
    }

    public Counts plus(Counted what, long more, long moreOwn) {
        return plus(new Counts(Map.of(what, more), moreOwn == 0 ? Map.of() : Map.of(what, moreOwn)));
    }

    public Counts plus(Counts other) {
        return new Counts(sum(all, other.all), sum(own, other.own));
    }

    private static Map<Counted, Long> sum(Map<Counted, Long> first, Map<Counted, Long> second) {
        Map<Counted, Long> sum = new TreeMap<>(first);
        second.forEach((what, more) -> sum.merge(what, more, Long::sum));
        return sum;
    }
}
