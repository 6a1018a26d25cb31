package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;

/** A broker's CPU limit in percent of one core, which it is granted anew in every period. */
public record Cap(double percent, double periodMs, CapKind kind) {
    /** The usual period of a quota. */
    public static final double PERIOD_MS = 100;

    /** An even cap has no shorter period, and lets no program run for less than the slice. */
    public static final double EVEN_PERIOD_MS = 2;

    public static final double LEAST_SLICE_MS = 0.1;

    public static final Cap NONE = new Cap(0);
    private static final double ONE_CORE_PERCENT = 100;
    private static final double MOST_PERCENT = 102_400;
    private static final double LEAST_QUOTA_MS = 1;
    private static final double LONGEST_PERIOD_MS = 1000;

    public Cap {
        boolean grantable =
                kind == CapKind.EVEN ? percent > 0 : Math.rint(10 * percent * periodMs) >= 1000 * LEAST_QUOTA_MS;
        if (percent != 0 && !((percent >= 1 || grantable) && percent <= MOST_PERCENT)) {
            throw outOfRange();
        }
        InputException.require(
                periodMs >= LEAST_QUOTA_MS && periodMs <= LONGEST_PERIOD_MS, "A cap's period lies between 1ms and 1s.");
        periodMs = percent == 0 ? PERIOD_MS : periodMs;
        kind = percent == 0 ? CapKind.QUOTA : kind;
        if (percent != 0 && !grantable) {
            throw new InputException("The kernel grants at least 1 ms in a period, so a cap of " + Units.plain(percent)
                    + " % needs a period of " + Units.plain(Math.ceil(100 * LEAST_QUOTA_MS / percent)) + "ms or more.");
        }
    }

    /** A quota. */
    public Cap(double percent, double periodMs) {
        this(percent, periodMs, CapKind.QUOTA);
    }

    /** A quota with the usual period. */
    public Cap(double percent) {
        this(percent, PERIOD_MS);
    }

    /** Reads {@code 5}, {@code 2.5%}, {@code none}, {@code 5@even}, or with a period {@code 5@20ms}. */
    public static Cap parse(String text) {
        String[] parts = text.split("@", 2);
        String bare = parts[0].strip().replaceAll("\\s*%$", "");
        if (bare.equalsIgnoreCase("none")) {
            return NONE;
        }
        if (!bare.matches("\\d*\\.?\\d+") || Double.parseDouble(bare) < 1) {
            throw outOfRange();
        }
        double percent = Double.parseDouble(bare);
        if (parts.length == 1) {
            return new Cap(percent);
        }
        return parts[1].strip().equalsIgnoreCase(CapKind.EVEN.toString())
                ? new Cap(percent).as(CapKind.EVEN)
                : new Cap(percent, Units.toMs(Units.parseTime(parts[1])));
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

    public boolean even() {
        return kind == CapKind.EVEN;
    }

    /** Whether it is a plain number, of a size that an even cap can have. */
    public boolean mayBeEven() {
        return limits() && periodMs == PERIOD_MS && percent < ONE_CORE_PERCENT;
    }

    /** The same share of a core as a kind of cap. */
    public Cap as(CapKind other) {
        InputException.require(
                other == CapKind.QUOTA || percent < ONE_CORE_PERCENT,
                "An even cap slows one core, so it lies below 100 %. Lower it, or use a quota.");
        return other == kind ? this : new Cap(percent, other == CapKind.EVEN ? EVEN_PERIOD_MS : PERIOD_MS, other);
    }

    /** Another share of a core, with this period, or with a longer one where the kernel grants no quota that small. */
    public Cap withPercent(double other) {
        return even()
                ? new Cap(other, periodMs, kind)
                : new Cap(other, Math.max(periodMs, Math.ceil(1e5 * LEAST_QUOTA_MS / other) / 1000));
    }

    /** The period that an even cap really has, for a program that must run for so long at a time. */
    public double evenPeriodMs(double leastSliceMs) {
        return Math.max(EVEN_PERIOD_MS, 100 * leastSliceMs / percent);
    }

    /** CPU time per period; infinite without a cap. */
    public double quotaMs() {
        return limits() ? percent / 100 * periodMs : Double.POSITIVE_INFINITY;
    }

    /** For a sentence: {@code at a 5 % cap}, or {@code uncapped}. */
    public String phrase() {
        if (even()) {
            return "at an even " + Units.plain(percent) + " % cap";
        }
        return limits()
                ? "at a " + Units.plain(percent) + " % cap"
                        + (periodMs == PERIOD_MS ? "" : " with periods of " + Units.plain(periodMs) + " ms")
                : "uncapped";
    }

    @JsonValue
    @Override
    public String toString() {
        if (even()) {
            return Units.plain(percent) + "@" + kind;
        }
        return limits()
                ? Units.plain(percent) + (periodMs == PERIOD_MS ? "" : "@" + Units.plain(periodMs) + "ms")
                : "none";
    }
}
