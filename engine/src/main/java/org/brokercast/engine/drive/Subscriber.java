package org.brokercast.engine.drive;

import java.util.BitSet;
import java.util.Objects;
import java.util.stream.IntStream;
import org.brokercast.engine.ledger.Inbox;
import org.brokercast.engine.ledger.Ledger;
import org.brokercast.engine.publish.Incoming;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Rate;
import org.jspecify.annotations.Nullable;

/** One client's receiving: it tells the ledger when the client listens, and has its {@link Reception} take each message. */
public final class Subscriber {
    private static final double LONGEST_LINGER_MS = 500;

    private final LoadLoop loop;
    private final SharedState shared;
    private final Ledger ledger;
    private final int client;
    private final Group group;
    public final Inbox inbox;
    private final Reception reception;
    private final boolean sharing;
    private final @Nullable Rate readRate;
    private double nextReadMs;
    private boolean listening;
    private boolean subscribed;

    /** The ids of QoS 2 that the broker has not released. A copy with one of them is the protocol's, and no duplicate. */
    private @Nullable BitSet unreleased;

    /** Publishers that draw the size of each message, and wait for its deliveries. */
    public interface Senders {
        /** The size of a message whose publisher still waits; below 0 for any other. */
        int bytes(int lane, int number);

        /** The message has reached this subscriber for the first time. */
        void reached(int lane, int number, double atMs);
    }

    /** For a client that runs sessions. */
    public Subscriber(LoadLoop loop, int client, Senders senders) {
        this(loop, client, senders, null);
    }

    /** {@code publisher} answers the requests that it gets. */
    Subscriber(LoadLoop loop, int client, @Nullable Senders senders, @Nullable Publisher publisher) {
        this.loop = loop;
        this.shared = loop.shared;
        this.ledger = shared.ledger;
        this.client = client;
        this.group = shared.plan.roster().group(client);
        this.inbox = shared.inbox(client);
        this.reception = new Reception(loop, client, inbox, senders, publisher);
        this.sharing = !group.sharedAs().isEmpty();
        this.readRate = group.setup().connection().readRate();
    }

    /** It has its filters for the whole run. */
    void expectFilters() {
        filters().forEach(filter -> ledger.subscribing(inbox, filter, Double.NEGATIVE_INFINITY));
    }

    private IntStream filters() {
        return shared.lanes.subscriptions(client);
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
                && group.qos() > 0
                && shared.plan.roster().streams().stream()
                        .allMatch(stream -> stream.will()
                                || (stream.qos() > 0 && stream.message().expiry() == null));
    }

    /** Its connection has ended, after it had last worked at {@code heardMs}. */
    void left(double nowMs, double heardMs) {
        leaving(nowMs);
        filters().forEach(filter -> ledger.left(inbox, filter, nowMs, heardMs));
    }

    public void keptAway(double fromMs, double toMs) {
        reception.keptAway(fromMs, toMs);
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
        reception.take(message);
    }
}
