package org.brokercast.check;

import java.util.List;
import java.util.Set;
import org.brokercast.check.Fault.Certainty;

/** Which messages a filter brings, and at which QoS (sections 3.8, 3.10 and 4.7). */
final class SubscriptionRules implements Judge {
    static final Exercise MISMATCH = new Exercise(
            Seen.FILTER_THAT_MUST_NOT_MATCH, steps -> steps.subscribe("/+", 1).publish(1));
    static final Exercise UNSUBSCRIBING = new Exercise(
            Seen.MESSAGE_AFTER_UNSUBSCRIBE,
            steps -> steps.subscribe(1).unsubscribe().publish(1),
            ScenarioFeature.UNSUBSCRIBES);
    static final Exercise DOWNGRADE = new Exercise(
            Seen.DOWNGRADE,
            steps -> steps.subscribe(2).publish(0).subscribe(0).publish(steps.qos()),
            ScenarioFeature.QOS_1);
    static final Exercise OVERLAP = new Exercise(
            Seen.OVERLAP_AT_DIFFERENT_QOS,
            SubscriptionRules::overlap,
            ScenarioFeature.WILDCARDS,
            ScenarioFeature.QOS_1);

    enum Seen implements Situation {
        LOWER_GRANT,
        DOWNGRADE,
        WILDCARD_MATCH,
        FILTER_THAT_MUST_NOT_MATCH,
        DOLLAR_TOPIC,
        OVERLAPPING_FILTERS,
        OVERLAP_AT_DIFFERENT_QOS,
        REPLACED_SUBSCRIPTION,
        MESSAGE_AFTER_UNSUBSCRIBE
    }

    /** Each filter has the higher QoS once, so a broker that always picks the same one shows it. */
    private static Script overlap(Script steps) {
        steps.subscribe(0).subscribe("/#", 1).publish(steps.qos());
        return steps.subscribe(1).subscribe("/#", 0).publish(steps.qos());
    }

    @Override
    public void subscribed(SessionModel session, Subscription subscription, int asked) {
        int granted = subscription.granted();
        if (granted > asked) {
            session.fault(
                    Rule.QOS,
                    "3.8.4-7",
                    Certainty.PROVEN,
                    "is granted at most QoS " + asked,
                    "SUBACK with QoS " + granted);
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
        session.saw(Seen.DOLLAR_TOPIC, message.topic().startsWith("$") && !session.grants.isEmpty());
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
