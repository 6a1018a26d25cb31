package org.brokercast.bench.load;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.brokercast.model.workload.Group;

/** What a load times. Each counts from when its message or connect was planned. */
public enum LoadLatency {
    /** Until a subscriber has the message. */
    DELIVERY,
    /** Until the publisher has its PUBACK or PUBCOMP. */
    ACKNOWLEDGEMENT,
    /** Until the CONNACK, with any handshake. */
    CONNECT;

    /** The one that a live view shows, and that a requirement means unless it names another. */
    public static LoadLatency shownFor(LoadPlan plan) {
        return plan.profile().groups().stream().noneMatch(Group::active)
                ? CONNECT
                : plan.subscribes() ? DELIVERY : ACKNOWLEDGEMENT;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
