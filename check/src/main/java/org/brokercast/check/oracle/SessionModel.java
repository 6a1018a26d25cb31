package org.brokercast.check.oracle;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Fault.Certainty;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;
import org.brokercast.check.standard.Situation;
import org.brokercast.model.workload.TopicPattern;
import org.jspecify.annotations.Nullable;

/** The model of one MQTT session: its subscriptions and what it is due. It shows each arrival to the judges. */
final class SessionModel {
    final String client;
    final Timers timers;

    /** Its subscriptions, by {@link Subscription#key}. */
    final Map<String, Subscription> grants = new LinkedHashMap<>();

    final Set<String> unsubscribed = new HashSet<>();
    final List<Obligation> obligations = new ArrayList<>();

    /** The filters of this client's sessions that have ended. */
    final Set<String> endedFilters = new HashSet<>();

    /** The options of its subscriptions that were replaced, which a broker may have failed to forget. */
    final Set<Option> replacedOptions = EnumSet.noneOf(Option.class);

    /** The number of the client's latest connection. */
    int connection;

    /** When that connection began. */
    Timers.Moment connectedAt;

    boolean connected;

    /** In seconds, for how long it outlasts its connection. */
    int expiry;

    Timers.@Nullable Timer end;

    /** Whether a broker may have dropped it, as it may an empty one at a restart. */
    boolean dispensable;

    /** Whether its client is connected and acknowledges. */
    boolean attentive;

    /** Whether that connection asked for a clean start. */
    boolean cleanStart;

    /** Whether the connection before it had a session expiry other than none and the usual one. */
    boolean ownExpiry;

    /** The least Maximum Packet Size that the client has asked for. A broker may apply it to what it queues later. */
    int packetLimit = Integer.MAX_VALUE;

    /** For a message that an option keeps from this session, what is wrong if it comes. */
    private final Map<Message, Consumer<Arrival>> withheld = new HashMap<>();

    private final List<Judge> judges;
    private final Oracle.Listener listener;
    private int endedSessions;

    SessionModel(String client, List<Judge> judges, Oracle.Listener listener, Timers timers) {
        this.timers = timers;
        this.connectedAt = timers.moment();
        this.client = client;
        this.judges = judges;
        this.listener = listener;
    }

    /** Differs between clients, and between the sessions of one client. */
    String id() {
        return client + "/" + endedSessions;
    }

    /** Ends the session, and leaves an empty one. */
    void discard() {
        endedFilters.addAll(grants.keySet());
        endedFilters.addAll(unsubscribed);
        grants.clear();
        unsubscribed.clear();
        withheld.clear();
        obligations.forEach(Obligation::excuse);
        obligations.clear();
        endedSessions++;
    }

    List<Subscription> matching(Message message) {
        return grants.values().stream().filter(grant -> grant.matches(message)).toList();
    }

    /** Takes on an obligation, which a Maximum Packet Size may lift at once. */
    Obligation owe(Obligation obligation) {
        obligations.add(obligation);
        applyPacketLimit(obligation);
        return obligation;
    }

    /** A message may still meet a subscription that was made after it was published. */
    Obligation mayGet(Message message, Subscription subscription) {
        Obligation chance = owe(new Obligation(
                this, message, Rule.DELIVERY, subscription.qosFor(message), List.of(subscription), false));
        chance.loose = true;
        return chance;
    }

    void applyPacketLimit(Obligation obligation) {
        if (obligation.message.mostPacketBytes() > packetLimit) {
            obligation.excuse();
            saw(Seen.OVERSIZED_MESSAGE, obligation.message.bytes() > packetLimit);
        }
    }

    /** Notes that a message must not come, by a statement of a rule. {@code why} follows "does not get it". */
    void withhold(Message message, Rule rule, String statement, String why) {
        withheld.put(message, came -> fault(rule, statement, Certainty.RACY, "does not get " + message + why, came));
    }

    /** The obligations that a filter may bear on, and that the broker may not have begun to send. */
    List<Obligation> unsent(String filter) {
        return obligations.stream()
                .filter(obligation -> (!obligation.settled() || obligation.owed())
                        && (obligation.ignoredOn < 0 || obligation.spareCopies > 1 || obligation.shared())
                        && TopicPattern.matches(filter, obligation.message.topic()))
                .toList();
    }

    /** Judges an arrival of a message that has been published. An {@code ignored} one is not acknowledged. */
    void receive(Arrival arrival, boolean ignored) {
        Obligation obligation = obligations.stream()
                .filter(candidate -> candidate.message.equals(arrival.message()))
                .min(Comparator.comparingInt(candidate -> candidate.misfit(arrival)))
                .orElse(null);
        if (obligation == null || (arrival.retain() && cannotBring(obligation, arrival))) {
            reportStray(arrival);
            return;
        }
        obligations.stream()
                .filter(other -> other != obligation && other.fitsButForItsFlag(arrival))
                .forEach(other -> other.unflagged = arrival);
        judges.forEach(judge -> judge.arrived(this, obligation, arrival));
        if (obligation.fitsButForItsQos(arrival)) {
            obligation.came.add(obligation.qos);
            // At a wrong QoS nobody can say how many copies are right, so further ones are no fault of their own.
            obligation.spareCopies++;
        }
        if (ignored) {
            obligation.ignoredOn = connection;
        } else {
            judges.forEach(judge -> judge.accepted(this, obligation, arrival));
            if (obligation.came.isEmpty()) {
                judges.forEach(judge -> judge.delivered(this, obligation, arrival));
            }
            obligation.came.add(arrival.qos());
            obligation.cameIds.addAll(arrival.subscriptionIds());
            obligation.spareCopies -= arrival.qos() == 1 ? 0 : 1;
        }
        obligation.hoped = false;
    }

    /** Whether a copy with RETAIN is better taken for a retained message that is not due. */
    private boolean cannotBring(Obligation obligation, Arrival arrival) {
        boolean wrongFlag = !obligation.allowsFlag(true);
        return (withheld.containsKey(arrival.message()) && !arrival.again())
                ? wrongFlag || obligation.settled()
                : wrongFlag && obligation.settled();
    }

    /** Blames a message that is not due on its likeliest cause, which may lie in any area. */
    private void reportStray(Arrival arrival) {
        Message message = arrival.message();
        String expected = "does not get " + message;
        Consumer<Arrival> reason = withheld.get(message);
        if (reason != null) {
            reason.accept(arrival);
        } else if (message.matchesAny(grants.keySet()) && (arrival.retain() || message.retain())) {
            String statement = message.retain() ? "3.3.1-5" : "3.3.1-8";
            fault(Rule.RETAINED, statement, Certainty.RACY, expected + " as a retained message", arrival);
        } else if (message.matchesAny(unsubscribed)) {
            fault(Rule.UNSUBSCRIBE, Certainty.RACY, expected + ", having unsubscribed", arrival);
        } else if (message.matchesAny(endedFilters)) {
            fault(Rule.CLEAN_SESSION, Certainty.RACY, expected + ", since its earlier session has ended", arrival);
        } else if (message.matchesAny(grants.keySet())) {
            fault(Rule.MATCHING, Certainty.RACY, expected + ", which was published before it subscribed", arrival);
        } else {
            String why = ", since none of its filters matches " + TopicNames.quote(message.topic());
            fault(Rule.MATCHING, message.reserved() ? "4.7.2-1" : "3.3.2-3", Certainty.PROVEN, expected + why, arrival);
        }
    }

    /** Reports a breach, which usually ends the play. The client's name is put before {@code expected}. */
    void fault(Rule rule, Certainty certainty, String expected, Object came) {
        listener.fault(new Fault(rule, certainty, client + " " + expected, came));
    }

    /** The same for a breach of one of the rule's statements, given by its number in MQTT 5. */
    void fault(Rule rule, String statement, Certainty certainty, String expected, Object came) {
        listener.fault(new Fault(rule, certainty, client + " " + expected, came).citing(statement));
    }

    /** Counts a situation if it {@code arose}. */
    void saw(Situation situation, boolean arose) {
        if (arose) {
            listener.saw(situation);
        }
    }
}
