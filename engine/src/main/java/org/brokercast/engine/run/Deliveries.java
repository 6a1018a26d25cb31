package org.brokercast.engine.run;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import org.brokercast.engine.fleet.Refusals;
import org.brokercast.engine.ledger.Absence;
import org.brokercast.engine.ledger.Acceptance;
import org.brokercast.engine.ledger.Account;
import org.brokercast.engine.ledger.Arrival;
import org.brokercast.engine.ledger.Inbox;
import org.brokercast.engine.ledger.Ledger;
import org.brokercast.engine.ledger.OwnDelays;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Topics;

/** Knows which subscribers each publish is still waiting for, and enters every message of a case in its {@link Ledger}. */
final class Deliveries {
    private final Topics topics;
    private final long deadlineNanos;
    private final long originNanos;

    /** Each topic is one stream, whoever publishes on it. */
    private final Ledger ledger;

    private final Map<Integer, Set<Subscriber>> subscribers = new HashMap<>();

    /** The publications whose publisher still waits, by id. */
    private final Map<Long, Publication> open = new HashMap<>();

    private final Map<String, Subscriber> sharing = new HashMap<>();
    private long beatNanos;
    private long forgotNanos;
    private long delivered;
    private long late;
    private long duplicated;
    private long damaged;
    private long misdelivered;
    private long downgraded;
    private long refused;
    private long unknown;
    private long connectionsLost;
    private long overQuota;

    /** One client as a subscriber, or all that share a subscription. */
    static final class Subscriber {
        private final Group group;

        /** The publications that wait for it, and through which subscription. */
        private final Map<Publication, Integer> awaited = new LinkedHashMap<>();

        private Inbox inbox;

        private Subscriber(Group group) {
            this.group = group;
            this.inbox = newInbox(group);
        }

        private static Inbox newInbox(Group group) {
            boolean kept = group.setup().connection().session() != ConnectionHabits.SessionKind.CLEAN;
            return new Inbox(new Inbox.Terms(1, kept && group.qos() > 0, false));
        }
    }

    Deliveries(Topics topics, long deadlineNanos, long nowNanos) {
        this.topics = topics;
        this.deadlineNanos = deadlineNanos;
        this.originNanos = nowNanos;
        this.beatNanos = nowNanos;
        this.forgotNanos = nowNanos;
        this.ledger = new Ledger(topics, topics.size(), stream -> stream, (double) deadlineNanos / 1e6);
    }

    private double ms(long nanos) {
        return (double) (nanos - originNanos) / 1e6;
    }

    /** The clients of a shared subscription are one subscriber, since each message is due to one of them. */
    Subscriber subscriberOf(Group group) {
        return group.sharedAs().isEmpty()
                ? new Subscriber(group)
                : sharing.computeIfAbsent(group.sharedAs(), name -> new Subscriber(group));
    }

    /** Its SUBSCRIBE goes out. Where that {@code counts}, so do the retained messages that it is due. */
    void subscribing(Subscriber subscriber, int address, boolean counts, long nowNanos) {
        ledger.subscribing(subscriber.inbox, address, ms(nowNanos));
        if (counts && subscriber.group.sharedAs().isEmpty()) {
            ledger.claimRetained(subscriber.inbox, address, ms(nowNanos));
        }
    }

    /** It has subscribed, or has resumed its session. */
    void join(Subscriber subscriber, int address, long nowNanos) {
        subscribers.computeIfAbsent(address, none -> new LinkedHashSet<>()).add(subscriber);
        ledger.subscribing(subscriber.inbox, address, ms(nowNanos));
        ledger.listening(subscriber.inbox, address, ms(nowNanos));
    }

    /** Its connection ends, which last worked at {@code heardNanos}. Its session may go on. */
    void disconnect(Subscriber subscriber, int address, long nowNanos, long heardNanos) {
        if (stopWaitingFor(subscriber, address, nowNanos)) {
            ledger.leaving(subscriber.inbox, address, ms(nowNanos));
            ledger.left(subscriber.inbox, address, ms(nowNanos), ms(heardNanos));
        }
    }

    void unsubscribe(Subscriber subscriber, int address, long nowNanos) {
        stopWaitingFor(subscriber, address, nowNanos);
        ledger.ended(subscriber.inbox, address, ms(nowNanos));
    }

    /** It gives up its session, and is a new subscriber from now on. */
    void discardSession(Subscriber subscriber, long nowNanos) {
        ledger.ended(subscriber.inbox, ms(nowNanos));
        subscriber.inbox = Subscriber.newInbox(subscriber.group);
    }

    private boolean stopWaitingFor(Subscriber subscriber, int address, long nowNanos) {
        Set<Subscriber> others = subscribers.get(address);
        if (others == null || !others.remove(subscriber)) {
            return false;
        }
        for (Publication publication : List.copyOf(subscriber.awaited.keySet())) {
            if (subscriber.awaited.remove(publication, address)) {
                publication.leftBy(subscriber, nowNanos);
            }
        }
        return true;
    }

    /** Enters a publish, which then waits for those who are subscribed now. It must be {@link #close}d. */
    Publication open(Publication.Sent sent, long id, int topic, long nowNanos, Runnable onChange) {
        int number = ledger.sent(topic, ms(nowNanos), sent.qos(), id % 2 == 1);
        Publication publication = new Publication(new CaseMessages.Stamp(id, topic, number), sent, onChange);
        forEachSubscriber(topic, (subscriber, address) -> {
            subscriber.awaited.put(publication, address);
            publication.await();
        });
        open.put(id, publication);
        return publication;
    }

    private void forEachSubscriber(int topic, ObjIntConsumer<Subscriber> action) {
        for (int address = topic; address >= 0; address = topics.nextMatch(topic, address)) {
            for (Subscriber subscriber : subscribers.getOrDefault(address, Set.of())) {
                action.accept(subscriber, address);
            }
        }
    }

    /** Only the first answer to a publish is entered. */
    void answered(Publication publication, Acceptance answer, long nowNanos) {
        if (publication.answer()) {
            CaseMessages.Stamp stamp = publication.stamp;
            ledger.answered(stamp.topic(), stamp.number(), answer, ms(nowNanos));
            refused += stamp.counts() && answer == Acceptance.REFUSED ? 1 : 0;
            unknown += stamp.counts() && answer == Acceptance.UNKNOWN ? 1 : 0;
            if (answer == Acceptance.ACCEPTED && publication.sent.retained() && publication.sent.qos() > 0) {
                ledger.retained(stamp.topic(), publication.sent.topic(), ms(nowNanos));
            }
        }
    }

    /** Its publisher waits no longer. Without an answer so far, its fate is unknown. */
    void close(Publication publication, long nowNanos) {
        answered(publication, Acceptance.UNKNOWN, nowNanos);
        open.remove(publication.stamp.id());
        if (publication.missing() > 0) {
            forEachSubscriber(
                    publication.stamp.topic(), (subscriber, address) -> subscriber.awaited.remove(publication));
        }
    }

    /** {@code intact} says whether the payload is that of a message of so many bytes. */
    void arrived(
            CaseMessages.Stamp stamp,
            Connection.Message message,
            IntPredicate intact,
            Subscriber subscriber,
            long nowNanos) {
        Publication publication = open.get(stamp.id());
        Publication.Sent sent = publication == null ? null : publication.sent;
        int weight = stamp.counts() ? 1 : 0;
        if (!intact.test(sent == null ? message.payload().remaining() : sent.bytes())) {
            damaged += weight;
        } else if (sent != null && !sent.topic().equals(message.topic())) {
            misdelivered += weight;
        } else if (!message.retained()) {
            double sentMs = sent == null ? ledger.sentMs(stamp.topic(), stamp.number()) : ms(sent.nanos());
            Arrival arrival = ledger.arrived(subscriber.inbox, stamp.topic(), stamp.number(), sentMs, ms(nowNanos));
            count(arrival, weight, subscriber.inbox.waitedMs(sentMs, ms(nowNanos)) > (double) deadlineNanos / 1e6);
            if (publication != null && arrival.delivers()) {
                downgraded += message.qos() < Math.min(publication.sent.qos(), subscriber.group.qos()) ? weight : 0;
                publication.reached(subscriber, subscriber.awaited.remove(publication) != null, nowNanos);
            }
        }
    }

    private void count(Arrival arrival, int weight, boolean overdue) {
        switch (arrival) {
            case DUPLICATE -> duplicated += weight;
            case DAMAGED -> damaged += weight;
            case MISDELIVERED -> misdelivered += weight;
            case IN_ORDER, OUT_OF_ORDER -> {
                late += overdue ? weight : 0;
                delivered += overdue ? 0 : weight;
            }
        }
    }

    /** A message has come whose stamp cannot be read. */
    void damaged() {
        damaged++;
    }

    void retainedCopy(Subscriber subscriber, String topic) {
        ledger.retainedCopy(subscriber.inbox, topic);
    }

    void connectionLost() {
        connectionsLost++;
    }

    void refusal(int reason) {
        overQuota += Refusals.isQuota(reason) ? 1 : 0;
    }

    /** Notices our own pauses, and forgets what is long past. Call it every few ms. */
    void beat(long nowNanos) {
        if (ms(nowNanos) - ms(beatNanos + LagClock.INTERVAL_NANOS) > OwnDelays.LEAST_PAUSE_MS) {
            ledger.ownDelays.paused(ms(beatNanos), ms(nowNanos));
        }
        beatNanos = nowNanos;
        if (nowNanos - forgotNanos >= deadlineNanos) {
            forgotNanos = nowNanos;
            ledger.forgetOld(ms(nowNanos));
        }
    }

    /** How many things it and its ledger remember. */
    long remembered() {
        return open.size() + ledger.remembered();
    }

    /** The account when the case has ended. */
    CaseAccount account() {
        Account missing = ledger.account();
        return new CaseAccount(
                new Messages(
                        delivered + missing.retainedCopies(),
                        late,
                        missing.of(Absence.LOST),
                        missing.of(Absence.EXCUSED) + missing.of(Absence.AWAITED) + missing.of(Absence.STORED),
                        duplicated,
                        new Messages.Faults(refused, unknown, damaged, misdelivered, downgraded)),
                missing,
                connectionsLost,
                overQuota);
    }
}
