package org.brokercast.check.oracle;

import java.util.List;
import java.util.Optional;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.standard.Fault;

/**
 * Judges some of the rules, and counts the situations in which they come up. A judge lives for one play. It hears each event
 * before the session's model takes it in, and reports through {@link SessionModel#saw} and {@link SessionModel#fault}.
 */
interface Judge {
    /** A fresh judge of each kind. */
    static List<Judge> all() {
        return List.of(
                new DeliveryJudge(),
                new SubscriptionJudge(),
                new SessionJudge(),
                new RetainAndWillJudge(),
                new SharedJudge(),
                new OptionJudge(),
                new PropertyJudge(),
                new ExpiryJudge());
    }

    /** The broker is about to be stopped, and started again. */
    default void restarting() {}

    /** A CONNACK came, whose flag "session present" should be {@code expected}. */
    default void connected(SessionModel session, boolean expected, boolean present) {}

    /** A SUBACK came. */
    default void subscribed(SessionModel session, Subscription subscription, int askedQos) {}

    /** A client has left, or has given up a subscription. */
    default void left(SessionModel session) {}

    /** Somebody publishes. Every session hears of it, with the QoS of each of its subscriptions that match. */
    default void published(SessionModel session, Message message, List<Integer> allowedQos) {}

    /** Follows {@link #published}, with what the sessions are due. A {@code racing} message is part of a burst. */
    default void routed(Message message, List<Obligation> obligations, boolean certain, boolean racing) {}

    /** What must still come, where no single session is due it. */
    default Optional<Fault> owed() {
        return Optional.empty();
    }

    /** A copy came of a message that the session must or may get. */
    default void arrived(SessionModel session, Obligation obligation, Arrival arrival) {}

    /** Follows {@link #arrived}, unless the client has stopped acknowledging. */
    default void accepted(SessionModel session, Obligation obligation, Arrival arrival) {}

    /** Follows {@link #accepted} for the first copy of a message. */
    default void delivered(SessionModel session, Obligation obligation, Arrival arrival) {}
}
