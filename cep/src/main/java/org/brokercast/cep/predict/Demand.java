package org.brokercast.cep.predict;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.cep.pattern.Balance;
import org.brokercast.cep.pattern.EventPattern;

/** What one operator looks for, and the rates by type at which its events come. */
public record Demand(List<EventPattern> patterns, Map<Integer, Double> rates) {
    public double rate() {
        return Balance.total(rates);
    }

    /** The partial matches that its events are offered to in a second. */
    double visits() {
        double open = 0;
        for (EventPattern pattern : patterns) {
            open += pattern.surplus(rates);
        }
        return rate() * open;
    }

    /** The least level at which {@link #upTo} keeps all that the patterns have a place for. */
    public double excess() {
        double most = 1;
        for (Map.Entry<Integer, Double> usable : usable().entrySet()) {
            double rate = rates.getOrDefault(usable.getKey(), 0.0);
            most = Math.max(most, rate == 0 ? 0 : rate / usable.getValue());
        }
        return most;
    }

    /** With no type above {@code level} times the rate that complex events can use. */
    public Demand upTo(double level) {
        Map<Integer, Double> kept = usable();
        kept.replaceAll((type, usable) -> Math.min(rates.getOrDefault(type, 0.0), level * usable));
        return new Demand(patterns, kept);
    }

    /** A pattern is given one completion a second at least, so that a rare type still finds partners. */
    private Map<Integer, Double> usable() {
        Map<Integer, Double> usable = new HashMap<>();
        for (EventPattern pattern : patterns) {
            double completions = Math.max(1, pattern.completions(rates));
            for (int type : pattern.types()) {
                usable.merge(
                        type, completions * Collections.frequency(pattern.types(), type), (a, b) -> Math.max(a, b));
            }
        }
        return usable;
    }
}
