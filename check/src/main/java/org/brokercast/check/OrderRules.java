package org.brokercast.check;

import java.util.HashMap;
import java.util.Map;
import org.brokercast.check.Fault.Certainty;

/** Messages keep their order (section 4.6). */
final class OrderRules implements Judge {
    static final Exercise SERIES = new Exercise(
            Seen.ORDERED_PAIR, steps -> steps.subscribe(steps.qos()).publish(steps.qos(), false, 3));

    private final Map<Lane, Message> latest = new HashMap<>();

    /** The messages whose order is promised. */
    private record Lane(String session, int source, String topic, int publishedQos, int arrivedQos) {}

    enum Seen implements Situation {
        ORDERED_PAIR
    }

    @Override
    public void delivered(SessionModel session, Obligation obligation, Arrival arrival) {
        Message message = obligation.message;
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
