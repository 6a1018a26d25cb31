package org.brokercast.bench.run;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Group;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Topics;

/** Knows which subscribers each publish is still waiting for, and what became of every message that counts. */
final class Deliveries {
    /** So long after the deadline, a message is given up for lost and forgotten, which bounds the memory. */
    private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Topics topics;
    private final long deadlineNanos;
    private final Map<Integer, Set<Inbox>> subscribers = new HashMap<>();

    /** Publications whose publisher still waits, or that have not reached all their subscribers. */
    private final Map<Long, Publication> unsettled = new HashMap<>();

    private final List<Inbox> inboxes = new ArrayList<>();
    private final Map<String, Inbox> sharedInboxes = new HashMap<>();
    private long forgotNanos;

    private long delivered;
    private long late;
    private long left;
    private long duplicated;
    private long due;

    /** One client as a subscriber. */
    static final class Inbox {
        /** What it has yet to get, and through which subscription. */
        private final Map<Publication, Integer> awaited = new LinkedHashMap<>();

        /** The ids that it got in this MQTT session, in blocks of 64: small for a few ids and for all of them. */
        private Map<Long, Long> received = new HashMap<>();

        /** The same for the time before {@link #forgetOld} last ran. */
        private Map<Long, Long> receivedEarlier = Map.of();

        private Inbox() {}

        void renew() {
            received.clear();
            receivedEarlier = Map.of();
        }

        private boolean first(long id) {
            Long block = id / Long.SIZE;
            long before = received.getOrDefault(block, 0L) | receivedEarlier.getOrDefault(block, 0L);
            received.put(block, before | 1L << id);
            return (before & 1L << id) == 0;
        }
    }

    /** One publish, and how many of its subscribers it has not reached. */
    static final class Publication {
        private final long id;
        private final long sentNanos;
        private final Runnable onChange;
        private boolean open = true;
        private int missing;
        private int receivers;
        private long lastArrivalNanos;
        private long lastLeaveNanos;

        /** Those that left without the message while its publisher waited, and have not got it since. */
        private Set<Inbox> departed = Set.of();

        private Publication(long id, long sentNanos, Runnable onChange) {
            this.id = id;
            this.sentNanos = sentNanos;
            this.lastArrivalNanos = sentNanos;
            this.lastLeaveNanos = sentNanos;
            this.onChange = onChange;
        }

        int missing() {
            return missing;
        }

        int receivers() {
            return receivers;
        }

        /** Whether it is unknown when the message would have reached one of its subscribers. */
        boolean censored() {
            return !departed.isEmpty();
        }

        /** Until when a subscriber was seen to lack the message. */
        long lackedUntilNanos() {
            return censored() ? Math.max(lastArrivalNanos, lastLeaveNanos) : lastArrivalNanos;
        }

        private void leftBy(Inbox subscriber, long nowNanos) {
            departed = departed.isEmpty() ? new HashSet<>() : departed;
            departed.add(subscriber);
            lastLeaveNanos = nowNanos;
        }
    }

    Deliveries(Topics topics, long deadlineNanos, long nowNanos) {
        this.topics = topics;
        this.deadlineNanos = deadlineNanos;
        this.forgotNanos = nowNanos;
    }

    /** The clients of a shared subscription have one inbox, since each message is due to one of them. */
    Inbox inboxOf(Group group) {
        return group.sharedAs().isEmpty()
                ? newInbox()
                : sharedInboxes.computeIfAbsent(group.sharedAs(), name -> newInbox());
    }

    Inbox newInbox() {
        Inbox inbox = new Inbox();
        inboxes.add(inbox);
        return inbox;
    }

    /** The number by which subscribers recognise a message. It is odd where the message counts. */
    static long idOf(Row.Place place) {
        return 2 * place.globalId() + (place.phase() == Phase.MEASURE ? 1 : 0);
    }

    private static long weight(long id) {
        return id & 1;
    }

    void join(Inbox subscriber, int address) {
        subscribers.computeIfAbsent(address, a -> new LinkedHashSet<>()).add(subscriber);
    }

    /** A subscriber that has left is no longer waited for. */
    void leave(Inbox subscriber, int address, long nowNanos) {
        Set<Inbox> others = subscribers.get(address);
        if (others == null || !others.remove(subscriber)) {
            return;
        }
        for (Publication publication : List.copyOf(subscriber.awaited.keySet())) {
            if (subscriber.awaited.remove(publication, address)) {
                left += overdue(publication, nowNanos) ? 0 : weight(publication.id);
                publication.leftBy(subscriber, nowNanos);
                settleOne(publication);
            }
        }
    }

    /** Starts to wait for those who are subscribed now. {@code onChange} runs whenever one fewer is missing. */
    Publication open(long id, int topic, long sentNanos, Runnable onChange) {
        Publication publication = new Publication(id, sentNanos, onChange);
        for (int address = topic; address >= 0; address = topics.nextMatch(topic, address)) {
            for (Inbox subscriber : subscribers.getOrDefault(address, Set.of())) {
                subscriber.awaited.put(publication, address);
                publication.missing++;
            }
        }
        if (publication.missing > 0) {
            unsettled.put(id, publication);
            due += weight(id) * publication.missing;
        }
        return publication;
    }

    void arrived(long id, Inbox subscriber, long nowNanos) {
        boolean first = subscriber.first(id);
        duplicated += first ? 0 : weight(id);
        Publication publication = unsettled.get(id);
        if (publication != null && subscriber.awaited.remove(publication) != null) {
            if (overdue(publication, nowNanos)) {
                late += weight(id);
            } else {
                delivered += weight(id);
            }
            publication.receivers++;
            publication.lastArrivalNanos = nowNanos;
            settleOne(publication);
        } else if (publication != null && publication.censored() && publication.departed.remove(subscriber)) {
            // The message was on its way when the subscriber unsubscribed, so its time is known after all.
            publication.receivers++;
            publication.lastArrivalNanos = nowNanos;
        }
    }

    private boolean overdue(Publication publication, long nowNanos) {
        return nowNanos - publication.sentNanos > deadlineNanos;
    }

    private void settleOne(Publication publication) {
        publication.missing--;
        if (publication.open) {
            publication.onChange.run();
        } else {
            close(publication);
        }
    }

    /** Its publisher waits no longer. */
    void close(Publication publication) {
        publication.open = false;
        if (publication.missing == 0) {
            unsettled.remove(publication.id);
        }
    }

    /** Forgets the messages that are long past their deadline. May be called often. */
    void forgetOld(long nowNanos) {
        if (nowNanos - forgotNanos < deadlineNanos + MEMORY_NANOS) {
            return;
        }
        long beforeNanos = forgotNanos;
        forgotNanos = nowNanos;
        Predicate<Publication> old = publication -> !publication.open && publication.sentNanos - beforeNanos < 0;
        unsettled.values().removeIf(old);
        for (Inbox inbox : inboxes) {
            inbox.awaited.keySet().removeIf(old);
            inbox.receivedEarlier = inbox.received;
            inbox.received = new HashMap<>();
        }
    }

    /** How many publications and blocks of ids are remembered. */
    long remembered() {
        return unsettled.size()
                + inboxes.stream()
                        .mapToLong(inbox ->
                                (long) inbox.awaited.size() + inbox.received.size() + inbox.receivedEarlier.size())
                        .sum();
    }

    /** The account when the case has ended. Whatever is in no other count is lost. */
    Messages account() {
        return new Messages(delivered, late, due - delivered - late - left, left, duplicated);
    }
}
