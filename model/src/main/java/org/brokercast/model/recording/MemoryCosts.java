package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Objects;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a broker needs. For a JVM, each of them but {@code outsideHeap} is what stays live in the heap.
 *
 * @param base without any client
 * @param subscription beyond its connection
 * @param queuedMessage beyond its payload
 * @param tlsConnection what TLS adds to a connection; absent where the connections had TLS anyway, or it was not measured
 * @param outsideHeap what a JVM holds besides its heap; absent for any other broker
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record MemoryCosts(
        double base,
        double connection,
        double subscription,
        double queuedMessage,
        @Nullable Double tlsConnection,
        @Nullable Double outsideHeap) {
    /** A garbage collector works well with a heap of this many times the live data. */
    public static final double HEAP_PER_LIVE_BYTE = 2;

    public MemoryCosts {
        InputException.require(
                base >= 0 && connection >= 0 && subscription >= 0 && queuedMessage >= 0, "no memory may be negative.");
    }

    /** The resident memory or, for a JVM, the live heap. */
    public double heldBytes(double connections, double subscriptions, double queued, double payloadBytes) {
        return base + connections * connection + subscriptions * subscription + queued * (queuedMessage + payloadBytes);
    }

    /** What the whole process needs in order to hold so much. */
    public double neededBytes(double heldBytes) {
        return outsideHeap == null ? heldBytes : outsideHeap + HEAP_PER_LIVE_BYTE * heldBytes;
    }

    /** The same broker, with TLS on its connections. */
    public MemoryCosts overTls() {
        return new MemoryCosts(
                base,
                connection + Objects.requireNonNullElse(tlsConnection, 0.0),
                subscription,
                queuedMessage,
                null,
                outsideHeap);
    }
}
