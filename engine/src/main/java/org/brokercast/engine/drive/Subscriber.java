package org.brokercast.engine.drive;

import java.util.BitSet;
import java.util.Objects;
import java.util.stream.IntStream;
import org.brokercast.engine.ledger.Arrival;
import org.brokercast.engine.ledger.Inbox;
import org.brokercast.engine.ledger.Ledger;
import org.brokercast.engine.ledger.OwnDelays;
import org.brokercast.engine.publish.Incoming;
import org.brokercast.engine.publish.StampReader;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Rate;
import org.jspecify.annotations.Nullable;

/** One client's receiving: it tells the ledger when the client listens, and checks, enters and times each message. */
public final class Subscriber {
    private static final double LONGEST_LINGER_MS = 500;

    private final LoadLoop loop;
    private final SharedState shared;
    private final Ledger ledger;
    private final int client;
    private final Group group;
    public final Inbox inbox;
    private final @Nullable Senders senders;
    private final boolean sharing;
    private final @Nullable Rate readRate;
    private double nextReadMs;
    private boolean listening;
    private boolean subscribed;

    /** When the load itself kept the client away. A message that waited for it then is not slow by the broker's doing. */
    private @Nullable OwnDelays absences;

    /** The ids of QoS 2 that the broker has not released. A copy with one of them is the protocol's, and no duplicate. */
    private @Nullable BitSet unreleased;

    /** Publishers that draw the size of each message, and wait for its deliveries. */
    public interface Senders {
        /** The size of a message whose publisher still waits; below 0 for any other. */
        int bytes(int stream, int number);

        /** The message has reached this subscriber for the first time. */
        void reached(int stream, int number, double atMs);
    }

    public Subscriber(LoadLoop loop, int client, @Nullable Senders senders) {
        this.senders = senders;
        this.loop = loop;
        this.shared = loop.shared;
        this.ledger = shared.ledger;
        this.client = client;
        this.group = shared.plan.roster().group(client);
        this.inbox = shared.inbox(client);
        this.sharing = !group.sharedAs().isEmpty();
        this.readRate = group.setup().connection().readRate();
    }

    /** It has its filters for the whole run. */
    void expectFilters() {
        filters().forEach(filter -> ledger.subscribing(inbox, filter, Double.NEGATIVE_INFINITY));
    }

    private IntStream filters() {
        return shared.streams.subscriptions(client);
    }

    public void connected(boolean sessionPresent) {
        unreleased = sessionPresent ? unreleased : null;
    }

    /** Returns the filters to subscribe to on a new connection: none, where it has resumed a session that holds them. */
    IntStream subscribing(boolean sessionPresent, double nowMs) {
        connected(sessionPresent);
        subscribed &= sessionPresent;
        if (subscribed) {
            return IntStream.empty();
        }
        // A shared subscription gets no retained messages.
        if (loop.stamps.retains() && !sharing) {
            filters().forEach(filter -> ledger.claimRetained(inbox, filter, nowMs));
        }
        return filters();
    }

    void listening(double nowMs) {
        listening = true;
        subscribed = true;
        filters().forEach(filter -> ledger.listening(inbox, filter, nowMs));
    }

    /** It is going to lose its connection. Returns how long it should read on, to get what is due to it. */
    double leaving(double nowMs) {
        if (listening && !group.filters().isEmpty()) {
            listening = false;
            filters().forEach(filter -> ledger.leaving(inbox, filter, nowMs));
            return absent();
        }
        return 0;
    }

    /** Counts an absence in which it may miss messages, and returns how long it should read on before that. */
    public double absent() {
        loop.tally.add(Tally.Count.ABSENCES, storesAll() ? 0 : 1);
        return Math.min(LONGEST_LINGER_MS, 2 * ledger.slowestMs());
    }

    private boolean storesAll() {
        return group.keepsSession()
                && shared.plan.profile().groups().stream()
                        .noneMatch(other -> other.qos() == 0 && (other.active() || other.equals(group)));
    }

    /** Its connection has ended, after it had last worked at {@code heardMs}. */
    void left(double nowMs, double heardMs) {
        leaving(nowMs);
        filters().forEach(filter -> ledger.left(inbox, filter, nowMs, heardMs));
    }

    public void keptAway(double fromMs, double toMs) {
        absences = Objects.requireNonNullElseGet(absences, OwnDelays::new);
        absences.add(fromMs, toMs);
    }

    /** For how long a slow consumer is still busy. If it is not, it takes the next message. */
    double busyMs() {
        if (readRate == null || shared.draining) {
            return 0;
        }
        double nowMs = shared.nowMs();
        if (nowMs < nextReadMs) {
            return nextReadMs - nowMs;
        }
        nextReadMs = Math.max(nextReadMs, nowMs - 1) + readRate.periodMs();
        return 0;
    }

    public void released(int id) {
        if (unreleased != null) {
            unreleased.clear(id);
        }
    }

    public void message(Incoming message) {
        if (message.qos == 2) {
            unreleased = Objects.requireNonNullElseGet(unreleased, BitSet::new);
            if (unreleased.get(message.id)) {
                return;
            }
            unreleased.set(message.id);
        }
        if (message.retained && loop.stamps.retains()) {
            ledger.retainedCopy(inbox, message.topic());
        }
        StampReader stamp = loop.stamps;
        int both = stamp.read(message.bytes, message.payloadFrom, message.payloadTo)
                ? shared.stamps.streamAndRound(stamp.high(), stamp.low())
                : -1;
        if (both >= 0) {
            ours(message, both / Stamps.ROUNDS, both % Stamps.ROUNDS == shared.round);
        } else if (!stamp.mayBeStrange(message, shared.stem)) {
            fault(Tally.Count.DAMAGED, shared.round != SharedState.CLOSED);
        }
    }

    private void ours(Incoming message, int stream, boolean tallied) {
        StampReader stamp = loop.stamps;
        int number = (int) stamp.high();
        int sender = shared.streams.clientOf(stream);
        Group from = shared.plan.roster().group(sender);
        boolean rightTopic = message.hasTopic(shared.topicNames(sender).get(stream - shared.streams.first(sender)));
        int bytes = senders == null ? Stamps.bytes(from.payload(), stream, number) : senders.bytes(stream, number);
        if (bytes < 0) {
            bytes = Math.max(
                    from.payload().minBytes(),
                    Math.min(from.payload().maxBytes(), message.payloadTo - message.payloadFrom));
        }
        if (!stamp.intact(message.bytes, message.payloadFrom, message.payloadTo, bytes)) {
            // On another topic, it is a stranger's that looks like ours by chance.
            fault(Tally.Count.DAMAGED, tallied && (rightTopic || !stamp.mayBeStrange(message, shared.stem)));
        } else if (!rightTopic) {
            fault(Tally.Count.MISDELIVERED, tallied);
        } else if (!message.retained && shared.round != SharedState.CLOSED) {
            double plannedMs = loop.readMs - Stamps.msSince(stamp.low(), loop.readMs);
            Arrival arrival = ledger.arrived(inbox, stream, number, plannedMs, loop.readMs);
            if (tallied) {
                tally(arrival, plannedMs);
                fault(Tally.Count.DOWNGRADED, arrival.delivers() && message.qos < Math.min(from.qos(), group.qos()));
            }
            if (senders != null && arrival.delivers()) {
                senders.reached(stream, number, loop.readMs);
            }
        }
    }

    private void fault(Tally.Count fault, boolean counts) {
        loop.tally.add(fault, counts ? 1 : 0);
    }

    private void tally(Arrival arrival, double plannedMs) {
        double awayMs = absences == null ? 0 : absences.within(plannedMs, loop.readMs);
        switch (arrival) {
            case DAMAGED -> fault(Tally.Count.DAMAGED, true);
            case MISDELIVERED -> fault(Tally.Count.MISDELIVERED, true);
            // MQTT has a broker repeat what a client left unacknowledged, and us what the broker did.
            case DUPLICATE ->
                loop.tally.add(Tally.Count.DUPLICATED, 1, awayMs + loop.ownMs(plannedMs, loop.readMs) > 0 ? 1 : 0);
            case IN_ORDER, OUT_OF_ORDER -> {
                // The members of a shared subscription race each other, so there is no order among them.
                fault(Tally.Count.OUT_OF_ORDER, arrival == Arrival.OUT_OF_ORDER && !sharing);
                delivered(plannedMs, loop.readMs - plannedMs - awayMs);
            }
        }
    }

    /** A slow consumer's latency is its own doing. */
    private void delivered(double plannedMs, double latencyMs) {
        if (latencyMs <= shared.deadlineMs) {
            loop.tally.add(Tally.Count.DELIVERED, 1);
        } else {
            boolean own = latencyMs - loop.ownMs(plannedMs, loop.readMs) <= shared.deadlineMs;
            loop.tally.add(Tally.Count.LATE, 1, own || readRate != null ? 1 : 0);
        }
        if (readRate == null) {
            loop.time(LoadLatency.DELIVERY, client, plannedMs, latencyMs);
        }
    }
}
