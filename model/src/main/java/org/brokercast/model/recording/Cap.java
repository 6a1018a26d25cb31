package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;

/**
 * A broker's CPU limit: a kernel quota in percent of one core. The kernel grants it anew in every period, and stops the broker
 * for the rest of a period whose share is spent.
 */
public record Cap(double percent, double periodMs) {
    /** The usual period. */
    public static final double PERIOD_MS = 100;

    public static final Cap NONE = new Cap(0);
    private static final double MOST_PERCENT = 102_400;
    private static final double LEAST_QUOTA_MS = 1;
    private static final double LONGEST_PERIOD_MS = 1000;

    public Cap {
        boolean grantable = Math.rint(10 * percent * periodMs) >= 1000 * LEAST_QUOTA_MS;
        if (percent != 0 && !((percent >= 1 || grantable) && percent <= MOST_PERCENT)) {
            throw outOfRange();
        }
        InputException.require(
                periodMs >= LEAST_QUOTA_MS && periodMs <= LONGEST_PERIOD_MS, "A cap's period lies between 1ms and 1s.");
        periodMs = percent == 0 ? PERIOD_MS : periodMs;
        if (percent != 0 && !grantable) {
            throw new InputException("The kernel grants at least 1 ms in a period, so a cap of " + Units.plain(percent)
                    + " % needs a period of " + Units.plain(Math.ceil(100 * LEAST_QUOTA_MS / percent)) + "ms or more.");
        }
    }

    /** With the usual period. */
    public Cap(double percent) {
        this(percent, PERIOD_MS);
    }

    /** Reads {@code 5}, {@code 2.5%}, {@code none}, or with a period {@code 5@20ms}. */
    public static Cap parse(String text) {
        String[] parts = text.split("@", 2);
        String bare = parts[0].strip().replaceAll("\\s*%$", "");
        if (bare.equalsIgnoreCase("none")) {
            return NONE;
        }
        if (!bare.matches("\\d*\\.?\\d+") || Double.parseDouble(bare) < 1) {
            throw outOfRange();
        }
        return new Cap(Double.parseDouble(bare), parts.length == 1 ? PERIOD_MS : Units.toMs(Units.parseTime(parts[1])));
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

    /** Another share of a core, with this period, or with a longer one where the kernel grants no quota that small. */
    public Cap withPercent(double other) {
        return new Cap(other, Math.max(periodMs, Math.ceil(1e5 * LEAST_QUOTA_MS / other) / 1000));
    }

    /** CPU time per period; infinite without a cap. */
    public double quotaMs() {
        return limits() ? percent / 100 * periodMs : Double.POSITIVE_INFINITY;
    }

    /** For a sentence: {@code at a 5 % cap}, or {@code uncapped}. */
    public String phrase() {
        return limits()
                ? "at a " + Units.plain(percent) + " % cap"
                        + (periodMs == PERIOD_MS ? "" : " with periods of " + Units.plain(periodMs) + " ms")
                : "uncapped";
    }

    @JsonValue
    @Override
    public String toString() {
        return limits()
                ? Units.plain(percent) + (periodMs == PERIOD_MS ? "" : "@" + Units.plain(periodMs) + "ms")
                : "none";
    }
}
