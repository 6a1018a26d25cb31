package org.brokercast.check.oracle;

import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Options;
import org.brokercast.check.standard.Fault.Certainty;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/** The messages that a broker stores to send later: retained ones and wills (sections 3.3.1.3, 3.1.2.5 and 3.1.3.2.2). {@link Wills} says when a will is due. */
final class RetainAndWillJudge implements Judge {

    @Override
    public void arrived(SessionModel session, Obligation obligation, Arrival arrival) {
        if (obligation.allowsFlag(arrival.retain())) {
            return;
        }
        String expected = "gets " + obligation.expected();
        if (!obligation.retained() && obligation.sources.stream().anyMatch(Subscription::keepsRetain)) {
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
        Options options = obligation.message.options();
        session.saw(Seen.DELAYED_WILL, obligation.rule == Rule.WILL_DELAY);
        session.saw(Seen.DELAYED_WILL_RETAINED, obligation.retained() && options.has(Option.WILL_DELAY));
        session.saw(
                options.has(Option.SESSION_EXPIRY) ? Seen.WILL_AT_SESSION_EXPIRY : Seen.DELAYED_WILL_SENT_AT_ONCE,
                obligation.rule == Rule.WILL_SESSION_END);
    }
}
