package org.brokercast.check;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rules of one area of the standard: the {@link Exercise}s that bring them up, the {@link Situation}s that show that they
 * came up, and their judgement. A judge lives for one play. It hears each event before the session's model takes it in, and
 * reports through {@link SessionModel#saw} and {@link SessionModel#fault}.
 */
interface Judge {
    /** A fresh judge of each kind. */
    static List<Judge> all() {
        return List.of(
                new DeliveryRules(),
                new SubscriptionRules(),
                new SessionRules(),
                new RetainAndWillRules(),
                new OrderRules(),
                new SharedRules(),
                new OptionRules(),
                new PropertyRules(),
                new AliasRules(),
                new ExpiryRules(),
                new WillRules(),
                new RestartRules());
    }

    /** The situations of an area, in the order in which results list them. */
    static Stream<Situation> situations(Area area) {
        return area != Area.BASICS
                ? area.rules().stream()
                        .flatMap(rule -> rule.exercises().stream())
                        .map(Exercise::situation)
                : Stream.<Situation[]>of(
                                DeliveryRules.Seen.values(),
                                SubscriptionRules.Seen.values(),
                                SessionRules.Seen.values(),
                                RetainAndWillRules.Seen.values(),
                                OrderRules.Seen.values())
                        .flatMap(Stream::of);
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
    default void routed(
            Message message, Timers.Moment moment, List<Obligation> obligations, boolean certain, boolean racing) {}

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
