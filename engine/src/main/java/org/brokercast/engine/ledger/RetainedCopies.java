package org.brokercast.engine.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.brokercast.model.workload.Topics;

/** The retained messages of one stream that the broker has accepted, of which each new subscription is due one copy for each topic. */
final class RetainedCopies {
    /** Some brokers store a retained message only after they have acknowledged it. */
    static final double STORING_MS = 500;

    private final Topics topics;
    private final int stream;
    private final Map<String, Stored> byName = new HashMap<>();

    /** When each of the topics that a filter matches first had a retained message, in order. */
    private final Map<Integer, List<Double>> timesByFilter = new HashMap<>();

    private final Map<Subscription, Claim> latest = new HashMap<>();
    private final Set<Claim> open = new LinkedHashSet<>();

    /** By the place of the receivers' group. */
    private final Map<Integer, Long> delivered = new HashMap<>();

    private record Stored(int topic, double ms) {}

    /** The copies that one SUBSCRIBE is due. */
    private final class Claim {
        final Subscription subscription;
        final double askedMs;
        final int due;
        final Set<String> came = new HashSet<>();
        double grantedMs = Double.NEGATIVE_INFINITY;

        Claim(Subscription subscription, double askedMs, int due) {
            this.subscription = subscription;
            this.askedMs = askedMs;
            this.due = due;
        }

        void addTo(Account account, double patienceMs, OwnDelays delays) {
            Absence why = subscription.absence(grantedMs, grantedMs, 0, patienceMs);
            int missing = why == Absence.NOT_DUE ? 0 : due - came.size();
            boolean nearDelay = delays.within(askedMs, grantedMs + Batch.LONGEST_MS) > 0;
            account.part(stream, subscription.inbox.terms.group()).addRetained(why, missing, nearDelay ? missing : 0);
        }
    }

    RetainedCopies(Topics topics, int stream) {
        this.stream = stream;
        this.topics = topics;
    }

    boolean holds(String name) {
        return byName.containsKey(name);
    }

    void stored(int topic, String name, double atMs) {
        if (byName.putIfAbsent(name, new Stored(topic, atMs)) == null) {
            for (int filter = topic; filter >= 0; filter = topics.nextMatch(topic, filter)) {
                timesByFilter.computeIfAbsent(filter, none -> new ArrayList<>()).add(atMs);
            }
        }
    }

    void asked(Subscription subscription, double atMs) {
        List<Double> times = timesByFilter.getOrDefault(subscription.filter, List.of());
        int due = times.size();
        while (due > 0 && times.get(due - 1) > atMs - STORING_MS) {
            due--;
        }
        latest.remove(subscription);
        if (due > 0) {
            Claim claim = new Claim(subscription, atMs, due);
            latest.put(subscription, claim);
            open.add(claim);
        }
    }

    void granted(Subscription subscription, double atMs) {
        Claim claim = latest.get(subscription);
        if (claim != null && claim.grantedMs < claim.askedMs) {
            claim.grantedMs = atMs;
        }
    }

    void arrived(Inbox inbox, String name) {
        Stored stored = byName.get(name);
        if (stored == null) {
            return;
        }
        for (int filter = stored.topic; filter >= 0; filter = topics.nextMatch(stored.topic, filter)) {
            Claim claim = latest.get(inbox.subscriptions.get(filter));
            if (claim != null && stored.ms <= claim.askedMs - STORING_MS && claim.came.add(name)) {
                delivered.merge(inbox.terms.group(), 1L, Long::sum);
                if (claim.came.size() == claim.due) {
                    latest.remove(claim.subscription);
                    open.remove(claim);
                }
            }
        }
    }

    /** Moves the claims of subscriptions that ended before a time into an account. */
    void writeOff(double beforeMs, Account account, double patienceMs, OwnDelays delays) {
        for (Claim claim : List.copyOf(open)) {
            if (claim.subscription.endedMs < beforeMs) {
                claim.addTo(account, patienceMs, delays);
                open.remove(claim);
                latest.remove(claim.subscription);
            }
        }
    }

    void addTo(Account account, double patienceMs, OwnDelays delays) {
        delivered.forEach((group, count) -> account.part(stream, group).addRetainedCopies(count));
        open.forEach(claim -> claim.addTo(account, patienceMs, delays));
    }
}
