package org.brokercast.check.oracle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/** A shared subscription gives each message to one member of its group (section 4.8.2). */
final class SharedJudge implements Judge {

    private final List<Claim> claims = new ArrayList<>();
    private final List<Message> raced = new ArrayList<>();

    /** By client, its subscriptions when it last left. Its will may go to its own session just before that ends. */
    private final Map<String, Set<String>> leftWith = new HashMap<>();

    private boolean changed;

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

    @Override
    public void routed(Message message, List<Obligation> obligations, boolean certain, boolean racing) {
        Map<String, Claim> byGroup = new TreeMap<>();
        for (Obligation obligation : obligations) {
            for (Subscription source : obligation.sources) {
                if (source.shared()) {
                    boolean sure = certain && !mayGoToItsTestator(message, source.key());
                    byGroup.computeIfAbsent(source.key(), group -> new Claim(message, group, sure, racing))
                            .members
                            .add(obligation);
                }
            }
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
                .anyMatch(key -> !TopicNames.unshared(key).equals(key));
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
                        .map(other -> "does not get " + claim.message + ", which went to " + other.session.client
                                + " of the same group")
                        .ifPresent(expected -> session.fault(
                                Rule.SHARED_DELIVERY,
                                claim.disturbed ? "4.8.2-5" : "",
                                Fault.Certainty.RACY,
                                expected,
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
                .map(claim -> "one member of " + TopicNames.quote(claim.group) + " gets " + claim.message)
                .map(expected -> Fault.missing(Rule.SHARED_DELIVERY, expected).citing("4.5.0-1"));
    }
}
