package org.brokercast.model.workload;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.brokercast.model.InputException;

/** The size of a message's payload, uniform between two bounds. */
public record Payload(int minBytes, int maxBytes) {
    /** A payload starts with the number by which subscribers recognise it. */
    public static final int LEAST_BYTES = 12;

    public static final int MOST_BYTES = 1 << 24;

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:\\s*\\.\\.\\s*(\\d{1,9}))?");

    public Payload {
        if (minBytes < LEAST_BYTES || maxBytes > MOST_BYTES || minBytes > maxBytes) {
            throw new InputException("payload must lie between " + LEAST_BYTES + " and " + MOST_BYTES
                    + " bytes, the lower bound first.");
        }
    }

    /** Reads {@code 64} or {@code 12..64}. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Payload of(JsonNode value) {
        return parse(value.isValueNode() ? value.asText() : value.toString());
    }

    public static Payload parse(String text) {
        Matcher matcher = RANGE.matcher(text.strip());
        if (!matcher.matches()) {
            throw new InputException("payload '" + text + "' is not a size. Write bytes, such as 64 or 12..64.");
        }
        int min = Integer.parseInt(matcher.group(1));
        return new Payload(min, matcher.group(2) == null ? min : Integer.parseInt(matcher.group(2)));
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
