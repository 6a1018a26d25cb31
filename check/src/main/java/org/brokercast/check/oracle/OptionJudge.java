package org.brokercast.check.oracle;

import java.util.List;
import java.util.Set;
import org.brokercast.check.standard.Fault.Certainty;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/** The options of a subscription, and its identifier (sections 3.8.2 and 3.8.3). */
final class OptionJudge implements Judge {

    @Override
    public void arrived(SessionModel session, Obligation obligation, Arrival arrival) {
        Set<Integer> known = obligation.ids(source -> true);
        List<Integer> came = arrival.subscriptionIds();
        boolean onlySource = obligation.sources.size() == 1 && !obligation.loose;
        if (!known.containsAll(came) || (onlySource && !came.containsAll(known))) {
            String ids = known.isEmpty()
                    ? "without a subscription identifier"
                    : "with the subscription identifiers " + known;
            session.fault(Rule.SUBSCRIPTION_ID, Certainty.RACY, "gets " + obligation.message + " " + ids, arrival);
        }
        session.saw(Seen.SUBSCRIPTION_IDENTIFIER, !came.isEmpty());
        session.saw(Seen.QUEUED_MESSAGE_WITH_IDENTIFIER, !came.isEmpty() && obligation.rule == Rule.OFFLINE_QUEUE);
        session.saw(Seen.RETAIN_FLAG_FORWARDED, arrival.retain() && !obligation.retained());
    }
}
