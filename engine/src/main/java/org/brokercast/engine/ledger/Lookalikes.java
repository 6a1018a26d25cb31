package org.brokercast.engine.ledger;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognises messages without a stamp, by a fingerprint of their topic and payload. Those with the same fingerprint are
 * <em>twins</em>, and an inbox is taken to get them in the order in which they were sent. While it lacks a twin, nobody
 * knows which one that is. So a delivery is timed only once the inbox has caught up, and never if one stays out.
 *
 * <p>Any thread may call it. Its lock comes before those of the {@link Ledger}.
 *
 * @param <D> a delivery that waits to be timed
 */
public final class Lookalikes<D> {
    /** A message that some inbox lacks is remembered for so long. */
    private static final double LONGEST_MS = 600_000;

    /** Twins of several senders may overtake each other, which makes their times wrong by as long as they were under way together. */
    private static final double HARMLESS_MS = 100;

    private static final int MOST_WAITING = 1 << 16;

    private final Ledger ledger;
    private final double deadlineMs;
    private final LongObjectMap<Twins> byFingerprint = new LongObjectHashMap<>();
    private final Queue<Sent> recent = new ArrayDeque<>();
    private final Queue<Sent> stragglers = new ArrayDeque<>();
    private final Set<Reader> behind = new HashSet<>();

    /** One message. */
    public static final class Sent {
        public final int lane;
        public final int number;
        public final int round;
        public final double plannedMs;
        private final int qos;
        private long fingerprint;
        private double sentMs;
        private int awaited;
        private boolean forgotten;
        private @Nullable Sent next;
        private volatile Acceptance answer = Acceptance.ACCEPTED;

        public Sent(int lane, int number, int round, int qos, double plannedMs) {
            this.lane = lane;
            this.number = number;
            this.round = round;
            this.qos = qos;
            this.plannedMs = plannedMs;
        }

        public void answered(Acceptance how) {
            answer = how;
        }
    }

    /** Hears what a copy is to its inbox. */
    public interface Receiver<D> {
        /** Returns nothing for a delivery that is not to be timed. */
        @Nullable
        D arrived(Sent sent);

        /** The inbox has all twins already. */
        void repeated(Sent last);

        void timed(D delivery);

        /** So many deliveries like this one may have taken any time, be they timed or not. */
        void untimed(D delivery, long count);
    }

    private final class Twins {
        final Map<Inbox, Reader> readers = new HashMap<>(2);

        @Nullable
        Sent first;

        Sent last;
        double tidiedMs;

        Twins(Sent only) {
            first = only;
            last = only;
            tidiedMs = only.sentMs;
        }
    }

    /** How far one inbox has come among some twins. */
    private final class Reader {
        final List<D> waiting = new ArrayList<>(1);

        @Nullable
        Sent taken;

        double waitingSinceMs;
        boolean severalSenders;

        /** Those that were passed over as not due, and may come after all. */
        int passed;

        long timedSincePassing;

        @Nullable
        D lastTimed;

        void giveUp(Receiver<D> receiver) {
            waiting.forEach(delivery -> receiver.untimed(delivery, 1));
            waiting.clear();
            behind.remove(this);
        }

        void caughtUp(double nowMs, Receiver<D> receiver) {
            for (D delivery : waiting) {
                if (severalSenders && nowMs - waitingSinceMs > HARMLESS_MS) {
                    receiver.untimed(delivery, 1);
                } else {
                    receiver.timed(delivery);
                    timedSincePassing++;
                    lastTimed = delivery;
                }
            }
            waiting.clear();
            severalSenders = false;
            behind.remove(this);
        }
    }

    public Lookalikes(Ledger ledger, double deadlineMs) {
        this.ledger = ledger;
        this.deadlineMs = deadlineMs;
    }

    /** Enters a message before it goes out to so many inboxes. */
    public synchronized Sent enter(Sent sent, long fingerprint, int fanOut, double nowMs) {
        forgetOld(nowMs);
        sent.fingerprint = fingerprint;
        sent.sentMs = nowMs;
        sent.awaited = fanOut;
        Twins twins = byFingerprint.get(fingerprint);
        if (twins == null) {
            byFingerprint.put(fingerprint, new Twins(sent));
        } else {
            twins.last.next = sent;
            twins.last = sent;
            twins.first = twins.first == null ? sent : twins.first;
        }
        recent.add(sent);
        return sent;
    }

    private void forgetOld(double nowMs) {
        while (!recent.isEmpty() && nowMs - recent.element().sentMs > deadlineMs) {
            Sent old = recent.remove();
            if (old.awaited > 0 || !forget(old, nowMs)) {
                stragglers.add(old);
            }
        }
        while (!stragglers.isEmpty() && nowMs - stragglers.element().sentMs > LONGEST_MS) {
            forget(stragglers.remove(), nowMs);
        }
    }

    /** Only the oldest of some twins can go. */
    @SuppressWarnings("ReferenceEquality")
    private boolean forget(Sent old, double nowMs) {
        Twins twins = Objects.requireNonNull(byFingerprint.get(old.fingerprint));
        if (twins.first != old) {
            return false;
        }
        old.forgotten = true;
        twins.first = old.next;
        if (twins.first == null) {
            byFingerprint.remove(old.fingerprint);
        } else if (nowMs - twins.tidiedMs > deadlineMs) {
            twins.tidiedMs = nowMs;
            twins.readers
                    .values()
                    .removeIf(reader -> reader.waiting.isEmpty() && reader.taken != null && reader.taken.forgotten);
        }
        return true;
    }

    /** Takes a copy that has reached an inbox, and says whether any message with its fingerprint is known. */
    public synchronized boolean take(long fingerprint, Inbox inbox, double nowMs, Receiver<D> receiver) {
        Twins twins = byFingerprint.get(fingerprint);
        if (twins == null) {
            return false;
        }
        Reader reader = twins.readers.computeIfAbsent(inbox, first -> new Reader());
        Sent sent = accepted(reader.taken == null ? twins.first : reader.taken.next);
        if (sent == null) {
            surplus(reader, twins.last, receiver);
            return true;
        }
        Sent later = accepted(sent.next);
        for (;
                later != null
                        && (sent.answer == Acceptance.UNKNOWN
                                || !ledger.awaits(inbox, sent.lane, sent.sentMs, sent.qos));
                later = accepted(sent.next)) {
            reader.giveUp(receiver);
            reader.passed++;
            reader.timedSincePassing = 0;
            sent.awaited--;
            sent = later;
        }
        sent.awaited--;
        reader.taken = sent;
        if (reader.waiting.isEmpty()) {
            reader.waitingSinceMs = sent.sentMs;
        }
        D delivery = receiver.arrived(sent);
        if (delivery != null) {
            reader.waiting.add(delivery);
        }
        if (later == null) {
            reader.caughtUp(nowMs, receiver);
        } else if (reader.waiting.size() == MOST_WAITING) {
            reader.giveUp(receiver);
        } else {
            reader.severalSenders |= later.lane != sent.lane;
            behind.add(reader);
        }
        return true;
    }

    /** If a twin that was passed over has come after all, each since then was taken for a later one than it was. */
    private void surplus(Reader reader, Sent last, Receiver<D> receiver) {
        if (reader.passed == 0) {
            receiver.repeated(last);
            return;
        }
        reader.passed--;
        if (reader.lastTimed != null) {
            receiver.untimed(reader.lastTimed, reader.timedSincePassing);
        }
        reader.timedSincePassing = 0;
    }

    private static @Nullable Sent accepted(@Nullable Sent from) {
        Sent sent = from;
        while (sent != null && sent.answer == Acceptance.REFUSED) {
            sent = sent.next;
        }
        return sent;
    }

    /** Takes out the deliveries whose inbox has never caught up. */
    public synchronized List<D> untimed() {
        List<D> all = behind.stream().flatMap(reader -> reader.waiting.stream()).toList();
        behind.forEach(reader -> reader.waiting.clear());
        behind.clear();
        return all;
    }
}
