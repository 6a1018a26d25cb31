package org.brokercast.model.requirement;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a load times. Each counts from when its message or connect was planned. */
public enum LoadLatency {
    /** Until a subscriber has the message. */
    DELIVERY,
    /** Until the publisher has its PUBACK or PUBCOMP. */
    ACKNOWLEDGEMENT,
    /** Until the CONNACK, with any handshake. */
    CONNECT;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
