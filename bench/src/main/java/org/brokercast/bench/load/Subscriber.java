package org.brokercast.bench.load;

import io.netty.buffer.ByteBuf;
import java.util.BitSet;
import java.util.Objects;
import org.brokercast.bench.client.StampReader;
import org.brokercast.model.session.Group;
import org.brokercast.model.session.Rate;
import org.jspecify.annotations.Nullable;

/** One client's receiving: it enters each message in the ledger, times it, and acknowledges it. */
final class Subscriber {
    private final LoadLoop loop;
    private final int client;
    private final int inbox;
    private final boolean shared;
    private final @Nullable Rate readRate;
    private double nextReadMs;

    /** The ids of QoS 2 that the broker has not released. A copy with one of them is the protocol's, and no duplicate. */
    private @Nullable BitSet unreleased;

    Subscriber(LoadLoop loop, int client) {
        Group group = loop.shared.streams.roster.group(client);
        this.loop = loop;
        this.client = client;
        this.inbox = loop.shared.streams.inboxOf(client);
        this.shared = !group.sharedAs().isEmpty();
        this.readRate = group.setup().connection().readRate();
    }

    /** For how long a slow consumer is still busy. If it is not, it takes the next message. */
    double busyMs() {
        if (readRate == null || loop.shared.draining) {
            return 0;
        }
        double nowMs = loop.shared.nowMs();
        if (nowMs < nextReadMs) {
            return nextReadMs - nowMs;
        }
        nextReadMs = Math.max(nextReadMs, nowMs - 1) + readRate.periodMs();
        return 0;
    }

    void forgetSession() {
        unreleased = null;
    }

    void released(int id) {
        if (unreleased != null) {
            unreleased.clear(id);
        }
    }

    void message(int qos, int id, boolean retained, ByteBuf bytes, int from, int to) {
        if (qos == 2) {
            unreleased = Objects.requireNonNullElseGet(unreleased, BitSet::new);
            if (unreleased.get(id)) {
                return;
            }
            unreleased.set(id);
        }
        Ledger ledger = loop.shared.ledger;
        StampReader stamp = loop.stamps;
        int stream = !retained && stamp.read(bytes, from, to) ? ledger.streamOf(stamp.high()) : -1;
        if (stream < 0) {
            return;
        }
        double nowMs = loop.readMs;
        SequenceWindow.Arrival arrival = ledger.arrive(inbox, stream, (int) stamp.high(), nowMs);
        if (arrival == SequenceWindow.Arrival.DUPLICATE) {
            loop.tally.add(Tally.Count.DUPLICATED, 1);
        } else if (arrival == SequenceWindow.Arrival.DAMAGED) {
            loop.tally.error("a message arrived that was damaged, or not due to its subscriber");
        } else {
            double latencyMs = SharedState.msSince(stamp.low(), nowMs);
            // The members of a shared subscription race each other, so there is no order among them.
            loop.tally.add(Tally.Count.OUT_OF_ORDER, arrival == SequenceWindow.Arrival.OUT_OF_ORDER && !shared ? 1 : 0);
            loop.tally.add(latencyMs > loop.shared.deadlineMs ? Tally.Count.LATE : Tally.Count.DELIVERED, 1);
            // A slow consumer's latency is its own doing.
            if (readRate == null) {
                loop.time(LoadLatency.DELIVERY, client, nowMs - latencyMs, latencyMs);
            }
        }
    }
}
