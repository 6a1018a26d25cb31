package org.brokercast.check.oracle;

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
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Options;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.scenario.ScenarioStep.Unsubscribe;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;
import org.brokercast.check.standard.Situation;
import org.brokercast.engine.mqtt.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * The model of a correct broker. It is told what clients did and heard, in the order in which that happened, and tracks
 * what each must get. The {@link Judge}s hear its events. It has no network, and knows the time only from its {@link Timers}.
 */
public final class Oracle {
    private final Timers timers = new Timers();

    private final Protocol protocol;
    private final Listener listener;
    private final List<Judge> judges = Judge.all();
    private final Map<String, SessionModel> sessions = new TreeMap<>();
    private final Set<Message> published = new HashSet<>();
    private final Set<Message> expired = new HashSet<>();
    private final RetainedMessages retained = new RetainedMessages();
    private final Wills wills;

    /** During a burst, its messages. The broker may see each before or after any other packet of the burst. */
    private @Nullable List<Message> racing;

    public interface Listener {
        void fault(Fault fault);

        void saw(Situation situation);
    }

    public Oracle(Protocol protocol, Listener listener) {
        this.protocol = protocol;
        this.listener = listener;

        this.wills = new Wills(this, listener);
    }

    public Timers timers() {
        return timers;
    }

    private SessionModel session(String name) {
        return sessions.computeIfAbsent(name, key -> new SessionModel(key, judges, listener, timers));
    }

    /** Comes before and after the packets of a burst. */
    public void race(boolean begins) {
        racing = begins ? new ArrayList<>() : null;
    }

    /** Comes before a CONNECT is sent. */
    public void connecting(String name, boolean clean) {
        SessionModel session = session(name);
        if (session.connected) {
            listener.saw(Seen.TAKEOVER);
        }
        wills.connecting(name, !clean && session.expiry > 0);
    }

    /** A CONNACK came, with this session expiry. */
    public void connected(Connect step, int expiry, @Nullable Message will, boolean present) {
        timers.advance();
        SessionModel session = session(step.client());
        Optional.ofNullable(session.end).ifPresent(Timers.Timer::cancel);
        boolean stored = session.expiry > 0 && !step.clean();
        // On MQTT 5, a session without expiry that is taken over may or may not have ended first.
        boolean open = !step.clean()
                && (session.dispensable || (protocol == Protocol.V5 && session.connected && session.expiry == 0));
        session.dispensable = false;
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
        session.connected = true;
        session.expiry = expiry;
        session.ownExpiry = step.options().has(Option.SESSION_EXPIRY);
        session.attentive = true;
        session.connection++;
        session.connectedAt = timers.moment();
        wills.connected(step.client(), will);
    }

    public void subscribed(Subscribe step, int granted) {
        SessionModel session = session(step.client());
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
    public void unsubscribed(Unsubscribe step) {
        SessionModel session = session(step.client());
        String key = step.sharedFilter();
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
    public void publishing(Message message) {
        publish(message, Rule.DELIVERY, true);
    }

    /** Its absence breaks {@code rule}, if it is {@code certain} to come. */
    void publish(Message message, Rule rule, boolean certain) {
        published.add(message);
        if (racing != null) {
            racing.add(message);
        }
        if (message.retain() && retained.keep(message, certain, timers.moment())) {
            listener.saw(Seen.RETAINED_MESSAGE_CLEARED);
        }
        List<Obligation> arisen = new ArrayList<>();
        for (SessionModel session : sessions.values()) {
            List<Subscription> matching = session.matching(message);
            List<Integer> allowed =
                    matching.stream().map(source -> source.qosFor(message)).toList();
            judges.forEach(judge -> judge.published(session, message, allowed));
            if (!matching.isEmpty()) {
                Rule owedBy = rule == Rule.DELIVERY && !session.connected ? Rule.OFFLINE_QUEUE : rule;
                route(session, message, owedBy, certain, matching).ifPresent(arisen::add);
            }
        }
        judges.forEach(judge -> judge.routed(message, arisen, certain, racing != null));
        if (message.options().has(Option.MESSAGE_EXPIRY)) {
            Duration life = Duration.ofSeconds(message.options().get(Option.MESSAGE_EXPIRY));
            timers.start(life, Rule.MESSAGE_EXPIRY, () -> mayExpire(message), () -> expired.add(message));
        }
    }

    private static Optional<Obligation> route(
            SessionModel session, Message message, Rule rule, boolean certain, List<Subscription> matching) {
        long local = matching.stream()
                .filter(source -> source.keepsBack(message, session.client))
                .count();
        if (local == matching.size() && !message.will()) {
            session.saw(Seen.OWN_MESSAGE_KEPT_BACK, true);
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
        obligation.hoped = session.connected && certain && !own.isEmpty();
        return Optional.of(obligation);
    }

    /** A message of QoS 2 that has been sent must be seen through, although it expires. */
    private void mayExpire(Message message) {
        if (retained.drop(message)) {
            listener.saw(Seen.RETAINED_MESSAGE_EXPIRED);
        }
        obligations()
                .filter(obligation ->
                        obligation.message.equals(message) && (obligation.ignoredOn < 0 || obligation.qos < 2))
                .forEach(obligation -> {
                    obligation.session.saw(Seen.QUEUED_MESSAGE_EXPIRED, obligation.required && obligation.untouched());
                    obligation.excuse();
                });
    }

    /** Follows a wait. */
    public void waited() {
        wills.waited();
    }

    public void stalled(String name) {
        session(name).attentive = false;
    }

    /** A client that has stalled answers what came meanwhile. */
    public void caughtUp(String name, List<Arrival> unanswered) {
        SessionModel session = session(name);
        session.attentive = true;
        unanswered.forEach(arrival -> session.receive(arrival, false));
    }

    /** Comes before the connection is closed, with the options of its DISCONNECT if it has one. */
    public void leaving(String name, boolean abruptly, Options options) {
        SessionModel session = session(name);
        session.connected = false;
        session.attentive = false;
        judges.forEach(judge -> judge.left(session));
        if (options.has(Option.NEW_EXPIRY)) {
            session.expiry = options.get(Option.NEW_EXPIRY);
            session.ownExpiry = true;
        }
        if (session.expiry == 0) {
            session.discard();
        }
        wills.leaving(name, abruptly || options.has(Option.KEEP_WILL), session.expiry);
        if (session.expiry > 0) {
            Runnable expire = () -> {
                session.expiry = 0;
                session.discard();
            };
            session.end = timers.start(Duration.ofSeconds(session.expiry), Rule.SESSION_EXPIRY, expire, () -> {});
        }
    }

    /** Comes before the broker is stopped. It may or may not publish the wills of those who are connected. */
    public void stopping() {
        judges.forEach(Judge::restarting);
        sessions.forEach((name, session) -> {
            wills.connecting(name, false);
            wills.connected(name, null);
            session.dispensable = session.expiry > 0 && session.grants.isEmpty();
            if (session.connected) {
                leaving(name, false, Options.NONE);
            }
        });
    }

    /** A message came, and is not the repetition of a QoS 2 packet that the client still remembers. */
    public void arrived(String name, Arrival arrival) {
        SessionModel session = session(name);
        if (!published.contains(arrival.message())) {
            listener.fault(wills.premature(name, arrival));
        } else if (expired.contains(arrival.message()) && !arrival.again()) {
            String expected = "does not get " + arrival.message() + ", which has expired";
            session.fault(Rule.MESSAGE_EXPIRY, Fault.Certainty.RACY, expected, arrival);
        } else {
            session.receive(arrival, !session.attentive && arrival.qos() > 0);
        }
    }

    /** The first message that must still come to a client who is there and acknowledges. */
    public Optional<Fault> owed() {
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
    public void waive() {
        firstOwed().ifPresent(Obligation::excuse);
    }

    /** Whether a message that need not come, but usually does, is outstanding. */
    public boolean hopes() {
        return obligations().anyMatch(obligation -> obligation.hoped);
    }

    public void stopHoping() {
        obligations().filter(obligation -> obligation.hoped).forEach(obligation -> {
            obligation.hoped = false;
            if (obligation.qos == 0
                    && obligation.rule == Rule.DELIVERY
                    && !obligation.excused
                    && !obligation.message.reserved()) {
                listener.saw(Seen.LOST_AT_QOS_0);
            }
        });
    }

    private Stream<Obligation> obligations() {
        return sessions.values().stream().flatMap(session -> session.obligations.stream());
    }
}
