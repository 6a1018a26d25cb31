package org.brokercast.check.oracle;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.standard.Fault.Certainty;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/** A message reaches its subscribers as often as its QoS says, and in order (sections 4.3 and 4.6). */
final class DeliveryJudge implements Judge {
    private static final List<Seen> BY_QOS =
            List.of(Seen.DELIVERY_AT_QOS_0, Seen.DELIVERY_AT_QOS_1, Seen.DELIVERY_AT_QOS_2);

    private final Map<Lane, Message> latest = new HashMap<>();

    /** The messages whose order is promised. */
    private record Lane(String session, int source, String topic, int publishedQos, int arrivedQos) {}

    @Override
    public void accepted(SessionModel session, Obligation obligation, Arrival arrival) {
        if (!obligation.hasRoomAt(arrival.qos())) {
            // A retained message that is sent for a new subscription without its flag looks like a duplicate.
            Certainty certainty = obligation.message.retain() ? Certainty.RACY : Certainty.PROVEN;
            session.fault(Rule.DUPLICATE, certainty, "gets no further copy of " + obligation.message, arrival);
        }
    }

    @Override
    public void delivered(SessionModel session, Obligation obligation, Arrival arrival) {
        Message message = obligation.message;
        session.saw(BY_QOS.get(arrival.qos()), true);
        // A wrong topic alias shows as a message on the wrong topic.
        session.saw(Seen.MESSAGE_BY_ALIAS, message.options().has(Option.TOPIC_ALIAS));
        // With overlapping filters each subscription has an order of its own, and a copy does not tell whose it is.
        boolean joined = obligation.loose
                && obligation.sources.stream().map(Subscription::key).distinct().count() > 1;
        boolean overlap = joined || (obligation.spareCopies > 1 && obligation.allowedQos.contains(0));
        if (obligation.retained() || message.will() || obligation.shared() || overlap) {
            return;
        }
        Lane lane = new Lane(session.id(), message.source(), message.topic(), message.qos(), arrival.qos());
        Message before = latest.put(lane, message);
        session.saw(Seen.ORDERED_PAIR, before != null);
        if (before != null && before.number() > message.number()) {
            String expected = "gets " + message + " before " + before;
            session.fault(Rule.ORDER, Certainty.PROVEN, expected, before + ", then " + message);
        }
    }
}
