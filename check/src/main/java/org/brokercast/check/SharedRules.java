package org.brokercast.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.brokercast.check.ScenarioStep.Deed;

/** A shared subscription gives each message to one member of its group (section 4.8.2). */
final class SharedRules implements Judge {
    static final Exercise GROUPS = new Exercise(
            Seen.DELIVERY_TO_A_GROUP_OF_SEVERAL,
            steps -> group(steps)
                    .maybe(more -> more.subscribe(steps.qos()).by("D").with(Option.SHARE, 2))
                    .publish(steps.qos(), false, 4)
                    .series(),
            Option.SHARE,
            ScenarioFeature.QOS_1);

    static final Exercise CHANGING =
            new Exercise(Seen.DELIVERY_TO_A_CHANGED_GROUP, SharedRules::changing, Option.SHARE, ScenarioFeature.QOS_1);

    static final Exercise RETAINING = new Exercise(
            Seen.RETAINED_MESSAGE_KEPT_FROM_A_GROUP,
            steps -> group(steps.publish(steps.qos(), true, 1)).publish(1),
            Option.SHARE,
            ScenarioFeature.RETAINED);

    private final List<Claim> claims = new ArrayList<>();
    private final List<Message> raced = new ArrayList<>();

    /** By client, its subscriptions when it last left. Its will may go to its own session just before that ends. */
    private final Map<String, Set<String>> leftWith = new HashMap<>();

    private boolean changed;

    enum Seen implements Situation {
        DELIVERY_TO_A_GROUP_OF_SEVERAL,
        DELIVERY_TO_A_CHANGED_GROUP,
        RETAINED_MESSAGE_KEPT_FROM_A_GROUP
    }

    /** A message that one group must get. */
    private static final class Claim {
        final Message message;
        final String group;
        final boolean certain;

        /** One for each session that the broker may choose. */
        final List<Obligation> members = new ArrayList<>();

        /** Whether a member has come or gone since, so that the broker may have sent the message to a second one at QoS 1. */
        boolean disturbed;

        Claim(Message message, String group, boolean certain, boolean disturbed) {
            this.message = message;
            this.group = group;
            this.certain = certain;
            this.disturbed = disturbed;
        }

        /** The broker may have chosen any member, so the message is owed only while each of them would have to get it. */
        boolean owed() {
            return certain
                    && members.stream()
                            .allMatch(member -> member.came.isEmpty()
                                    && member.session.attentive
                                    && !member.excused
                                    && member.assured()
                                    && !member.allowedQos.contains(0));
        }

        void disturb(SessionModel session) {
            disturbed |= members.stream().anyMatch(member -> member.session == session);
        }
    }

    private static Script group(Script steps) {
        steps.resume().connect("C", true, null).connect("D", false, null);
        return steps.subscribe(steps.qos())
                .with(Option.SHARE)
                .subscribe(steps.qos())
                .by("C")
                .with(Option.SHARE);
    }

    /** A goes in one of the ways in which a member can, with or without messages that it has not acknowledged. */
    private static Script changing(Script steps) {
        group(steps).maybe(more -> more.act("A", Deed.STALL).publish(steps.qos(), false, 4));
        steps.either(
                more -> more.leave()
                        .publish(steps.qos(), false, 4)
                        .either(Script::resume, anew -> anew.connect("A", false, null)),
                more -> more.act("A", Deed.CATCH_UP)
                        .either(Script::resume, gone -> gone.unsubscribe().with(Option.SHARE)));
        return steps.publish(steps.qos(), false, 4);
    }

    @Override
    public void routed(
            Message message, Timers.Moment moment, List<Obligation> obligations, boolean certain, boolean racing) {
        Map<String, Claim> byGroup = new TreeMap<>();
        for (Obligation obligation : obligations) {
            obligation.sources.stream()
                    .filter(Subscription::shared)
                    .forEach(source -> byGroup.computeIfAbsent(
                                    source.key(),
                                    group -> new Claim(
                                            message, group, certain && !mayGoToItsTestator(message, group), racing))
                            .members
                            .add(obligation));
        }
        claims.addAll(byGroup.values());
        if (racing) {
            raced.add(message);
        }
    }

    private boolean mayGoToItsTestator(Message message, String group) {
        return message.will()
                && leftWith.getOrDefault(message.publisher(), Set.of()).contains(group);
    }

    /** A new member may get what the group has been waiting for. */
    @Override
    public void subscribed(SessionModel session, Subscription subscription, int askedQos) {
        // In a burst, a message may have reached a group whose members were coming or going.
        raced.stream()
                .filter(message -> subscription.shared() && subscription.matches(message))
                .filter(message -> claims.stream()
                        .noneMatch(claim -> claim.message.equals(message) && claim.group.equals(subscription.key())))
                .toList()
                .forEach(message -> claims.add(new Claim(message, subscription.key(), false, true)));
        for (Claim claim : claims) {
            if (claim.group.equals(subscription.key())
                    && claim.members.stream()
                            .noneMatch(member -> member.session == session && session.obligations.contains(member))) {
                claim.members.add(session.mayGet(claim.message, subscription));
            }
        }
    }

    @Override
    public void connected(SessionModel session, boolean expected, boolean present) {
        left(session);
    }

    @Override
    public void left(SessionModel session) {
        changed |= Stream.concat(session.grants.keySet().stream(), session.unsubscribed.stream())
                .anyMatch(key -> !Names.unshared(key).equals(key));
        claims.forEach(claim -> claim.disturb(session));
        leftWith.put(session.client, Set.copyOf(session.grants.keySet()));
    }

    @Override
    public void arrived(SessionModel session, Obligation obligation, Arrival arrival) {
        for (Claim claim : claims) {
            if (claim.members.contains(obligation)) {
                session.saw(Seen.DELIVERY_TO_A_GROUP_OF_SEVERAL, claim.members.size() > 1);
                session.saw(Seen.DELIVERY_TO_A_CHANGED_GROUP, changed);
                claim.members.stream()
                        .filter(other -> other.session != session
                                && !other.untouched()
                                && onlyByGroup(other)
                                && onlyByGroup(obligation))
                        .filter(other -> !claim.disturbed || (arrival.qos() == 2 && other.qos == 2))
                        .findFirst()
                        .ifPresent(other -> session.fault(
                                Rule.SHARED_DELIVERY,
                                claim.disturbed ? "4.8.2-5" : "",
                                Fault.Certainty.RACY,
                                "does not get " + claim.message + ", which went to " + other.session.client
                                        + " of the same group",
                                arrival));
            }
        }
    }

    /** A copy does not tell which of a session's subscriptions brought it. */
    private static boolean onlyByGroup(Obligation member) {
        return member.sources.size() == 1
                && member.session.obligations.stream()
                        .noneMatch(other -> other != member && other.message.equals(member.message));
    }

    @Override
    public Optional<Fault> owed() {
        return claims.stream()
                .filter(Claim::owed)
                .findFirst()
                .map(claim -> new Fault(
                                Rule.SHARED_DELIVERY,
                                Fault.Certainty.LIKELY,
                                "one member of " + Names.quote(claim.group) + " gets " + claim.message,
                                "nothing")
                        .citing("4.5.0-1"));
    }
}
