package org.brokercast.smc.queue;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A piece of a busy broker's work, whose CPU time {@code size} learns. */
public enum Cost {
    /** Accepting a connection, and closing it later. */
    CONNECT(Use.CONNECTIONS, 4),
    PING(Use.CONNECTIONS, 0.5),
    /** A subscribe or an unsubscribe. */
    SUBSCRIBE(Use.SUBSCRIPTIONS, 0.6),
    /** Reading and routing a message. */
    PUBLISH(Use.PUBLISHES, 0.25),
    /** Acknowledging it, at QoS 1 or 2. */
    PUBLISH_ACK(Use.PUBLISHES, 0.25),
    /** The second round trip of QoS 2. */
    PUBLISH_RELEASE(Use.PUBLISHES, 0.45),
    /** Sending a message to one subscriber. */
    DELIVERY(Use.DELIVERIES, 0.3),
    DELIVERY_ACK(Use.DELIVERIES, 0.2),
    DELIVERY_RELEASE(Use.DELIVERIES, 0.45),
    /** What a delivery to a shared subscription costs more. */
    SHARED_DELIVERY(Use.DELIVERIES, 0.05),
    /** One byte of payload that comes in. */
    BYTE_IN(Use.BYTES, 1e-5),
    BYTE_OUT(Use.BYTES, 1e-5),
    TLS_HANDSHAKE(Use.TLS, 50),
    /** What TLS adds to a packet, in either direction. */
    TLS_PACKET(Use.TLS, 0.06),
    TLS_BYTE(Use.TLS, 1e-5);

    /** What a user is told that the CPU goes to. */
    public enum Use {
        /** What the broker does without any client. */
        IDLE,
        CONNECTIONS,
        SUBSCRIPTIONS,
        PUBLISHES,
        DELIVERIES,
        BYTES,
        TLS;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Use use;
    private final double usual;

    Cost(Use use, double usual) {
        this.use = use;
        this.usual = usual;
    }

    Use use() {
        return use;
    }

    /** What a fit starts from, as a multiple of the cost of a small QoS 1 message to one subscriber. */
    public double usual() {
        return usual;
    }

    /** Whether it is the handling of a packet, which depends on the shape of a fleet and on how many clients take turns. */
    public boolean handling() {
        return use != Use.BYTES && use != Use.TLS;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
