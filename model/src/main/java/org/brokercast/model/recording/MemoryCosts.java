package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Retained;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a broker needs. For a JVM, each of them but {@code outsideHeap} is what stays live in the heap.
 *
 * @param base without any client
 * @param subscription beyond its connection
 * @param queuedMessage beyond its payload
 * @param tlsConnection what TLS adds to a connection; absent where the connections had TLS anyway, or it was not measured
 * @param outsideHeap what a JVM holds besides its heap; absent for any other broker
 * @param retainedMessage beyond its payload and topic; absent where it was not measured
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
public record MemoryCosts(
        double base,
        double connection,
        double subscription,
        double queuedMessage,
        @Nullable Double tlsConnection,
        @Nullable Double outsideHeap,
        @Nullable Double retainedMessage)
        implements MemoryCostsBuilder.With {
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

    /** What a fleet needs at its peak, with room for the messages of a stall. The first part is the broker itself. */
    public List<Part> parts(Profile profile, int clients, double stallMs) {
        double room = outsideHeap == null ? 1 : HEAP_PER_LIVE_BYTE;
        FleetTraffic traffic =
                new FleetTraffic(Roster.ofFleet(Peak.highest(profile).lasting(profile), clients));
        // A message waits once for each subscriber, but its payload is kept only once.
        double queuedPerSecond = Math.max(traffic.publishesPerSecond(), traffic.deliveriesPerSecond());
        double payloadBytes =
                queuedPerSecond == 0 ? 0 : traffic.meanPayloadBytes() * traffic.publishesPerSecond() / queuedPerSecond;
        Retained retained = Retained.of(traffic.roster());
        // A retained message is stored as a queued one is, and its topic as a filter is.
        double retaining = Objects.requireNonNullElse(retainedMessage, queuedMessage + subscription);
        List<Part> parts = new ArrayList<>(List.of(
                new Part("the broker itself", 1, Objects.requireNonNullElse(outsideHeap, 0.0) + room * base),
                new Part("connections", traffic.sum(GroupTraffic::connections), room * connection),
                new Part("subscriptions", traffic.sum(GroupTraffic::subscriptions), room * subscription),
                new Part("queued messages", queuedPerSecond * stallMs / 1000, room * (queuedMessage + payloadBytes))));
        double missedBytes = room * (queuedMessage + traffic.meanPayloadBytes());
        Stream.of(
                        new Part("retained messages", retained.messages(), room * (retaining + retained.meanBytes())),
                        new Part("messages for dropped clients", mostMissed(profile, traffic), missedBytes))
                .filter(part -> part.count > 0)
                .forEach(parts::add);
        return parts;
    }

    /** What so many queued messages take, whose payloads have so many bytes together. */
    public double ofQueued(double messages, double payloadBytes) {
        return (outsideHeap == null ? 1 : HEAP_PER_LIVE_BYTE) * (messages * queuedMessage + payloadBytes);
    }

    private static double mostMissed(Profile profile, FleetTraffic traffic) {
        return Peak.all(profile).stream()
                .mapToDouble(peak -> traffic.roster().streams().stream()
                        .flatMapToDouble(
                                stream -> IntStream.range(0, profile.groups().size())
                                        .mapToDouble(place -> peak.missed(traffic, stream, place)))
                        .sum())
                .max()
                .orElseThrow();
    }

    /**
     * The same without the retained messages of the fleet that was measured. Where those were not measured by themselves,
     * they went into the cost of a connection, and would be counted twice.
     */
    public MemoryCosts apartFrom(Roster measured) {
        if (retainedMessage != null || !measured.profile().standing()) {
            return this;
        }
        double each = measured.streams().stream()
                        .filter(stream ->
                                !stream.will() && Retained.topicsOf(measured, stream) == measured.size(stream.place()))
                        .mapToDouble(stream ->
                                measured.size(stream.place()) * stream.payload().meanBytes())
                        .sum()
                / measured.clients();
        return each > connection ? this : withConnection(connection - each);
    }

    /** The same broker, with TLS on its connections. */
    public MemoryCosts overTls() {
        return withConnection(connection + Objects.requireNonNullElse(tlsConnection, 0.0))
                .withTlsConnection(null);
    }
}
