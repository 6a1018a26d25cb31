package org.brokercast.check;

import org.brokercast.check.Fault.Certainty;

/** A message reaches its subscribers as often as its QoS says (section 4.3). */
final class DeliveryRules implements Judge {
    static final Exercise PLAIN =
            new Exercise(Seen.DELIVERY_AT_QOS_0, steps -> steps.subscribe(0).publish(0));
    static final Exercise ASSURED = new Exercise(
            Seen.DELIVERY_AT_QOS_1, steps -> steps.subscribe(2).publish(1).publish(2), ScenarioFeature.QOS_1);

    enum Seen implements Situation {
        DELIVERY_AT_QOS_0,
        DELIVERY_AT_QOS_1,
        DELIVERY_AT_QOS_2,
        LOST_AT_QOS_0
    }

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
        session.saw(Seen.valueOf("DELIVERY_AT_QOS_" + arrival.qos()), true);
    }
}
