package org.brokercast.model.capture;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.brokercast.model.Budget;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** Reads what {@code mosquitto_sub -F %j} or {@code %J} wrote. No message of its own quotes a line, which may name a device. */
public final class CaptureReader {
    /** How to make a capture. */
    public static final String RECIPE = "mosquitto_sub -V 5 -q 2 --retain-as-published -t '#' -F %j";

    /** What stands before a payload fits into this many characters. The rest of a line is passed over, however long. */
    private static final int HEAD = 1 << 18;

    private static final byte[] GZIP = {0x1f, (byte) 0x8b};
    private static final String LEFT_OUT = "Error: Message payload is not valid JSON";

    private final Reader in;
    private final Budget budget;
    private final Capture capture = new Capture();
    private final RecordHead head = new RecordHead();
    private final char[] buffer = new char[4 * HEAD];
    private int at;
    private int end;
    private boolean drained;
    private long line = 1;
    private long messages;
    private long errors;
    private long blanks;
    private long strange;
    private long firstStrange;
    private boolean rawPayloads;
    private @Nullable String lack;

    /** How many characters of the last payload may still follow, on lines of their own. */
    private long payloadLeft;

    private CaptureReader(Reader in, Budget budget) {
        this.in = in;
        this.budget = budget;
    }

    /** Reads a file or a pipe, which may be packed with gzip, until it or the budget ends. */
    public static Capture read(Path file, Budget budget) {
        try (InputStream bytes = Files.newInputStream(file);
                BOMInputStream text = BOMInputStream.builder()
                        .setInputStream(unpacked(bytes))
                        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                        .get()) {
            Charset charset = text.hasBOM() ? Charset.forName(text.getBOMCharsetName()) : StandardCharsets.UTF_8;
            return new CaptureReader(new InputStreamReader(text, charset), budget).all(file.toString());
        } catch (IOException e) {
            throw InputException.unreadable(file, e);
        }
    }

    /** The same for text, which errors call by a name. */
    public static Capture read(Reader text, String name, Budget budget) {
        try {
            return new CaptureReader(text, budget).all(name);
        } catch (IOException e) {
            throw new InputException(name + " cannot be read (" + e.getMessage() + ").", e);
        }
    }

    private static InputStream unpacked(InputStream bytes) throws IOException {
        PushbackInputStream whole = new PushbackInputStream(bytes, 2) {
            /** A pipe fails when it is asked, and the next member of a gzip file is read only where this is above 0. */
            @Override
            public int available() {
                return 1;
            }
        };
        byte[] magic = whole.readNBytes(2);
        whole.unread(magic);
        return Arrays.equals(magic, GZIP) ? new GZIPInputStream(whole, HEAD) : whole;
    }

    private Capture all(String name) throws IOException {
        for (fill(); at < end; fill()) {
            readLine();
        }
        long leftOut = Math.max(errors, rawPayloads ? blanks : 0);
        if (messages == 0) {
            String why = lack != null
                    ? lack
                    : strange > 0
                            ? "line " + firstStrange + " is no JSON object, and no other line is a message"
                            : errors + blanks > 0
                                    ? "it holds no message, and %J leaves out all that are not JSON"
                                    : "it is empty";
            throw new InputException(name + " is no capture: " + why + ". Make one with: " + RECIPE);
        }
        InputException.require(
                strange <= messages + 1,
                name + " is mostly no capture: " + Units.counted(strange, "line")
                        + " cannot be read, the first being line " + firstStrange + ". Make one with: " + RECIPE);
        if (strange > 0) {
            capture.warn(Units.counted(strange, "line")
                    + " held no message and could not be used, the first being line " + firstStrange + ".");
        }
        if (leftOut > 0) {
            capture.warn("The capture seems to lack " + Units.counted(leftOut, "message")
                    + ", since %J writes an empty line for a payload that is not JSON. Capture with %j.");
        }
        return capture;
    }

    private void readLine() throws IOException {
        int start = at;
        while (at < end && buffer[at] != '\n' && (buffer[at] <= ' ' || buffer[at] == '\uFEFF')) {
            at++;
        }
        if (at == end || buffer[at] == '\n') {
            blanks += payloadLeft > 0 ? 0 : 1;
        } else if (buffer[at] == '{' && (at == start || payloadLeft <= 0) && head.read(buffer, at, end)) {
            message();
            return;
        } else if (new String(buffer, at, Math.min(LEFT_OUT.length(), end - at)).equals(LEFT_OUT)) {
            errors++;
        } else if (payloadLeft <= 0 && at == start && buffer[at] != '}') {
            firstStrange = strange++ == 0 ? line : firstStrange;
            if (lack == null && buffer[at] == '{') {
                lack = "line " + line + " has no usable '" + head.lacks() + "'";
            }
        }
        at = start;
        payloadLeft -= skipLine();
    }

    private void message() throws IOException {
        messages++;
        rawPayloads |= head.raw;
        capture.add(head.sighting);
        int stop = Math.min(head.at, end);
        // A record without a payload's field may have been read up to the next one.
        while (stop > at && buffer[stop - 1] <= ' ') {
            stop--;
        }
        for (; at < stop; at++) {
            line += buffer[at] == '\n' ? 1 : 0;
        }
        long rest = skipLine();
        boolean closed = at >= 3 && (buffer[at - 2] == '}' || (buffer[at - 2] == '\r' && buffer[at - 3] == '}'));
        payloadLeft = closed ? 0 : head.sighting.bytes - rest + 2;
    }

    /** Returns how many characters it passed. */
    private long skipLine() throws IOException {
        long passed = 0;
        while (at < end) {
            int next = at;
            while (next < end && buffer[next] != '\n') {
                next++;
            }
            passed += next - at;
            if (next < end) {
                at = next + 1;
                line++;
                return passed + 1;
            }
            at = end;
            fill();
        }
        return passed;
    }

    private void fill() throws IOException {
        if (drained || end - at >= HEAD) {
            return;
        }
        System.arraycopy(buffer, at, buffer, 0, end - at);
        end -= at;
        at = 0;
        try {
            while (!drained && end < buffer.length) {
                int count = budget.over() ? -1 : in.read(buffer, end, Math.min(buffer.length - end, 1 << 13));
                drained = count < 0;
                end += Math.max(0, count);
            }
        } catch (EOFException e) {
            drained = true;
            capture.warn("The packed file is cut off, so only its first part was read.");
        } catch (IOException e) {
            drained = true;
            if (!budget.over()) {
                throw e;
            }
        }
    }
}
