package org.brokercast.engine.session;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.brokercast.engine.drive.Subscriber;
import org.brokercast.engine.ledger.Inbox;
import org.brokercast.engine.tally.Lanes;
import org.brokercast.model.workload.Topics;
import org.jspecify.annotations.Nullable;

/**
 * Knows who listens to what at each moment, and so for whom each publish waits. Any thread may call it. A lane's
 * number and a message's number name a publish, as in the ledger.
 */
final class Audience {
    private final Topics topics;

    /** By address. It counts the clients of each member that listen. */
    private final Map<Integer, Map<Member, Integer>> listening = new HashMap<>();

    private final LongObjectMap<Publication> open = new LongObjectHashMap<>();
    private final Map<Inbox, Member> sharing = new HashMap<>();

    /** One client as a subscriber, or all that share a subscription. */
    final class Member implements Subscriber.Senders {
        /** The publications that wait for it, and through which subscription. */
        private final Map<Publication, Integer> awaited = new LinkedHashMap<>(2);

        @Override
        public int bytes(int lane, int number) {
            synchronized (Audience.this) {
                Publication publication = open.get(Lanes.messageKey(lane, number));
                return publication == null ? -1 : publication.bytes;
            }
        }

        @Override
        public void reached(int lane, int number, double atMs) {
            synchronized (Audience.this) {
                Publication publication = open.get(Lanes.messageKey(lane, number));
                if (publication != null) {
                    publication.reached(this, awaited.remove(publication) != null, atMs);
                }
            }
        }
    }

    /** One publish under way, and how many of its subscribers it has not reached. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Every update holds the audience's lock.
    static final class Publication {
        volatile int missing;
        volatile int receivers;
        private final long key;
        private final int address;
        private final int bytes;
        private final Runnable whenNoneIsMissing;
        private volatile double lastArrivalMs;
        private volatile double lastLeaveMs;

        /** Those that left without the message, and have not got it since. */
        private volatile List<Member> departed = List.of();

        Publication(int lane, int number, int address, int bytes, Runnable whenNoneIsMissing) {
            this.key = Lanes.messageKey(lane, number);
            this.address = address;
            this.bytes = bytes;
            this.whenNoneIsMissing = whenNoneIsMissing;
        }

        /** Whether it is unknown when the message would have reached one of its subscribers. */
        boolean censored() {
            return !departed.isEmpty();
        }

        /** Until when a subscriber was seen to lack the message. */
        double lackedUntilMs() {
            return censored() ? Math.max(lastArrivalMs, lastLeaveMs) : lastArrivalMs;
        }

        private void leftBy(Member member, double nowMs) {
            departed = censored() ? departed : new ArrayList<>();
            departed.add(member);
            lastLeaveMs = nowMs;
            awaitOneLess();
        }

        /** One that is no longer {@code awaited} may have unsubscribed while the message was on its way, so its time is known after all. */
        private void reached(Member member, boolean awaited, double nowMs) {
            if (awaited || (censored() && departed.remove(member))) {
                receivers++;
                lastArrivalMs = nowMs;
            }
            if (awaited) {
                awaitOneLess();
            }
        }

        private void awaitOneLess() {
            if (--missing == 0) {
                whenNoneIsMissing.run();
            }
        }
    }

    Audience(Topics topics) {
        this.topics = topics;
    }

    /** The clients of a shared subscription are one member, since each message is due to one of them. */
    synchronized Member memberOf(@Nullable Inbox shared) {
        return shared == null ? new Member() : sharing.computeIfAbsent(shared, none -> new Member());
    }

    synchronized void join(Member member, int address) {
        listening.computeIfAbsent(address, none -> new LinkedHashMap<>(2)).merge(member, 1, Integer::sum);
    }

    synchronized void leave(Member member, int address, double nowMs) {
        Map<Member, Integer> members = listening.get(address);
        if (members != null
                && members.computeIfPresent(member, (same, count) -> count == 1 ? null : count - 1) == null) {
            for (Publication publication : List.copyOf(member.awaited.keySet())) {
                if (member.awaited.remove(publication, address)) {
                    publication.leftBy(member, nowMs);
                }
            }
        }
    }

    /** Has a publish wait for those who listen now, and returns their number. It must be {@link #close}d. */
    synchronized int open(Publication publication) {
        int[] members = {0};
        forEachMember(
                publication,
                (member, address) -> members[0] += member.awaited.put(publication, address) == null ? 1 : 0);
        publication.missing = members[0];
        open.put(publication.key, publication);
        return members[0];
    }

    /** Its publisher waits no longer. */
    synchronized void close(Publication publication) {
        open.remove(publication.key);
        if (publication.missing > 0) {
            forEachMember(publication, (member, address) -> member.awaited.remove(publication));
        }
    }

    private void forEachMember(Publication publication, ObjIntConsumer<Member> action) {
        int topic = publication.address;
        for (int address = topic; address >= 0; address = topics.nextMatch(topic, address)) {
            for (Member member : listening.getOrDefault(address, Map.of()).keySet()) {
                action.accept(member, address);
            }
        }
    }
}
