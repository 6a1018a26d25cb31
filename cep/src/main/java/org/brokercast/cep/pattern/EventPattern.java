package org.brokercast.cep.pattern;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;

/**
 * The event types that make a complex event, if all come within a window. A type may be repeated.
 *
 * @param ordered whether it is a sequence, and not an AND pattern
 */
public record EventPattern(boolean ordered, List<Integer> types, Duration window) {
    private static final int MOST_EVENTS = 64;

    public EventPattern {
        if (types.isEmpty()
                || types.size() > MOST_EVENTS
                || types.stream().anyMatch(type -> type == null || type < 0)) {
            throw new InputException("a pattern lists 1 to " + MOST_EVENTS
                    + " event types, which are whole numbers from 0, as in [0, 1, 2].");
        }
        if (window.isZero()) {
            throw new InputException("a pattern's window must be above 0, as in 'window: 1s'.");
        }
        types = List.copyOf(types);
    }

    /** The complex events a second that a type's events would suffice for. */
    private double supply(int type, Map<Integer, Double> rates) {
        return rates.getOrDefault(type, 0.0) / Collections.frequency(types, type);
    }

    /** The complex events a second that the scarcest type allows. */
    public double completions(Map<Integer, Double> rates) {
        double least = Double.POSITIVE_INFINITY;
        for (int type : types) {
            least = Math.min(least, supply(type, rates));
        }
        return least;
    }

    /** The partial matches that steady rates keep open: those that begin, find no partners, and wait out the window. */
    public double surplus(Map<Integer, Double> rates) {
        double begun = 0;
        for (int type : ordered ? types.subList(0, 1) : types) {
            begun = Math.max(begun, supply(type, rates));
        }
        return (begun - completions(rates)) * Units.toMs(window) / 1000;
    }
}
