package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;

/** A fixed number of operations per unit of time, for each client. */
public record Rate(double perSecond) {
    private static final Pattern TEXT = Pattern.compile("(\\d{0,9}\\.?\\d{1,12})\\s*/\\s*(\\S.*)");
    public static final double LEAST = 1.0 / 86_400;
    public static final double MOST = 100_000;

    public Rate {
        require(perSecond >= LEAST && perSecond <= MOST, "rate must lie between 1/24h and 100000/s.");
    }

    /** Reads {@code 5/s}, {@code 10/min} or {@code 1/30s}. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Rate of(JsonNode value) {
        return parse(value.isValueNode() ? value.asText() : value.toString());
    }

    public static Rate parse(String text) {
        Matcher matcher = TEXT.matcher(text.strip());
        if (!matcher.matches()) {
            throw new InputException("rate '" + text + "' is not a rate. Write one such as 5/s, 10/min or 1/30s.");
        }
        String time = matcher.group(2);
        double ms = Units.toMs(Units.parseTime(Character.isLetter(time.charAt(0)) ? "1" + time : time));
        return new Rate(Double.parseDouble(matcher.group(1)) * 1000 / ms);
    }

    public double periodMs() {
        return 1000 / perSecond;
    }

    /** The rate at which the period is {@code factor} times as long, to four digits. */
    Rate slower(double factor) {
        double rounded =
                BigDecimal.valueOf(perSecond / factor).round(new MathContext(4)).doubleValue();
        return new Rate(Math.max(LEAST, Math.min(MOST, rounded)));
    }

    /** Rounded, for a sentence. */
    String phrase() {
        return perSecond >= 1 ? Units.brief(perSecond) + " a second" : "one every " + Units.brief(1 / perSecond) + " s";
    }

    @JsonValue
    @Override
    public String toString() {
        return perSecond >= 1 ? Units.plain(perSecond) + "/s" : "1/" + Units.plain(1 / perSecond) + "s";
    }
}
