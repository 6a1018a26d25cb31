package org.brokercast.model.capture;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields that stand before the payload in a record of {@code mosquitto_sub}. A JSON parser will not do, since the
 * payload may be any bytes, and Mosquitto 1 does not escape the topic.
 */
final class RecordHead {
    private static final char[] AFTER_TOPIC = "\",\"qos\":".toCharArray();
    private static final int MOST_BYTES = 1 << 28;

    final Sighting sighting = new Sighting();

    /** Where the payload begins, or where the reading stopped. */
    int at;

    /** Whether the payload is there as it was sent, and not as a string. */
    boolean raw;

    private final Timestamps timestamps = new Timestamps();
    private char[] text = new char[0];
    private int end;
    private double bytes;
    private double qos;
    private double retain;
    private boolean named;

    /** Reads the record whose brace is at {@code from}, and says whether it is a message. */
    boolean read(char[] buffer, int from, int to) {
        text = buffer;
        end = to;
        at = from + 1;
        sighting.seconds = bytes = qos = retain = Double.NaN;
        named = raw = false;
        boolean more = true;
        while (more && skipBlanks() == '"') {
            more = field() && skipBlanks() == ',';
            at += more ? 1 : 0;
        }
        sighting.bytes = (int) bytes;
        sighting.qos = (int) qos;
        sighting.retain = retain == 1;
        return lacks() == null;
    }

    /** The first field that the record lacks, or whose value makes no sense. */
    @Nullable
    String lacks() {
        if (Double.isNaN(sighting.seconds)) {
            return "tst";
        } else if (!named) {
            return "topic";
        } else if (!among(qos, 2)) {
            return "qos";
        } else if (!among(retain, 1)) {
            return "retain";
        }
        return among(bytes, MOST_BYTES) ? null : "payloadlen";
    }

    private static boolean among(double value, int most) {
        return value <= most && value == Math.rint(value);
    }

    /** Returns false where nothing more can or need be read. */
    private boolean field() {
        int key = at + 1;
        if (!skipString()) {
            return false;
        }
        int keyEnd = at - 1;
        if (skipBlanks() != ':') {
            return false;
        }
        at++;
        char first = skipBlanks();
        int from = at;
        if (is("payload", key, keyEnd) && lacks() == null) {
            raw = first != '"' && bytes > 0;
            return false;
        }
        if (!skipValue()) {
            return false;
        }
        int quote = first == '"' ? 1 : 0;
        if (is("tst", key, keyEnd)) {
            sighting.seconds = timestamps.read(text, from + quote, at - quote);
        } else if (is("topic", key, keyEnd) && quote == 1) {
            topic(from + 1);
        } else if (is("qos", key, keyEnd)) {
            qos = Timestamps.number(text, from + quote, at - quote);
        } else if (is("payloadlen", key, keyEnd)) {
            bytes = Timestamps.number(text, from + quote, at - quote);
        } else if (is("retain", key, keyEnd)) {
            retain = is("true", from, at)
                    ? 1
                    : is("false", from, at) ? 0 : Timestamps.number(text, from + quote, at - quote);
        }
        return true;
    }

    private void topic(int from) {
        if (at < end && text[at] != ',' && text[at] != '}' && text[at] > ' ') {
            skipUnescapedQuotes();
        }
        StringBuilder topic = sighting.topic;
        topic.setLength(0);
        int i = from;
        while (i < at - 1) {
            char next = text[i++];
            if (next == '\\' && text[i] == 'u' && i + 5 < at && isHex(i + 1)) {
                next = (char) HexFormat.fromHexDigits(new String(text, i + 1, 4));
                i += 5;
            } else if (next == '\\' && "\"\\/".indexOf(text[i]) >= 0) {
                next = text[i++];
            }
            topic.append(next);
        }
        named = topic.length() > 0;
    }

    private void skipUnescapedQuotes() {
        for (int i = at; i + AFTER_TOPIC.length <= end && text[i] != '\n'; i++) {
            if (Arrays.equals(text, i, i + AFTER_TOPIC.length, AFTER_TOPIC, 0, AFTER_TOPIC.length)) {
                at = i + 1;
                return;
            }
        }
    }

    private boolean isHex(int from) {
        for (int i = from; i < from + 4; i++) {
            if (!HexFormat.isHexDigit(text[i])) {
                return false;
            }
        }
        return true;
    }

    private boolean is(String word, int from, int to) {
        boolean same = to - from == word.length();
        for (int i = 0; same && i < word.length(); i++) {
            same = text[from + i] == word.charAt(i);
        }
        return same;
    }

    /** Returns the next character, or 0 at the end. */
    private char skipBlanks() {
        while (at < end && text[at] <= ' ') {
            at++;
        }
        return at < end ? text[at] : 0;
    }

    private boolean skipString() {
        at++;
        while (at < end && text[at] != '"' && text[at] != '\n') {
            at += text[at] == '\\' ? 2 : 1;
        }
        return at < end && text[at++] == '"';
    }

    /** A number counts only where something follows it, since the capture may be cut off within it. */
    private boolean skipValue() {
        if (at < end && text[at] == '"') {
            return skipString();
        }
        int depth = 0;
        while (at < end) {
            char next = text[at];
            if (depth == 0 && (next == ',' || next == '}' || next <= ' ')) {
                return true;
            } else if (next == '{' && text[at - 1] == '\n') {
                return false;
            } else if (next != '"') {
                depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
                at++;
            } else if (!skipString()) {
                return false;
            }
        }
        return false;
    }
}
