package org.brokercast.model.capture;

import java.nio.CharBuffer;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the times of a capture: Mosquitto 1's seconds since 1970, and Mosquitto 2's dates, which may have both a Z and an offset. */
final class Timestamps {
    private static final Pattern DATE = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d:\\d\\d)(?:\\.\\d+)? ?Z?([+-]\\d\\d(?::?\\d\\d)?)?");
    private static final int SECOND_ENDS = 19;

    /** Larger numbers are no seconds of any likely year, but thousandths or less. */
    private static final double MOST_SECONDS = 1e11;

    /** The last date, without its fraction. Most lines share it with the line before. */
    private char[] date = new char[0];

    private double wholeSeconds = Double.NaN;

    /** Seconds since 1970, or NaN. */
    double read(char[] text, int from, int to) {
        if (to - from < SECOND_ENDS || text[from + 4] != '-') {
            double seconds = number(text, from, to);
            while (seconds > MOST_SECONDS && Double.isFinite(seconds)) {
                seconds /= 1000;
            }
            return seconds;
        }
        int fraction = from + SECOND_ENDS;
        int zone = fraction;
        if (zone < to && text[zone] == '.') {
            do {
                zone++;
            } while (zone < to && Character.isDigit(text[zone]));
        }
        if (date.length != SECOND_ENDS + to - zone
                || !Arrays.equals(date, 0, SECOND_ENDS, text, from, fraction)
                || !Arrays.equals(date, SECOND_ENDS, date.length, text, zone, to)) {
            date = Arrays.copyOfRange(text, from, fraction + to - zone);
            System.arraycopy(text, zone, date, SECOND_ENDS, to - zone);
            wholeSeconds = parse(CharBuffer.wrap(date));
        }
        return wholeSeconds + (zone == fraction ? 0 : number(text, fraction, zone));
    }

    private static double parse(CharSequence text) {
        Matcher parts = DATE.matcher(text);
        try {
            return !parts.matches()
                    ? Double.NaN
                    : (double) LocalDateTime.parse(parts.group(1) + "T" + parts.group(2))
                            .toEpochSecond(parts.group(3) == null ? ZoneOffset.UTC : ZoneOffset.of(parts.group(3)));
        } catch (DateTimeException e) {
            return Double.NaN;
        }
    }

    /** Digits with at most one point, or NaN. */
    static double number(char[] text, int from, int to) {
        double value = 0;
        double unit = 0;
        for (int i = from; i < to; i++) {
            if (text[i] == '.' && unit == 0) {
                unit = 1;
            } else if (text[i] < '0' || text[i] > '9') {
                return Double.NaN;
            } else {
                value = value * 10 + (text[i] - '0');
                unit *= 10;
            }
        }
        return from == to || !Double.isFinite(value) ? Double.NaN : value / Math.max(1, unit);
    }
}
