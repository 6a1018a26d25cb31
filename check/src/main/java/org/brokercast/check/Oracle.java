package org.brokercast.check;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * The model of a correct broker. It is told what clients did and heard, in the order in which that happened, and tracks
 * what each must get. The {@link Judge}s hear its events. It has no network, and knows the time only from its {@link Timers}.
 */
final class Oracle {
    final Timers timers = new Timers();

    private final Protocol protocol;
    private final Listener listener;
    private final List<Judge> judges = Judge.all();
    private final Map<String, Client> clients = new TreeMap<>();
    private final Set<Message> published = new HashSet<>();
    private final Set<Message> expired = new HashSet<>();
    private final RetainedMessages retained;
    private final Wills wills;

    /** During a burst, its messages. The broker may see each before or after any other packet of the burst. */
    private @Nullable List<Message> racing;

    interface Listener {
        void fault(Fault fault);

        void saw(Situation situation);
    }

    private static final class Client {
        final SessionModel session;
        boolean connected;

        /** In seconds, for how long its session outlasts its connection. */
        int expiry;

        Timers.@Nullable Timer sessionEnd;

        /** Whether a broker may have dropped its session, as it may an empty one at a restart. */
        boolean dispensable;

        Client(SessionModel session) {
            this.session = session;
        }
    }

    Oracle(Protocol protocol, Listener listener) {
        this.protocol = protocol;
        this.listener = listener;
        this.retained = new RetainedMessages(listener);
        this.wills = new Wills(timers, listener, this::publish);
    }

    private Client client(String name) {
        return clients.computeIfAbsent(name, key -> new Client(new SessionModel(key, judges, listener, timers)));
    }

    /** Comes before and after the packets of a burst. */
    void race(boolean begins) {
        racing = begins ? new ArrayList<>() : null;
    }

    /** Comes before a CONNECT is sent. */
    void connecting(String name, boolean clean) {
        Client client = client(name);
        if (client.connected) {
            listener.saw(SessionRules.Seen.TAKEOVER);
        }
        wills.connecting(name, !clean && client.expiry > 0);
    }

    /** A CONNACK came, with this session expiry. */
    void connected(ScenarioStep.Connect step, int expiry, @Nullable Message will, boolean present) {
        timers.advance();
        Client client = client(step.client());
        SessionModel session = client.session;
        Optional.ofNullable(client.sessionEnd).ifPresent(Timers.Timer::cancel);
        boolean stored = client.expiry > 0 && !step.clean();
        // On MQTT 5, a session without expiry that is taken over may or may not have ended first.
        boolean open = !step.clean()
                && (client.dispensable || (protocol == Protocol.V5 && client.connected && client.expiry == 0));
        client.dispensable = false;
        session.cleanStart = step.clean();
        judges.forEach(judge -> judge.connected(session, open ? present : stored, present));
        if (!present) {
            session.discard();
        }
        if (step.options().has(Option.PACKET_SIZE)) {
            session.packetLimit = Math.min(session.packetLimit, step.options().get(Option.PACKET_SIZE));
        }
        session.obligations.forEach(session::applyPacketLimit);
        // A retained message belongs to the moment of subscribing, so an unsent one need not wait for a new connection.
        session.obligations.stream()
                .filter(obligation -> open || (obligation.retained() && obligation.untouched()))
                .forEach(Obligation::excuse);
        client.connected = true;
        client.expiry = expiry;
        session.ownExpiry = step.options().has(Option.SESSION_EXPIRY);
        session.attentive = true;
        session.connection++;
        session.connectedAt = timers.moment();
        wills.connected(step.client(), will);
    }

    void subscribed(ScenarioStep.Subscribe step, int granted) {
        SessionModel session = client(step.client()).session;
        Subscription subscription = new Subscription(step.filter(), granted, step.options());
        judges.forEach(judge -> judge.subscribed(session, subscription, step.qos()));
        session.unsubscribed.remove(subscription.key());
        Subscription replaced = session.grants.put(subscription.key(), subscription);
        if (replaced != null) {
            session.replacedOptions.addAll(replaced.options().values().keySet());
        }
        List<Message> underWay = Objects.requireNonNullElse(racing, List.of());
        // A message that is still on its way may meet the new subscription.
        for (Obligation obligation : session.unsent(step.filter())) {
            obligation.allow(subscription);
            obligation.loose = true;
            // Subscribing during a burst must lose nothing that both subscriptions would bring alike.
            if (!underWay.contains(obligation.message)
                    || subscription.qosFor(obligation.message) != obligation.qos
                    || step.options().has(Option.NO_LOCAL)) {
                obligation.excuse();
            }
        }
        for (Message message : underWay) {
            if (subscription.matches(message)
                    && session.obligations.stream().noneMatch(obligation -> obligation.message.equals(message))) {
                session.mayGet(message, subscription);
            }
        }
        retained.offer(session, subscription, replaced != null);
    }

    /** What the broker has buffered may still come, but need not. */
    void unsubscribed(ScenarioStep.Unsubscribe step) {
        SessionModel session = client(step.client()).session;
        String key = step.options().shared(step.filter());
        if (session.grants.remove(key) != null) {
            session.unsubscribed.add(key);
            session.unsent(step.filter()).forEach(obligation -> {
                obligation.excuse();
                obligation.loose = true;
            });
            judges.forEach(judge -> judge.left(session));
        }
    }

    /** Comes before the PUBLISH is sent, or in a burst before anything is heard. */
    void publishing(Message message) {
        publish(message, Rule.DELIVERY, true);
    }

    private void publish(Message message, Rule rule, boolean certain) {
        published.add(message);
        if (racing != null) {
            racing.add(message);
        }
        if (message.retain()) {
            retained.keep(message, certain, timers.moment());
        }
        List<Obligation> arisen = new ArrayList<>();
        for (Client client : clients.values()) {
            List<Subscription> matching = client.session.matching(message);
            List<Integer> allowed =
                    matching.stream().map(source -> source.qosFor(message)).toList();
            judges.forEach(judge -> judge.published(client.session, message, allowed));
            if (!matching.isEmpty()) {
                route(
                                client,
                                message,
                                rule == Rule.DELIVERY && !client.connected ? Rule.OFFLINE_QUEUE : rule,
                                certain,
                                matching)
                        .ifPresent(arisen::add);
            }
        }
        judges.forEach(judge -> judge.routed(message, timers.moment(), arisen, certain, racing != null));
        if (message.options().has(Option.MESSAGE_EXPIRY)) {
            timers.start(
                    Duration.ofSeconds(message.options().get(Option.MESSAGE_EXPIRY)),
                    Rule.MESSAGE_EXPIRY,
                    () -> mayExpire(message),
                    () -> expired.add(message));
        }
    }

    private static Optional<Obligation> route(
            Client client, Message message, Rule rule, boolean certain, List<Subscription> matching) {
        SessionModel session = client.session;
        long local = matching.stream()
                .filter(source -> source.keepsBack(message, session.client))
                .count();
        if (local == matching.size() && !message.will()) {
            session.saw(OptionRules.Seen.OWN_MESSAGE_KEPT_BACK, true);
            session.withhold(message, Rule.NO_LOCAL, "3.8.3-3", ", which it published itself");
            return Optional.empty();
        }
        List<Subscription> own =
                matching.stream().filter(source -> !source.shared()).toList();
        int qos = (own.isEmpty() ? matching : own)
                .stream().mapToInt(source -> source.qosFor(message)).max().orElseThrow();
        // The standard leaves open what No Local means beside a subscription without it.
        boolean sure = certain
                && local == 0
                && !own.isEmpty()
                && !(message.will() && message.publisher().equals(session.client));
        Obligation obligation = session.owe(new Obligation(session, message, rule, qos, matching, sure));
        obligation.loose = local > 0;
        obligation.hoped = client.connected && certain && !own.isEmpty();
        return Optional.of(obligation);
    }

    /** A message of QoS 2 that has been sent must be seen through, although it expires. */
    private void mayExpire(Message message) {
        if (retained.drop(message)) {
            listener.saw(ExpiryRules.Seen.RETAINED_MESSAGE_EXPIRED);
        }
        for (Client client : clients.values()) {
            for (Obligation obligation : client.session.obligations) {
                if (obligation.message.equals(message) && (obligation.ignoredOn < 0 || obligation.qos < 2)) {
                    client.session.saw(
                            ExpiryRules.Seen.QUEUED_MESSAGE_EXPIRED, obligation.required && obligation.untouched());
                    obligation.excuse();
                }
            }
        }
    }

    /** Follows a wait. */
    void waited() {
        wills.waited();
    }

    void stalled(String name) {
        client(name).session.attentive = false;
    }

    /** A client that has stalled answers what came meanwhile. */
    void caughtUp(String name, List<Arrival> unanswered) {
        SessionModel session = client(name).session;
        session.attentive = true;
        unanswered.forEach(arrival -> session.receive(arrival, false));
    }

    /** Comes before the connection is closed, with the options of its DISCONNECT if it has one. */
    void leaving(String name, boolean abruptly, Options options) {
        Client client = client(name);
        SessionModel session = client.session;
        client.connected = false;
        session.attentive = false;
        judges.forEach(judge -> judge.left(session));
        if (options.has(Option.NEW_EXPIRY)) {
            client.expiry = options.get(Option.NEW_EXPIRY);
            session.ownExpiry = true;
        }
        if (client.expiry == 0) {
            session.discard();
        }
        wills.leaving(name, abruptly || options.has(Option.KEEP_WILL), client.expiry);
        if (client.expiry > 0) {
            client.sessionEnd = timers.start(
                    Duration.ofSeconds(client.expiry),
                    Rule.SESSION_EXPIRY,
                    () -> {
                        client.expiry = 0;
                        session.discard();
                    },
                    () -> {});
        }
    }

    /** Comes before the broker is stopped. It may or may not publish the wills of those who are connected. */
    void stopping() {
        judges.forEach(Judge::restarting);
        clients.forEach((name, client) -> {
            wills.connecting(name, false);
            wills.connected(name, null);
            client.dispensable = client.expiry > 0 && client.session.grants.isEmpty();
            if (client.connected) {
                leaving(name, false, Options.NONE);
            }
        });
    }

    /** A message came, and is not the repetition of a QoS 2 packet that the client still remembers. */
    void arrived(String name, Arrival arrival) {
        SessionModel session = client(name).session;
        if (!published.contains(arrival.message())) {
            listener.fault(wills.premature(name, arrival));
        } else if (expired.contains(arrival.message()) && !arrival.again()) {
            session.fault(
                    Rule.MESSAGE_EXPIRY,
                    Fault.Certainty.RACY,
                    "does not get " + arrival.message() + ", which has expired",
                    arrival);
        } else {
            session.receive(arrival, !session.attentive && arrival.qos() > 0);
        }
    }

    /** The first message that must still come to a client who is there and acknowledges. */
    Optional<Fault> owed() {
        return firstOwed()
                .map(Obligation::missed)
                .or(() ->
                        judges.stream().flatMap(judge -> judge.owed().stream()).findFirst());
    }

    private Optional<Obligation> firstOwed() {
        return obligations()
                .filter(obligation -> obligation.session.attentive && obligation.owed())
                .findFirst();
    }

    /** Gives up on what {@link #owed} names. */
    void waive() {
        firstOwed().ifPresent(Obligation::excuse);
    }

    /** Whether a message that need not come, but usually does, is outstanding. */
    boolean hopes() {
        return obligations().anyMatch(obligation -> obligation.hoped);
    }

    void stopHoping() {
        obligations().filter(obligation -> obligation.hoped).forEach(obligation -> {
            obligation.hoped = false;
            if (obligation.qos == 0
                    && obligation.rule == Rule.DELIVERY
                    && !obligation.excused
                    && !obligation.message.topic().startsWith("$")) {
                listener.saw(DeliveryRules.Seen.LOST_AT_QOS_0);
            }
        });
    }

    private Stream<Obligation> obligations() {
        return clients.values().stream().flatMap(client -> client.session.obligations.stream());
    }
}
