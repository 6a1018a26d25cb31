package org.brokercast.check.oracle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/** The retained messages of a correct broker, and what a new subscription gets of them. */
final class RetainedMessages {
    /** For each topic, what may be retained there. There are several candidates after a will that need not have been sent. */
    private final Map<String, List<Message>> candidates = new TreeMap<>();

    private final Set<String> doubtful = new HashSet<>();

    /** For each topic, when a will was last retained there. Nothing orders the wills of one step. */
    private final Map<String, Timers.Moment> lastWill = new HashMap<>();

    /** Returns whether the message has cleared its topic. */
    boolean keep(Message message, boolean certain, Timers.Moment moment) {
        List<Message> held = candidates.computeIfAbsent(message.topic(), topic -> new ArrayList<>());
        boolean clears = message.bytes() == 0 && !held.isEmpty();
        Timers.Moment before = message.will() ? lastWill.put(message.topic(), moment) : null;
        if (certain && (before == null || (before.latest != null && before.latest.compareTo(moment.earliest) <= 0))) {
            held.clear();
            doubtful.remove(message.topic());
        } else {
            doubtful.add(message.topic());
        }
        if (message.bytes() > 0) {
            held.add(message);
        }
        return clears;
    }

    /** Returns whether it was retained. */
    boolean drop(Message message) {
        return candidates.getOrDefault(message.topic(), new ArrayList<>()).remove(message);
    }

    /** Gives a session what a subscription brings, or tells it why that brings nothing. */
    void offer(SessionModel session, Subscription subscription, boolean replaced) {
        int handling = subscription.options().get(Option.RETAIN_HANDLING);
        for (Message message : candidates.values().stream()
                .flatMap(List::stream)
                .filter(subscription::matches)
                .toList()) {
            if (subscription.shared()) {
                session.saw(Seen.RETAINED_MESSAGE_KEPT_FROM_A_GROUP, true);
                session.withhold(message, Rule.SHARED_RETAINED, "", ", which was retained before it joined the group");
            } else if (handling == 2 || (handling == 1 && replaced)) {
                session.saw(Seen.RETAINED_MESSAGE_NOT_ASKED_FOR, true);
                session.withhold(
                        message,
                        Rule.RETAIN_HANDLING,
                        handling == 1 ? "3.3.1-10" : "3.3.1-11",
                        " as a retained message, having asked for Retain Handling " + handling);
            } else {
                owe(session, subscription, message);
            }
        }
    }

    private void owe(SessionModel session, Subscription subscription, Message message) {
        List<Subscription> sources = session.matching(message).stream()
                .filter(source -> !source.shared())
                .toList();
        // The standard says neither whose QoS a retained message takes where filters overlap, nor whether No Local
        // applies to it.
        boolean certain = !doubtful.contains(message.topic())
                && sources.stream()
                        .allMatch(source -> source.qosFor(message) == subscription.qosFor(message)
                                && !source.keepsBack(message, session.client));
        Obligation obligation = session.owe(
                new Obligation(session, message, Rule.RETAINED, subscription.qosFor(message), sources, certain));
        obligation.loose = sources.size() > 1;
        obligation.hoped = true;
    }
}
