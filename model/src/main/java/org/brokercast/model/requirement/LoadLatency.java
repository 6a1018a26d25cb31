package org.brokercast.model.requirement;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Profile;

/** What a load times. Each counts from when its message or connect was planned. */
public enum LoadLatency {
    /** Until a subscriber has the message. */
    DELIVERY,
    /** Until the publisher has its PUBACK or PUBCOMP. */
    ACKNOWLEDGEMENT,
    /** Until the CONNACK, with any handshake. */
    CONNECT,
    /** Until the SUBACK. */
    SUBSCRIBE,
    /** Until the UNSUBACK. */
    UNSUBSCRIBE,
    /** Until the connection is closed. */
    DISCONNECT,
    /** From a request until its sender has the answer. */
    ROUND_TRIP,
    /** From the break of a connection until a subscriber has its will. */
    WILL;

    /** What stands for a load's messages: their deliveries, or else their acknowledgements. Clients that only listen show their connects. */
    public static LoadLatency shownFor(Profile profile) {
        return profile.groups().stream().noneMatch(Group::active)
                ? CONNECT
                : Instrument.subscribes(profile) ? DELIVERY : ACKNOWLEDGEMENT;
    }

    /** Whether it is one of messages, and so belongs to a stream. */
    public boolean ofMessages() {
        return this == DELIVERY || this == ACKNOWLEDGEMENT || this == ROUND_TRIP;
    }

    public String plural() {
        return this == DELIVERY ? "deliveries" : this == ROUND_TRIP ? "round trips" : this + "s";
    }

    @JsonValue
    @Override
    public String toString() {
        return this == ROUND_TRIP ? "roundTrip" : name().toLowerCase(Locale.ROOT);
    }
}
