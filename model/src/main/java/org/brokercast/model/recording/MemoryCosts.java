package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Objects;
import org.brokercast.model.InputException;
import org.brokercast.model.session.FleetTraffic;
import org.brokercast.model.session.GroupTraffic;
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

    /** So many things of one kind, and what each adds to the need. */
    public record Part(String name, double count, double eachBytes) {
        public double bytes() {
            return count * eachBytes;
        }
    }

    /** What a fleet needs, with room for the messages of a stall. The first part is the broker itself. */
    public List<Part> parts(FleetTraffic traffic, double stallMs) {
        double room = outsideHeap == null ? 1 : HEAP_PER_LIVE_BYTE;
        // A message waits once for each subscriber, but its payload is kept only once.
        double queuedPerSecond = Math.max(traffic.publishesPerSecond(), traffic.deliveriesPerSecond());
        double payloadBytes =
                queuedPerSecond == 0 ? 0 : traffic.meanPayloadBytes() * traffic.publishesPerSecond() / queuedPerSecond;
        return List.of(
                new Part("the broker itself", 1, Objects.requireNonNullElse(outsideHeap, 0.0) + room * base),
                new Part("connections", traffic.sum(GroupTraffic::connections), room * connection),
                new Part("subscriptions", traffic.sum(GroupTraffic::subscriptions), room * subscription),
                new Part("queued messages", queuedPerSecond * stallMs / 1000, room * (queuedMessage + payloadBytes)));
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
