package org.brokercast.model;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times and numbers as users type and read them, the same in every locale. */
public final class Units {
    private static final Pattern TIME = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,9})?|\\.\\d{1,9})\\s*([a-zµ]*)");
    private static final Duration LONGEST = Duration.ofDays(30);

    private Units() {}

    /** Reads a time such as {@code 50ms}, {@code 1.5s} or {@code 3m}. Only zero may come without a unit. */
    public static Duration parseTime(String text) {
        Matcher matcher = TIME.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!matcher.matches()) {
            throw notATime(text);
        }
        double number = Double.parseDouble(matcher.group(1));
        double nanos = number == 0 && matcher.group(2).isEmpty() ? 0 : number * nanosPer(matcher.group(2), text);
        if (nanos > LONGEST.toNanos()) {
            throw new InputException("'" + text + "' is longer than the limit of 30 days.");
        }
        return Duration.ofNanos(Math.round(nanos));
    }

    private static double nanosPer(String unit, String text) {
        return switch (unit) {
            case "us", "µs" -> 1e3;
            case "ms" -> 1e6;
            case "s", "sec" -> 1e9;
            case "m", "min" -> 60e9;
            case "h" -> 3600e9;
            default -> throw notATime(text);
        };
    }

    private static InputException notATime(String text) {
        return new InputException(
                "'" + text + "' is not a time. Write a number and a unit (us, ms, s, m, h), such as 50ms or 1.5s.");
    }

    public static double toMs(Duration time) {
        return time.toNanos() / 1e6;
    }

    public static Duration ofMs(double ms) {
        return Duration.ofNanos(Math.round(ms * 1e6));
    }

    /** A long time to the second, such as {@code 2m05s}. */
    public static String clock(Duration time) {
        long seconds = time.plusMillis(500).toSeconds();
        if (seconds >= 3600) {
            return format("%dh%02dm", seconds / 3600, seconds % 3600 / 60);
        }
        return seconds >= 60 ? format("%dm%02ds", seconds / 60, seconds % 60) : seconds + "s";
    }

    /** A number without an exponent or trailing zeros, to at most six decimals. */
    public static String plain(double number) {
        return BigDecimal.valueOf(number)
                .setScale(6, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }

    /** A number rounded to three significant digits. */
    public static String brief(double number) {
        return Double.isFinite(number)
                ? plain(BigDecimal.valueOf(number).round(new MathContext(3)).doubleValue())
                : "-";
    }

    /** {@link String#format} in the root locale. */
    @SuppressWarnings("AnnotateFormatMethod")
    public static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    /** A number and its noun, as in {@code 1 cell} and {@code 2 cells}. */
    public static String counted(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** As in {@code a, b and c}. */
    public static String listed(List<String> words) {
        int last = words.size() - 1;
        return last < 1
                ? String.join("", words)
                : String.join(", ", words.subList(0, last)) + " and " + words.get(last);
    }

    /** A count with commas between its thousands. */
    public static String grouped(long number) {
        return format("%,d", number);
    }

    /** A share in percent. It is rounded down, so that nearly all never reads as 100 %. */
    public static String percent(double share) {
        return BigDecimal.valueOf(share)
                        .movePointRight(2)
                        .round(MathContext.DECIMAL32)
                        .setScale(share > 0.99 ? 2 : 0, RoundingMode.DOWN)
                        .stripTrailingZeros()
                        .toPlainString()
                + " %";
    }

    /** Reads a share such as {@code 0.9} or {@code 90 %}. */
    public static double parseShare(String text) {
        try {
            return new BigDecimal(text.strip().replaceFirst("\\s*%$", ""))
                    .movePointLeft(text.contains("%") ? 2 : 0)
                    .doubleValue();
        } catch (NumberFormatException e) {
            throw new InputException("'" + text + "' is not a share. Write one such as 0.95 or 95%.", e);
        }
    }
}
