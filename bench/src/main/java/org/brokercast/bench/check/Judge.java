package org.brokercast.bench.check;

import java.util.List;
import java.util.stream.Stream;

/**
 * The rules of one area of the standard: the {@link Exercise}s that bring them up, the {@link Situation}s that show that they
 * came up, and their judgement. A judge lives for one play. It hears each event before the session's model takes it in, and
 * reports through {@link SessionModel#saw} and {@link SessionModel#fault}.
 */
interface Judge {
    /** A fresh judge for each area.  */
    static List<Judge> all() {
        return List.of(
                new DeliveryRules(),
                new SubscriptionRules(),
                new SessionRules(),
                new RetainAndWillRules(),
                new OrderRules());
    }

    /** The situations of all areas, in the order in which results list them. */
    static Stream<Situation> situations() {
        return Stream.<Situation[]>of(
                        DeliveryRules.Seen.values(),
                        SubscriptionRules.Seen.values(),
                        SessionRules.Seen.values(),
                        RetainAndWillRules.Seen.values(),
                        OrderRules.Seen.values())
                .flatMap(Stream::of);
    }

    /** A CONNACK came, whose flag "session present" should be {@code expected}. */
    default void connected(SessionModel session, boolean expected, boolean present) {}

    /** A SUBACK came. */
    default void subscribed(SessionModel session, String filter, int asked, int granted) {}

    /** Somebody publishes. Every session hears of it, with the QoS of each of its subscriptions that match. */
    default void published(SessionModel session, Message message, List<Integer> allowedQos) {}

    /** A copy came of a message that the session must or may get. */
    default void arrived(SessionModel session, Obligation obligation, Arrival arrival) {}

    /** Follows {@link #arrived}, unless the client has stopped acknowledging. */
    default void accepted(SessionModel session, Obligation obligation, Arrival arrival) {}

    /** Follows {@link #accepted} for the first copy of a message. */
    default void delivered(SessionModel session, Obligation obligation, Arrival arrival) {}
}
