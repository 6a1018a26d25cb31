package org.brokercast.cep.node;

import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * An event. Its payload is the three numbers in ASCII, with commas between them.
 *
 * @param sentMicros since 1970, by its sender's clock
 */
public record Event(int type, long id, long sentMicros) {
    private static final int LONGEST_PAYLOAD = 80;
    private static final long ORIGIN_NANOS = System.nanoTime();

    @SuppressWarnings("TimeInStaticInitializer") // The two origins tie the clocks together, once.
    private static final long ORIGIN_MICROS = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());

    /** The time since 1970, on a clock that never steps. */
    public static long nowMicros() {
        return ORIGIN_MICROS + (System.nanoTime() - ORIGIN_NANOS) / 1000;
    }

    public byte[] payload() {
        return (type + "," + id + "," + sentMicros).getBytes(StandardCharsets.US_ASCII);
    }

    static Optional<Event> parse(ByteBuf payload) {
        String[] parts = payload.readableBytes() > LONGEST_PAYLOAD
                ? new String[0]
                : payload.toString(StandardCharsets.US_ASCII).split(",", -1);
        try {
            return parts.length != 3
                    ? Optional.empty()
                    : Optional.of(new Event(
                                    Integer.parseInt(parts[0].strip()),
                                    Long.parseLong(parts[1].strip()),
                                    Long.parseLong(parts[2].strip())))
                            .filter(event -> event.type >= 0 && event.sentMicros >= 0);
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }
}
