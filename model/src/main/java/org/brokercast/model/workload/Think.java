package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import org.brokercast.model.Units;

/** The pause before each operation, uniform between two bounds. */
public record Think(double minMs, double maxMs) {
    public Think {
        require(minMs >= 0 && minMs <= maxMs, "A think time's lower bound comes first, as in 0..500ms.");
    }

    /** Reads {@code 100ms}, {@code 0..500ms} or {@code 500ms..2s}. A lower bound without a unit takes the upper's. */
    public static Think parse(String text) {
        String[] bounds = text.split("\\.\\.", 2);
        String upper = bounds[bounds.length - 1].strip();
        String lower = bounds[0].strip();
        if (bounds.length == 2 && lower.matches("[\\d.]+")) {
            lower += upper.replaceAll("^[\\d.]+", "");
        }
        double maxMs = Units.toMs(Units.parseTime(upper));
        return new Think(Units.toMs(Units.parseTime(lower)), maxMs);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Think of(JsonNode value) {
        return parse(value.isValueNode() ? value.asText() : value.toString());
    }

    public double meanMs() {
        return (minMs + maxMs) / 2;
    }

    /** The pause for a uniform draw from [0, 1). */
    public double pickMs(double draw) {
        return minMs + draw * (maxMs - minMs);
    }

    /** Both bounds multiplied, to the microsecond. */
    public Think times(double factor) {
        return new Think(Math.rint(minMs * factor * 1000) / 1000, Math.rint(maxMs * factor * 1000) / 1000);
    }

    /** Rounded, for a sentence. */
    String phrase() {
        return (minMs == maxMs ? "" : Units.brief(minMs) + " to ") + Units.brief(maxMs) + " ms";
    }

    @JsonValue
    @Override
    public String toString() {
        return (minMs == maxMs ? "" : Units.plain(minMs) + "..") + Units.plain(maxMs) + "ms";
    }
}
