package org.brokercast.bench.check;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The model of one MQTT session: its subscriptions and what it is due. It judges each message that arrives there. */
final class SessionModel {
    final Map<String, Integer> grants = new LinkedHashMap<>();
    final Set<String> unsubscribed = new HashSet<>();
    final List<Obligation> obligations = new ArrayList<>();

    /** The filters of this client's sessions that have ended. */
    final Set<String> bygone = new HashSet<>();

    private final Map<Lane, Message> latest = new HashMap<>();
    private final String client;
    private final Oracle.Listener listener;

    /** The messages whose order is promised. */
    private record Lane(int source, String topic, int publishedQos, int arrivedQos) {}

    SessionModel(String client, Oracle.Listener listener) {
        this.client = client;
        this.listener = listener;
    }

    /** Ends the session, and leaves an empty one. */
    void discard() {
        bygone.addAll(grants.keySet());
        bygone.addAll(unsubscribed);
        grants.clear();
        unsubscribed.clear();
        obligations.clear();
        latest.clear();
    }

    /** The QoS at which each matching subscription would deliver a message. */
    List<Integer> qosFor(Message message) {
        return grants.entrySet().stream()
                .filter(grant -> Names.matches(grant.getKey(), message.topic()))
                .map(grant -> Math.min(grant.getValue(), message.qos()))
                .toList();
    }

    static boolean anyMatches(Collection<String> filters, Message message) {
        return filters.stream().anyMatch(filter -> Names.matches(filter, message.topic()));
    }

    /** Judges an arrival of a message that has been published. An {@code ignored} one is not acknowledged. */
    void judge(Arrival arrival, int connection, boolean ignored) {
        Obligation obligation = obligations.stream()
                .filter(candidate -> candidate.message.equals(arrival.message()))
                .min(Comparator.comparingInt(candidate -> candidate.misfit(arrival)))
                .orElse(null);
        if (obligation == null || (arrival.retain() && !obligation.retained() && obligation.settled())) {
            listener.fault(stray(arrival));
            return;
        }
        obligations.stream()
                .filter(other -> other != obligation && other.fitsButForItsFlag(arrival))
                .forEach(other -> other.unflagged = arrival);
        String expected =
                client + " gets " + new Arrival(obligation.message, obligation.qos, obligation.retained(), false);
        if (arrival.retain() != obligation.retained()) {
            fault(Rule.RETAIN_FLAG, Fault.Certainty.RACY, expected, arrival);
        } else if (!obligation.allowedQos.contains(arrival.qos())) {
            fault(
                    Rule.QOS,
                    obligation.retained() || obligation.message.will() ? Fault.Certainty.RACY : Fault.Certainty.LIKELY,
                    expected,
                    arrival);
            obligation.came.add(obligation.qos);
            // At a wrong QoS nobody can say how many copies are right, so further ones are no fault of their own.
            obligation.spareCopies++;
        }
        if (ignored) {
            obligation.ignoredOn = connection;
            obligation.hoped = false;
        } else {
            accept(obligation, arrival, connection);
        }
    }

    private void accept(Obligation obligation, Arrival arrival, int connection) {
        if (!obligation.hasRoomAt(arrival.qos())) {
            // A retained message that is sent for a new subscription without its flag looks like a duplicate.
            fault(
                    Rule.DUPLICATE,
                    obligation.message.retain() ? Fault.Certainty.RACY : Fault.Certainty.PROVEN,
                    client + " gets no further copy of " + obligation.message,
                    arrival);
        }
        if (obligation.ignoredOn >= 0
                && obligation.ignoredOn != connection
                && obligation.came.isEmpty()
                && arrival.qos() > 0) {
            listener.saw(Situation.REDELIVERY);
            if (!arrival.again() && obligation.spareCopies == 1 && !obligation.retained()) {
                fault(
                        Rule.REDELIVERY,
                        Fault.Certainty.LIKELY,
                        client + " gets " + obligation.message + " again, with DUP",
                        arrival);
            }
        }
        if (obligation.came.isEmpty()) {
            count(obligation, arrival);
            checkOrder(obligation, arrival);
        }
        obligation.came.add(arrival.qos());
        obligation.spareCopies -= arrival.qos() == 1 ? 0 : 1;
        obligation.hoped = false;
    }

    private void count(Obligation obligation, Arrival arrival) {
        listener.saw(Situation.deliveryAt(arrival.qos()));
        if (arrival.qos() < obligation.message.qos()) {
            listener.saw(Situation.DOWNGRADE);
        }
        switch (obligation.rule) {
            case OFFLINE_QUEUE -> {
                if (arrival.qos() > 0) {
                    listener.saw(Situation.OFFLINE_DELIVERY);
                }
            }
            case RETAINED -> listener.saw(Situation.RETAINED_DELIVERY);
            case WILL -> listener.saw(Situation.WILL_DELIVERY);
            default -> {}
        }
    }

    /** With overlapping filters each subscription has an order of its own, and a copy does not tell whose it is. */
    private void checkOrder(Obligation obligation, Arrival arrival) {
        Message message = obligation.message;
        if (obligation.retained()
                || message.will()
                || (obligation.spareCopies > 1 && obligation.allowedQos.contains(0))) {
            return;
        }
        Message before = latest.put(new Lane(message.source(), message.topic(), message.qos(), arrival.qos()), message);
        if (before != null) {
            listener.saw(Situation.ORDERED_PAIR);
            if (before.number() > message.number()) {
                listener.fault(new Fault(
                        Rule.ORDER,
                        Fault.Certainty.PROVEN,
                        client + " gets " + message + " before " + before,
                        before + ", then " + message));
            }
        }
    }

    /** Names the likeliest cause of a message that is not due. */
    private Fault stray(Arrival arrival) {
        Message message = arrival.message();
        String expected = client + " does not get " + message;
        if (anyMatches(grants.keySet(), message) && (arrival.retain() || message.retain())) {
            return new Fault(
                    Rule.RETAINED, Fault.Certainty.RACY, expected + " as a retained message", arrival.toString());
        } else if (anyMatches(unsubscribed, message)) {
            return new Fault(
                    Rule.UNSUBSCRIBE, Fault.Certainty.RACY, expected + ", having unsubscribed", arrival.toString());
        } else if (anyMatches(bygone, message)) {
            return new Fault(
                    Rule.CLEAN_SESSION,
                    Fault.Certainty.RACY,
                    expected + ", since its earlier session has ended",
                    arrival.toString());
        } else if (anyMatches(grants.keySet(), message)) {
            return new Fault(
                    Rule.MATCHING,
                    Fault.Certainty.RACY,
                    expected + ", which was published before it subscribed",
                    arrival.toString());
        }
        return new Fault(
                Rule.MATCHING,
                Fault.Certainty.PROVEN,
                expected + ", since none of its filters matches " + Names.quote(message.topic()),
                arrival.toString());
    }

    private void fault(Rule rule, Fault.Certainty certainty, String expected, Arrival arrival) {
        listener.fault(new Fault(rule, certainty, expected, arrival.toString()));
    }
}
