package org.brokercast.bench.client;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.brokercast.model.session.MessageForm;
import org.brokercast.model.session.PayloadTemplate;

/**
 * Writes one client's payloads without allocating. Each holds a stamp of 12 bytes, which {@link StampReader} finds
 * again: at the start of random bytes, or as text in a template.
 */
public final class PayloadWriter {
    private static final byte[] NOISE = new byte[1 << 16];
    private static final int MS_PER_SECOND = 1000;
    private static final int LETTERS = 26;
    private static volatile IsoSecond isoSecond = new IsoSecond(0, new byte[0]);

    private final PayloadTemplate.Part[] parts;

    /** The bytes of each part that never changes. */
    private final byte[][] fixed;

    private long sequence;

    private record IsoSecond(
            long epochSecond,
            @SuppressWarnings("ArrayRecordComponent") byte[] text) {}

    static {
        new SplittableRandom(0).nextBytes(NOISE);
    }

    /** What the writers of one group have in common, so that a large fleet holds its template once. */
    public static final class Form {
        private final PayloadTemplate.Part[] parts;
        private final byte[][] texts;
        private final boolean json;

        public Form(MessageForm message) {
            PayloadTemplate template = message.template() == null
                    ? new PayloadTemplate(List.of(), false)
                    : PayloadTemplate.parse(message.template());
            parts = template.parts().toArray(PayloadTemplate.Part[]::new);
            json = template.json();
            texts = Stream.of(parts)
                    .map(part -> part instanceof PayloadTemplate.Text text
                            ? text.text().getBytes(StandardCharsets.UTF_8)
                            : new byte[0])
                    .toArray(byte[][]::new);
        }
    }

    public PayloadWriter(Form form, Device device) {
        parts = form.parts;
        fixed = form.texts.clone();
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
        return parts.length > 0;
    }

    /** Writes at least {@code bytes}. A template is filled up with spaces, which leaves JSON valid. */
    public void write(ByteBuf out, int bytes, long stampHigh, int stampLow, SplittableRandom random) {
        int end = out.writerIndex() + bytes;
        if (!templated()) {
            out.writeLong(stampHigh).writeInt(stampLow);
            while (out.writerIndex() < end) {
                int from = random.nextInt(NOISE.length / 2);
                out.writeBytes(NOISE, from, Math.min(NOISE.length - from, end - out.writerIndex()));
            }
            return;
        }
        for (int i = 0; i < parts.length; i++) {
            if (parts[i] instanceof PayloadTemplate.OfMessage changing) {
                write(out, changing, stampHigh, stampLow);
            } else if (parts[i] instanceof PayloadTemplate.RandomNumber number) {
                writeDecimal(out, random.nextLong(number.least(), number.most() + 1), number.decimals());
            } else if (parts[i] instanceof PayloadTemplate.RandomText text) {
                for (int letter = 0; letter < text.length(); letter++) {
                    out.writeByte('a' + random.nextInt(LETTERS));
                }
            } else {
                out.writeBytes(fixed[i]);
            }
        }
        sequence++;
        while (out.writerIndex() < end) {
            out.writeByte(' ');
        }
    }

    private void write(ByteBuf out, PayloadTemplate.OfMessage part, long stampHigh, int stampLow) {
        switch (part) {
            case SEQUENCE -> writeDigits(out, sequence, 10, 1);
            case TIME -> writeDigits(out, System.currentTimeMillis(), 10, 1);
            case ISO_TIME -> writeIsoTime(out, System.currentTimeMillis());
            case STAMP -> {
                out.writeCharSequence(PayloadTemplate.STAMP_MARK, StandardCharsets.US_ASCII);
                writeDigits(out, stampHigh >>> Integer.SIZE, 16, StampReader.DIGITS_PER_INT);
                writeDigits(out, Integer.toUnsignedLong((int) stampHigh), 16, StampReader.DIGITS_PER_INT);
                writeDigits(out, Integer.toUnsignedLong(stampLow), 16, StampReader.DIGITS_PER_INT);
            }
        }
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
