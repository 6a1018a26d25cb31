package org.brokercast.engine.ledger;

import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;

/** One subscriber's session, or all members of a shared subscription, since each message is due to one of those. */
public final class Inbox {
    final Terms terms;

    /** Its latest subscription to each filter that it has asked for. */
    final IntObjectMap<Subscription> subscriptions = new IntObjectHashMap<>(2);

    /** By lane. */
    final IntObjectMap<Receipts> receipts = new IntObjectHashMap<>(2);

    /** Since when it has listened without a break; infinite while it does not. A wait before that is not the broker's. */
    volatile double backMs = Double.POSITIVE_INFINITY;

    /**
     * What a subscriber can expect.
     *
     * @param group the place of its clients' group
     * @param members the clients that share it
     * @param kept whether the broker must store its messages while it is away: a kept session, above QoS 0
     * @param slow whether it reads slowly on purpose
     */
    public record Terms(int group, int members, boolean kept, boolean slow) {}

    public Inbox(Terms terms) {
        this.terms = terms;
    }

    /** For how long it has listened for a message that comes at {@code atMs}. */
    public double waitedMs(double sentMs, double atMs) {
        return Math.max(0, atMs - Math.max(sentMs, backMs));
    }
}
