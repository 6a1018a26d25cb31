package org.brokercast.check;

import org.brokercast.check.Fault.Certainty;

/** The messages that a broker stores to send later: retained ones and wills (sections 3.3.1.3 and 3.1.2.5). */
final class RetainAndWillRules implements Judge {
    static final Exercise RETAINING = new Exercise(
            Seen.RETAINED_DELIVERY,
            steps -> steps.publish(steps.qos(), true, 1).subscribe(steps.qos()).publish(1, true, 1),
            ScenarioFeature.RETAINED);
    static final Exercise WILL = new Exercise(
            Seen.WILL_DELIVERY,
            steps -> steps.subscribe(1).dieBy(ScenarioStep.Deed.DISCONNECT).dieBy(ScenarioStep.Deed.DROP),
            ScenarioFeature.WILLS);

    enum Seen implements Situation {
        RETAINED_DELIVERY,
        RETAINED_MESSAGE_CLEARED,
        WILL_DELIVERY,
        WILL_WITHDRAWN
    }

    @Override
    public void arrived(SessionModel session, Obligation obligation, Arrival arrival) {
        if (obligation.allowsFlag(arrival.retain())) {
            return;
        }
        String expected = "gets " + obligation.expected();
        if (!obligation.retained()
                && obligation.sources.stream()
                        .anyMatch(source -> source.options().has(Option.RETAIN_AS_PUBLISHED))) {
            session.fault(Rule.RETAIN_AS_PUBLISHED, Certainty.RACY, expected, arrival);
        } else if (!obligation.retained() && session.replacedOptions.contains(Option.RETAIN_AS_PUBLISHED)) {
            session.fault(Rule.RETAIN_AS_PUBLISHED, "3.8.4-3", Certainty.RACY, expected, arrival);
        } else {
            session.fault(Rule.RETAIN_FLAG, obligation.retained() ? "" : "3.3.1-12", Certainty.RACY, expected, arrival);
        }
    }

    @Override
    public void delivered(SessionModel session, Obligation obligation, Arrival arrival) {
        session.saw(Seen.RETAINED_DELIVERY, obligation.retained());
        session.saw(Seen.WILL_DELIVERY, obligation.rule == Rule.WILL);
    }
}
