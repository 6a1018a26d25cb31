package org.brokercast.model.workload;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;

/** The size of a message's payload, uniform between two bounds. */
public record Payload(int minBytes, int maxBytes) {
    /** A payload of at least this size starts with the stamp by which subscribers recognise it. */
    public static final int STAMP_BYTES = 12;

    public static final int MOST_BYTES = 1 << 24;

    static final Payload USUAL = new Payload(STAMP_BYTES, 64);

    private static final String SIZE = "(\\d{1,9}(?:\\.\\d{1,6})?)\\s*(b|bytes?|[km]i?b?)?";
    private static final Pattern RANGE = Pattern.compile(SIZE + "(?:\\s*\\.\\.\\s*" + SIZE + ")?");

    public Payload {
        if (minBytes < 0 || maxBytes > MOST_BYTES || minBytes > maxBytes) {
            throw new InputException("payload must lie between 0 and " + MOST_BYTES + " bytes, the lower bound first.");
        }
    }

    /** Reads {@code 64}, {@code 12..64} or {@code 1..2KB}. A KB has 1,024 bytes, and a lower bound without a unit is bytes if it would exceed the upper. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Payload of(JsonNode value) {
        return parse(value.isValueNode() ? value.asText() : value.toString());
    }

    public static Payload parse(String text) {
        Matcher matcher = RANGE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!matcher.matches()) {
            throw notASize(text);
        }
        if (matcher.group(3) == null) {
            int bytes = bytes(matcher.group(1), matcher.group(2), text);
            return new Payload(bytes, bytes);
        }
        boolean sameUnit = matcher.group(2) == null
                && Double.parseDouble(matcher.group(1)) <= Double.parseDouble(matcher.group(3));
        return new Payload(
                bytes(matcher.group(1), matcher.group(sameUnit ? 4 : 2), text),
                bytes(matcher.group(3), matcher.group(4), text));
    }

    private static int bytes(String number, @Nullable String unit, String text) {
        int power = unit == null ? 0 : "bkm".indexOf(unit.charAt(0));
        if (power == 0 && number.contains(".")) {
            throw notASize(text);
        }
        return (int) Math.rint(Math.scalb(Double.parseDouble(number), 10 * power));
    }

    private static InputException notASize(String text) {
        return new InputException(
                "payload '" + text + "' is not a size. Write bytes, such as 64 or 12..64, or a unit as in 200KB.");
    }

    public double meanBytes() {
        return (minBytes + maxBytes) / 2.0;
    }

    /** The size for a uniform draw from [0, 1). */
    public int pickBytes(double draw) {
        return minBytes + (int) (draw * (maxBytes - minBytes + 1));
    }

    @JsonValue
    @Override
    public String toString() {
        return (minBytes == maxBytes ? "" : minBytes + "..") + maxBytes;
    }
}
