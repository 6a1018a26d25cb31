package org.brokercast.engine.publish;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.model.workload.MessageForm;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.PayloadTemplate;
import org.brokercast.model.workload.Sparkplug;
import org.jspecify.annotations.Nullable;

/**
 * Writes one client's payloads without allocating. Most hold a stamp of 12 bytes, which {@link StampReader} finds
 * again: at the start of its {@link Filler}, or as text in a template, where a checksum follows it. The others go as they are.
 */
public final class PayloadWriter {

    private static final int MS_PER_SECOND = 1000;
    private static final int LETTERS = 26;
    private static volatile IsoSecond isoSecond = new IsoSecond(0, new byte[0]);

    private final Form form;
    private final PayloadTemplate.Part[] parts;

    /** The bytes of each part that never changes. */
    private final byte[][] fixed;

    private record IsoSecond(
            long epochSecond,
            @SuppressWarnings("ArrayRecordComponent") byte[] text) {}

    /** What the writers of one stream have in common, so that a large fleet holds its template once. */
    public static final class Form {
        private final PayloadTemplate.Part[] parts;
        private final byte[][] texts;
        private final boolean json;
        private final boolean stampedText;
        private final byte @Nullable [] binary;
        private final @Nullable Sparkplug sparkplug;
        private final int metrics;

        public Form(MessageForm message) {
            PayloadTemplate template = message.template() == null
                    ? new PayloadTemplate(List.of(), false)
                    : PayloadTemplate.parse(message.template());
            parts = template.parts().toArray(PayloadTemplate.Part[]::new);
            json = template.json();
            stampedText = template.stamped();
            binary = message.base64() == null ? null : Base64.getDecoder().decode(message.base64());
            sparkplug = message.sparkplug();
            metrics = message.metricCount();
            texts = Stream.of(parts)
                    .map(part -> part instanceof PayloadTemplate.Text text
                            ? text.text().getBytes(StandardCharsets.UTF_8)
                            : new byte[0])
                    .toArray(byte[][]::new);
        }
    }

    public PayloadWriter(Form form, Device device) {
        this.form = form;
        parts = form.parts;
        fixed = parts.length == 0 ? form.texts : form.texts.clone();
        for (int i = 0; i < parts.length; i++) {
            if (parts[i] instanceof PayloadTemplate.OfClient own) {
                String value = device.valueOf(own.field());
                fixed[i] = form.json
                        ? JsonStringEncoder.getInstance().quoteAsUTF8(value)
                        : value.getBytes(StandardCharsets.UTF_8);
            }
        }
    }

    /** Whether a payload may be longer than was asked for. */
    public boolean templated() {
        return parts.length > 0 || form.sparkplug != null;
    }

    /** Whether a payload of which so many bytes were asked for holds a stamp. */
    public boolean stamps(int bytes) {
        return templated() ? form.stampedText : form.binary == null && bytes >= Payload.STAMP_BYTES;
    }

    /**
     * Writes at least {@code bytes}. A template is filled up with spaces, which leaves JSON valid. The same arguments give
     * the same bytes, as a message that is sent again needs.
     */
    public void write(ByteBuf out, int bytes, long stampHigh, int stampLow, long epochMs, long sequence, int connects) {
        if (form.binary != null) {
            out.writeBytes(form.binary);
        } else if (form.sparkplug != null) {
            IntToLongFunction values = metric -> MessageForm.LEAST_METRIC_VALUE
                    + Math.floorMod(Filler.scramble(stampHigh + metric), MessageForm.LEAST_METRIC_VALUE);
            out.writeBytes(form.sparkplug.payload(epochMs, connects, sequence, form.metrics, values));
        } else if (templated()) {
            writeText(out, bytes, stampHigh, stampLow, epochMs, sequence);
        } else if (bytes >= Payload.STAMP_BYTES) {
            Filler.write(out.writeLong(stampHigh).writeInt(stampLow), bytes - Payload.STAMP_BYTES, stampHigh, stampLow);
        } else {
            // It begins with the lowest bytes of its number, which tell it from its neighbours.
            for (int i = 0; i < bytes; i++) {
                out.writeByte((int) (stampHigh >>> (Byte.SIZE * i)));
            }
        }
    }

    private void writeText(ByteBuf out, int bytes, long stampHigh, int stampLow, long epochMs, long sequence) {
        int start = out.writerIndex();
        int checksumAt = -1;
        long draws = Filler.scramble(stampHigh) + stampLow;
        for (int i = 0; i < parts.length; i++) {
            if (parts[i] instanceof PayloadTemplate.OfMessage changing) {
                switch (changing) {
                    case SEQUENCE -> writeDigits(out, sequence, 10, 1);
                    case TIME -> writeDigits(out, epochMs, 10, 1);
                    case ISO_TIME -> writeIsoTime(out, epochMs);
                    case STAMP -> {
                        writeStamp(out, stampHigh, stampLow);
                        checksumAt = checksumAt < 0 ? out.writerIndex() - StampReader.CHECKSUM_DIGITS : checksumAt;
                    }
                }
            } else if (parts[i] instanceof PayloadTemplate.RandomNumber number) {
                long above = Math.floorMod(Filler.scramble(draws++), number.most() + 1 - number.least());
                writeDecimal(out, number.least() + above, number.decimals());
            } else if (parts[i] instanceof PayloadTemplate.RandomText text) {
                for (int letter = 0; letter < text.length(); letter++) {
                    out.writeByte('a' + Math.floorMod(Filler.scramble(draws++), LETTERS));
                }
            } else {
                out.writeBytes(fixed[i]);
            }
        }
        while (out.writerIndex() < start + bytes) {
            out.writeByte(' ');
        }
        if (checksumAt < 0) {
            return;
        }
        int end = out.writerIndex();
        int checksum = StampReader.checksum(out, start, checksumAt, end);
        writeDigits(out.writerIndex(checksumAt), checksum, StampReader.RADIX, StampReader.CHECKSUM_DIGITS);
        out.writerIndex(end);
    }

    private static void writeStamp(ByteBuf out, long high, int low) {
        out.writeCharSequence(PayloadTemplate.STAMP_MARK, StandardCharsets.US_ASCII);
        writeDigits(out, high >>> Integer.SIZE, StampReader.RADIX, StampReader.DIGITS_PER_INT);
        writeDigits(out, Integer.toUnsignedLong((int) high), StampReader.RADIX, StampReader.DIGITS_PER_INT);
        writeDigits(out, Integer.toUnsignedLong(low), StampReader.RADIX, StampReader.DIGITS_PER_INT);
        writeDigits(out, 0, StampReader.RADIX, StampReader.CHECKSUM_DIGITS);
    }

    private static void writeIsoTime(ByteBuf out, long epochMs) {
        IsoSecond second = isoSecond;
        if (second.epochSecond != epochMs / MS_PER_SECOND) {
            second = new IsoSecond(
                    epochMs / MS_PER_SECOND,
                    Instant.ofEpochSecond(epochMs / MS_PER_SECOND)
                            .toString()
                            .replace('Z', '.')
                            .getBytes(StandardCharsets.US_ASCII));
            isoSecond = second;
        }
        writeDigits(out.writeBytes(second.text), epochMs % MS_PER_SECOND, 10, 3);
        out.writeByte('Z');
    }

    private static void writeDecimal(ByteBuf out, long units, int decimals) {
        long one = (long) Math.pow(10, decimals);
        writeDigits(units < 0 ? out.writeByte('-') : out, Math.abs(units) / one, 10, 1);
        if (decimals > 0) {
            writeDigits(out.writeByte('.'), Math.abs(units) % one, 10, decimals);
        }
    }

    private static void writeDigits(ByteBuf out, long number, int radix, int leastDigits) {
        if (number >= radix || leastDigits > 1) {
            writeDigits(out, number / radix, radix, leastDigits - 1);
        }
        out.writeByte(Character.forDigit((int) (number % radix), radix));
    }
}
