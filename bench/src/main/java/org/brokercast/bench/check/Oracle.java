package org.brokercast.bench.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.brokercast.bench.client.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * The model of a correct broker. It is told what clients did and heard, in the order in which that happened, and tracks
 * what each must get. The {@link Judge}s hear its events. It has no clock and no network.
 */
final class Oracle {
    private final Protocol protocol;
    private final Listener listener;
    private final List<Judge> judges = Judge.all();
    private final Map<String, Client> clients = new TreeMap<>();
    private final Set<Message> published = new HashSet<>();

    /** For each topic, what may be retained there. There are several candidates after a will that need not have been sent. */
    private final Map<String, List<Message>> retained = new TreeMap<>();

    private final Set<String> doubtful = new HashSet<>();

    interface Listener {
        void fault(Fault fault);

        void saw(Situation situation);
    }

    private static final class Client {
        final SessionModel session;
        boolean connected;
        boolean keep;
        boolean stalled;

        @Nullable
        Message will;

        Client(SessionModel session) {
            this.session = session;
        }
    }

    Oracle(Protocol protocol, Listener listener) {
        this.protocol = protocol;
        this.listener = listener;
    }

    private Client client(String name) {
        return clients.computeIfAbsent(name, key -> new Client(new SessionModel(key, judges, listener)));
    }

    /** Comes before a CONNECT is sent. Brokers differ on whether a takeover publishes the will, and the standard allows both readings. */
    void connecting(String name) {
        Client client = client(name);
        if (client.connected) {
            listener.saw(SessionRules.Seen.TAKEOVER);
            if (client.will != null) {
                publish(client.will, client, false);
            }
        }
    }

    /** A CONNACK came. {@code keep} is false too where the broker cut the session's expiry short. */
    void connected(String name, boolean clean, boolean keep, @Nullable Message will, boolean present) {
        Client client = client(name);
        boolean stored = client.keep && !clean;
        // On MQTT 5, a session without expiry that is taken over may or may not have ended first.
        boolean open = protocol == Protocol.V5 && client.connected && !client.keep && !clean;
        judges.forEach(judge -> judge.connected(client.session, open ? present : stored, present));
        if (!present) {
            client.session.discard();
        }
        // A retained message belongs to the moment of subscribing, so an unsent one need not wait for a new connection.
        client.session.obligations.stream()
                .filter(obligation -> open || (obligation.retained() && obligation.untouched()))
                .forEach(obligation -> obligation.required = false);
        client.connected = true;
        client.keep = keep;
        client.stalled = false;
        client.session.connection++;
        client.will = will;
    }

    void subscribed(String name, String filter, int asked, int granted) {
        SessionModel session = client(name).session;
        judges.forEach(judge -> judge.subscribed(session, filter, asked, granted));
        session.unsubscribed.remove(filter);
        session.grants.put(filter, granted);
        // A message that is still on its way may meet the new subscription.
        for (Obligation obligation : unsent(session, filter)) {
            obligation.allowedQos.add(Math.min(granted, obligation.message.qos()));
            obligation.spareCopies++;
            obligation.required = false;
        }
        retained.forEach((topic, candidates) -> candidates.stream()
                .filter(message -> Names.matches(filter, topic))
                .forEach(message -> {
                    List<Integer> allowed = session.qosFor(message);
                    // Where filters overlap, the standard does not say whose QoS a retained message takes.
                    boolean certain =
                            !doubtful.contains(topic) && Set.copyOf(allowed).size() == 1;
                    Obligation obligation =
                            new Obligation(message, Rule.RETAINED, Math.min(granted, message.qos()), allowed, certain);
                    obligation.hoped = true;
                    session.obligations.add(obligation);
                }));
    }

    /** What the broker has buffered may still come, but need not. */
    void unsubscribed(String name, String filter) {
        SessionModel session = client(name).session;
        if (session.grants.remove(filter) != null) {
            session.unsubscribed.add(filter);
            unsent(session, filter).forEach(obligation -> obligation.required = false);
        }
    }

    private static List<Obligation> unsent(SessionModel session, String filter) {
        return session.obligations.stream()
                .filter(obligation -> !obligation.settled()
                        && (obligation.ignoredOn < 0 || obligation.spareCopies > 1)
                        && Names.matches(filter, obligation.message.topic()))
                .toList();
    }

    /** Comes before the PUBLISH is sent. */
    void publishing(Message message) {
        publish(message, null, true);
    }

    private void publish(Message message, @Nullable Client testator, boolean certain) {
        published.add(message);
        if (message.retain()) {
            retain(message, certain);
        }
        for (Client client : clients.values()) {
            SessionModel session = client.session;
            List<Integer> allowed = session.qosFor(message);
            judges.forEach(judge -> judge.published(session, message, allowed));
            if (!allowed.isEmpty()) {
                Rule rule = message.will() ? Rule.WILL : client.connected ? Rule.DELIVERY : Rule.OFFLINE_QUEUE;
                Obligation obligation =
                        new Obligation(message, rule, Collections.max(allowed), allowed, certain && client != testator);
                obligation.hoped = client.connected && certain;
                session.obligations.add(obligation);
            }
        }
    }

    private void retain(Message message, boolean certain) {
        List<Message> candidates = retained.computeIfAbsent(message.topic(), topic -> new ArrayList<>());
        if (message.bytes() == 0 && !candidates.isEmpty()) {
            listener.saw(RetainAndWillRules.Seen.RETAINED_MESSAGE_CLEARED);
        }
        if (certain) {
            candidates.clear();
            doubtful.remove(message.topic());
        } else {
            doubtful.add(message.topic());
        }
        if (message.bytes() > 0) {
            candidates.add(message);
        }
    }

    void stalled(String name) {
        client(name).stalled = true;
    }

    /** Comes before the connection is closed. */
    void leaving(String name, boolean abruptly) {
        Client client = client(name);
        client.connected = false;
        if (!client.keep) {
            client.session.discard();
        }
        if (client.will != null && abruptly) {
            publish(client.will, client, true);
        } else if (client.will != null) {
            listener.saw(RetainAndWillRules.Seen.WILL_WITHDRAWN);
        }
        client.will = null;
    }

    /** A message came, and is not the repetition of a QoS 2 packet that the client still remembers. */
    void arrived(String name, Arrival arrival) {
        Client client = client(name);
        if (published.contains(arrival.message())) {
            client.session.receive(arrival, client.stalled && arrival.qos() > 0);
        } else {
            String expected = "nobody gets the will " + arrival.message() + ", since its connection did not break";
            listener.fault(new Fault(Rule.WILL, Fault.Certainty.LIKELY, expected, name + " got " + arrival));
        }
    }

    /** The first message that must still come to a client who is there and acknowledges. */
    Optional<Fault> owed() {
        return clients.entrySet().stream()
                .flatMap(entry -> owedTo(entry.getValue()).map(obligation -> obligation.missed(entry.getKey())))
                .findFirst();
    }

    private static Stream<Obligation> owedTo(Client client) {
        return client.session.obligations.stream()
                .filter(obligation ->
                        client.connected && !client.stalled && obligation.required && !obligation.settled());
    }

    /** Gives up on what {@link #owed} names. */
    void waive() {
        clients.values().stream()
                .flatMap(Oracle::owedTo)
                .findFirst()
                .ifPresent(obligation -> obligation.required = false);
    }

    /** Whether a message that need not come, but usually does, is outstanding. */
    boolean hopes() {
        return hoped().findAny().isPresent();
    }

    void stopHoping() {
        hoped().toList().forEach(obligation -> {
            obligation.hoped = false;
            if (obligation.qos == 0
                    && obligation.rule == Rule.DELIVERY
                    && !obligation.message.topic().startsWith("$")) {
                listener.saw(DeliveryRules.Seen.LOST_AT_QOS_0);
            }
        });
    }

    private Stream<Obligation> hoped() {
        return clients.values().stream()
                .flatMap(client -> client.session.obligations.stream())
                .filter(obligation -> obligation.hoped);
    }
}
