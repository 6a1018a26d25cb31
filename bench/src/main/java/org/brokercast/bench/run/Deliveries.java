package org.brokercast.bench.run;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Topics;

/** Knows which subscribers each publish is still waiting for, and what became of every message that counts. */
final class Deliveries {
    private final Topics topics;
    private final long deadlineNanos;
    private final Map<Integer, Set<Inbox>> subscribers = new HashMap<>();

    /** Publications that have not reached all their subscribers, whether or not their publisher still waits. */
    private final Map<Long, Publication> unsettled = new HashMap<>();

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
        private final Map<Long, Long> received = new HashMap<>();

        void renew() {
            received.clear();
        }

        private boolean first(long id) {
            long before = received.getOrDefault(id / Long.SIZE, 0L);
            received.put(id / Long.SIZE, before | 1L << id);
            return (before & 1L << id) == 0;
        }
    }

    /** One publish, and how many of its subscribers it has not reached. */
    static final class Publication {
        private final long id;
        private final long sentNanos;
        private Runnable onChange;
        private int missing;
        private int receivers;
        private long lastArrivalNanos;

        private Publication(long id, long sentNanos, Runnable onChange) {
            this.id = id;
            this.sentNanos = sentNanos;
            this.lastArrivalNanos = sentNanos;
            this.onChange = onChange;
        }

        int missing() {
            return missing;
        }

        int receivers() {
            return receivers;
        }

        long lastArrivalNanos() {
            return lastArrivalNanos;
        }

        /** Its publisher waits no longer. */
        void close() {
            onChange = () -> {};
        }
    }

    Deliveries(Topics topics, long deadlineNanos) {
        this.topics = topics;
        this.deadlineNanos = deadlineNanos;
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
        }
    }

    private boolean overdue(Publication publication, long nowNanos) {
        return nowNanos - publication.sentNanos > deadlineNanos;
    }

    private void settleOne(Publication publication) {
        if (--publication.missing == 0) {
            unsettled.remove(publication.id);
        }
        publication.onChange.run();
    }

    /** The account when the case has ended. Whatever is in no other count is lost. */
    Messages account() {
        return new Messages(delivered, late, due - delivered - late - left, left, duplicated);
    }
}
