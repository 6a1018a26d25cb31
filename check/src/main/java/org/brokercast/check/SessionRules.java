package org.brokercast.check;

import java.util.List;
import org.brokercast.check.Fault.Certainty;

/** What a session keeps from one connection to the next (sections 3.1, 3.2 and 4.4). */
final class SessionRules implements Judge {
    static final Exercise TAKEOVER =
            new Exercise(Seen.TAKEOVER, steps -> steps.subscribe(1).resume().publish(1), ScenarioFeature.TAKEOVERS);
    static final Exercise RESUMING = new Exercise(
            Seen.RESUMED_SESSION, steps -> steps.subscribe(1).leave().resume(), ScenarioFeature.KEPT_SESSIONS);
    static final Exercise OFFLINE = new Exercise(
            Seen.OFFLINE_DELIVERY,
            steps -> steps.subscribe(steps.qos()).leave().series().resume(),
            ScenarioFeature.KEPT_SESSIONS,
            ScenarioFeature.QOS_1);
    static final Exercise REDELIVERY = new Exercise(
            Seen.REDELIVERY,
            SessionRules::redelivery,
            ScenarioFeature.KEPT_SESSIONS,
            ScenarioFeature.QOS_1,
            ScenarioFeature.STALLS);
    static final Exercise ENDING = new Exercise(
            Seen.MESSAGE_AFTER_SESSION_END,
            steps -> steps.subscribe(1).leave().connect("A", false, null).publish(1));

    enum Seen implements Situation {
        RESUMED_SESSION,
        DISCARDED_SESSION,
        MESSAGE_AFTER_SESSION_END,
        TAKEOVER,
        OFFLINE_DELIVERY,
        REDELIVERY
    }

    private static Script redelivery(Script steps) {
        steps.subscribe(steps.qos()).act("A", ScenarioStep.Deed.STALL).series();
        return steps.maybe(Script::leave).resume().maybe(Script::series);
    }

    @Override
    public void connected(SessionModel session, boolean expected, boolean present) {
        if (present != expected) {
            String flag = "gets CONNACK with session present " + (expected ? 1 : 0);
            String came = "session present " + (present ? 1 : 0);
            if (session.ownExpiry && !session.cleanStart) {
                session.fault(
                        Rule.SESSION_EXPIRY,
                        expected ? "3.1.2-23" : "4.1.0-2",
                        Certainty.RACY,
                        flag + ", since its session has " + (expected ? "not expired" : "expired"),
                        came);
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
    }
}
