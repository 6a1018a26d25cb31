package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;

/** A broker's CPU limit: a kernel quota in percent of one core, per period of 100 ms. */
public record Cap(double percent) {
    public static final Cap NONE = new Cap(0);
    public static final double PERIOD_MS = 100;

    private static final double MOST_PERCENT = 102_400;

    public Cap {
        if (percent != 0 && !(percent >= 1 && percent <= MOST_PERCENT)) {
            throw outOfRange();
        }
    }

    /** Reads {@code 5}, {@code 2.5%} or {@code none}. */
    public static Cap parse(String text) {
        String bare = text.strip().replaceAll("\\s*%$", "");
        if (bare.equalsIgnoreCase("none")) {
            return NONE;
        }
        if (!bare.matches("\\d*\\.?\\d+") || Double.parseDouble(bare) == 0) {
            throw outOfRange();
        }
        return new Cap(Double.parseDouble(bare));
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Cap of(JsonNode value) {
        return parse(value.asText());
    }

    private static InputException outOfRange() {
        return new InputException("A cap is 'none' or a percentage of one core, such as 5, from 1 (the kernel's "
                + "smallest quota) to " + Units.plain(MOST_PERCENT) + ".");
    }

    public boolean limits() {
        return percent > 0;
    }

    /** CPU time per period; infinite without a cap. */
    public double quotaMs() {
        return limits() ? percent / 100 * PERIOD_MS : Double.POSITIVE_INFINITY;
    }

    /** For a sentence: {@code at a 5 % cap}, or {@code uncapped}. */
    public String phrase() {
        return limits() ? "at a " + this + " % cap" : "uncapped";
    }

    @JsonValue
    @Override
    public String toString() {
        return limits() ? Units.plain(percent) : "none";
    }
}
