package org.brokercast.bench.run;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Knows which subscribers each publish under way is still waiting for. */
final class Deliveries {
    private final Map<Integer, Topic> topics = new HashMap<>();
    private final Map<Long, Publication> underWay = new HashMap<>();

    /** One publish, and the subscribers that it has not reached. */
    static final class Publication {
        private final long id;
        private final Topic topic;
        private final Set<Client> missing;
        private final Runnable onChange;
        private int receivers;
        private long lastArrivalNanos;

        private Publication(long id, Topic topic, long sentNanos, Runnable onChange) {
            this.id = id;
            this.topic = topic;
            this.missing = new HashSet<>(topic.subscribers);
            this.lastArrivalNanos = sentNanos;
            this.onChange = onChange;
        }

        int missing() {
            return missing.size();
        }

        int receivers() {
            return receivers;
        }

        long lastArrivalNanos() {
            return lastArrivalNanos;
        }
    }

    private static final class Topic {
        final Set<Client> subscribers = new HashSet<>();
        final Set<Publication> publications = new HashSet<>();
    }

    void join(Client subscriber, int topic) {
        topic(topic).subscribers.add(subscriber);
    }

    /** A subscriber that has left is no longer waited for. */
    void leave(Client subscriber, int topic) {
        topic(topic).subscribers.remove(subscriber);
        for (Publication publication : List.copyOf(topic(topic).publications)) {
            if (publication.missing.remove(subscriber)) {
                publication.onChange.run();
            }
        }
    }

    /** Starts to wait for those who are subscribed now. {@code onChange} runs whenever one fewer is missing. */
    Publication open(long id, int topic, long sentNanos, Runnable onChange) {
        Publication publication = new Publication(id, topic(topic), sentNanos, onChange);
        publication.topic.publications.add(publication);
        underWay.put(id, publication);
        return publication;
    }

    void arrived(long id, Client subscriber, long nowNanos) {
        Publication publication = underWay.get(id);
        if (publication != null && publication.missing.remove(subscriber)) {
            publication.receivers++;
            publication.lastArrivalNanos = nowNanos;
            publication.onChange.run();
        }
    }

    void close(Publication publication) {
        publication.topic.publications.remove(publication);
        underWay.remove(publication.id);
    }

    private Topic topic(int number) {
        return topics.computeIfAbsent(number, n -> new Topic());
    }
}
