package org.brokercast.check.oracle;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.standard.Fault.Certainty;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/** What a session keeps from one connection to the next, and a broker over a restart (sections 3.1, 3.2, 4.1 and 4.4). */
final class SessionJudge implements Judge {
    private final Set<Message> beforeRestart = new HashSet<>();
    private boolean restarted;

    @Override
    public void restarting() {
        restarted = true;
    }

    @Override
    public void connected(SessionModel session, boolean expected, boolean present) {
        if (present != expected) {
            String flag = "gets CONNACK with session present " + (expected ? 1 : 0);
            String came = "session present " + (present ? 1 : 0);
            if (session.ownExpiry && !session.cleanStart) {
                String since = ", since its session has " + (expected ? "not expired" : "expired");
                session.fault(
                        Rule.SESSION_EXPIRY, expected ? "3.1.2-23" : "4.1.0-2", Certainty.RACY, flag + since, came);
            } else {
                // One statement of MQTT 5 covers a stored session and a missing one. MQTT 3.1.1 has one for each.
                String statement = session.cleanStart ? "3.2.2-2" : expected ? "3.2.2-3/3.2.2-2" : "3.2.2-3/3.2.2-3";
                session.fault(Rule.SESSION_PRESENT, statement, Certainty.RACY, flag, came);
            }
        }
        session.saw(present ? Seen.RESUMED_SESSION : Seen.DISCARDED_SESSION, !session.grants.isEmpty());
    }

    @Override
    public void published(SessionModel session, Message message, List<Integer> allowedQos) {
        if (!restarted) {
            beforeRestart.add(message);
        }
        session.saw(Seen.MESSAGE_AFTER_SESSION_END, allowedQos.isEmpty() && message.matchesAny(session.endedFilters));
    }

    @Override
    public void accepted(SessionModel session, Obligation obligation, Arrival arrival) {
        boolean ignoredEarlier = obligation.ignoredOn >= 0 && obligation.ignoredOn != session.connection;
        if (ignoredEarlier && obligation.came.isEmpty() && arrival.qos() > 0) {
            session.saw(Seen.REDELIVERY, true);
            if (!arrival.again()
                    && obligation.spareCopies == 1
                    && !obligation.retained()
                    && (!obligation.shared() || arrival.qos() == 2)) {
                String expected = "gets " + obligation.message + " again, with DUP";
                session.fault(Rule.REDELIVERY, "3.3.1-1", Certainty.LIKELY, expected, arrival);
            }
        }
    }

    @Override
    public void delivered(SessionModel session, Obligation obligation, Arrival arrival) {
        session.saw(Seen.OFFLINE_DELIVERY, obligation.rule == Rule.OFFLINE_QUEUE && arrival.qos() > 0);
        session.saw(
                obligation.retained() ? Seen.RETAINED_MESSAGE_AFTER_A_RESTART : Seen.QUEUED_MESSAGE_AFTER_A_RESTART,
                restarted && beforeRestart.contains(obligation.message));
    }
}
