package org.brokercast.check.oracle;

import java.util.List;
import java.util.Set;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.standard.Fault.Certainty;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/** Which messages a filter brings, and at which QoS (sections 3.8, 3.10 and 4.7). */
final class SubscriptionJudge implements Judge {

    @Override
    public void subscribed(SessionModel session, Subscription subscription, int asked) {
        int granted = subscription.granted();
        if (granted > asked) {
            String expected = "is granted at most QoS " + asked;
            session.fault(Rule.QOS, "3.8.4-7", Certainty.PROVEN, expected, "SUBACK with QoS " + granted);
        }
        session.saw(Seen.LOWER_GRANT, granted < asked);
        session.saw(Seen.REPLACED_SUBSCRIPTION, session.grants.containsKey(subscription.key()));
    }

    @Override
    public void published(SessionModel session, Message message, List<Integer> allowedQos) {
        int matches = allowedQos.size();
        session.saw(Seen.OVERLAPPING_FILTERS, matches > 1);
        session.saw(Seen.OVERLAP_AT_DIFFERENT_QOS, Set.copyOf(allowedQos).size() > 1);
        session.saw(Seen.WILDCARD_MATCH, matches > (session.grants.containsKey(message.topic()) ? 1 : 0));
        session.saw(Seen.FILTER_THAT_MUST_NOT_MATCH, matches == 0 && !session.grants.isEmpty());
        session.saw(Seen.DOLLAR_TOPIC, message.reserved() && !session.grants.isEmpty());
        session.saw(Seen.MESSAGE_AFTER_UNSUBSCRIBE, matches == 0 && message.matchesAny(session.unsubscribed));
    }

    @Override
    public void arrived(SessionModel session, Obligation obligation, Arrival arrival) {
        if (obligation.fitsButForItsQos(arrival)) {
            Certainty certainty =
                    obligation.retained() || obligation.message.will() ? Certainty.RACY : Certainty.LIKELY;
            session.fault(Rule.QOS, certainty, "gets " + obligation.expected(), arrival);
        }
    }

    @Override
    public void delivered(SessionModel session, Obligation obligation, Arrival arrival) {
        session.saw(Seen.DOWNGRADE, arrival.qos() < obligation.message.qos());
    }
}
