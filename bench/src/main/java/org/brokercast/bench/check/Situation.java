package org.brokercast.bench.check;

import java.util.List;
import java.util.Locale;

/** What a check counts, to show that its scenarios put the rules to the test. */
enum Situation {
    DELIVERY_AT_QOS_0,
    DELIVERY_AT_QOS_1,
    DELIVERY_AT_QOS_2,
    LOST_AT_QOS_0,
    LOWER_GRANT,
    DOWNGRADE,
    WILDCARD_MATCH,
    FILTER_THAT_MUST_NOT_MATCH,
    DOLLAR_TOPIC,
    OVERLAPPING_FILTERS,
    OVERLAP_AT_DIFFERENT_QOS,
    REPLACED_SUBSCRIPTION,
    MESSAGE_AFTER_UNSUBSCRIBE,
    RESUMED_SESSION,
    DISCARDED_SESSION,
    MESSAGE_AFTER_SESSION_END,
    TAKEOVER,
    OFFLINE_DELIVERY,
    REDELIVERY,
    RETAINED_DELIVERY,
    RETAINED_MESSAGE_CLEARED,
    WILL_DELIVERY,
    WILL_WITHDRAWN,
    ORDERED_PAIR;

    static Situation deliveryAt(int qos) {
        return List.of(DELIVERY_AT_QOS_0, DELIVERY_AT_QOS_1, DELIVERY_AT_QOS_2).get(qos);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ').replace("qos", "QoS");
    }
}
