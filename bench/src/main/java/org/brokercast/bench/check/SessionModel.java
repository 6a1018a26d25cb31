package org.brokercast.bench.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.brokercast.bench.check.Fault.Certainty;

/** The model of one MQTT session: its subscriptions and what it is due. It shows each arrival to the judges. */
final class SessionModel {
    final Map<String, Integer> grants = new LinkedHashMap<>();
    final Set<String> unsubscribed = new HashSet<>();
    final List<Obligation> obligations = new ArrayList<>();

    /** The filters of this client's sessions that have ended. */
    final Set<String> endedFilters = new HashSet<>();

    /** The number of the client's latest connection. */
    int connection;

    private final String client;
    private final List<Judge> judges;
    private final Oracle.Listener listener;
    private int endedSessions;

    SessionModel(String client, List<Judge> judges, Oracle.Listener listener) {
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
        obligations.clear();
        endedSessions++;
    }

    /** The QoS at which each matching subscription would deliver a message. */
    List<Integer> qosFor(Message message) {
        return grants.entrySet().stream()
                .filter(grant -> Names.matches(grant.getKey(), message.topic()))
                .map(grant -> Math.min(grant.getValue(), message.qos()))
                .toList();
    }

    /** Judges an arrival of a message that has been published. An {@code ignored} one is not acknowledged. */
    void receive(Arrival arrival, boolean ignored) {
        Obligation obligation = obligations.stream()
                .filter(candidate -> candidate.message.equals(arrival.message()))
                .min(Comparator.comparingInt(candidate -> candidate.misfit(arrival)))
                .orElse(null);
        if (obligation == null || (arrival.retain() && !obligation.retained() && obligation.settled())) {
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
            obligation.spareCopies -= arrival.qos() == 1 ? 0 : 1;
        }
        obligation.hoped = false;
    }

    /** Blames a message that is not due on its likeliest cause, which may lie in any area. */
    private void reportStray(Arrival arrival) {
        Message message = arrival.message();
        String expected = "does not get " + message;
        if (message.matchesAny(grants.keySet()) && (arrival.retain() || message.retain())) {
            fault(Rule.RETAINED, Certainty.RACY, expected + " as a retained message", arrival);
        } else if (message.matchesAny(unsubscribed)) {
            fault(Rule.UNSUBSCRIBE, Certainty.RACY, expected + ", having unsubscribed", arrival);
        } else if (message.matchesAny(endedFilters)) {
            fault(Rule.CLEAN_SESSION, Certainty.RACY, expected + ", since its earlier session has ended", arrival);
        } else if (message.matchesAny(grants.keySet())) {
            fault(Rule.MATCHING, Certainty.RACY, expected + ", which was published before it subscribed", arrival);
        } else {
            String reason = ", since none of its filters matches " + Names.quote(message.topic());
            fault(Rule.MATCHING, Certainty.PROVEN, expected + reason, arrival);
        }
    }

    /** Reports a breach, which usually ends the play. The client's name is put before {@code expected}. */
    void fault(Rule rule, Certainty certainty, String expected, Object came) {
        listener.fault(new Fault(rule, certainty, client + " " + expected, came.toString()));
    }

    /** Counts a situation if it {@code arose}. */
    void saw(Situation situation, boolean arose) {
        if (arose) {
            listener.saw(situation);
        }
    }
}
