package org.brokercast.cep.pattern;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Each type's arrival rate over its last 20 events. It is 0 until there are that many. */
public final class ArrivalRates {
    private static final int EVENTS = 20;

    private final Map<Integer, ArrayDeque<Long>> times = new HashMap<>();
    private final Map<Integer, Double> rates = new TreeMap<>();

    /** The times must not decrease. */
    public void add(int type, long micros) {
        ArrayDeque<Long> last = times.computeIfAbsent(type, unseen -> new ArrayDeque<>());
        last.addLast(micros);
        if (last.size() == EVENTS) {
            rates.put(type, (EVENTS - 1) * 1e6 / Math.max(1, micros - last.removeFirst()));
        }
    }

    /** A view, in events a second. */
    public Map<Integer, Double> perType() {
        return Collections.unmodifiableMap(rates);
    }
}
