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
    DISCONNECT;

    /** What stands for a load's messages: their deliveries, or else their acknowledgements. Clients that only listen show their connects. */
    public static LoadLatency shownFor(Profile profile) {
        return profile.groups().stream().noneMatch(Group::active)
                ? CONNECT
                : Instrument.subscribes(profile) ? DELIVERY : ACKNOWLEDGEMENT;
    }

    public String plural() {
        return this == DELIVERY ? "deliveries" : this + "s";
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
