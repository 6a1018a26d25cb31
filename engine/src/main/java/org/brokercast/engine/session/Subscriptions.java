package org.brokercast.engine.session;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.brokercast.engine.drive.SharedState;
import org.brokercast.engine.drive.Subscriber;
import org.brokercast.engine.ledger.Inbox;
import org.brokercast.engine.ledger.Ledger;
import org.brokercast.engine.tally.Lanes;
import org.brokercast.model.workload.Group;

/** What one client has subscribed to under one id. It keeps the ledger and the {@link Audience} up to date. Topics are addresses. */
final class Subscriptions {
    final Subscriber subscriber;
    private final SessionLoop sessions;
    private final Ledger ledger;
    private final Inbox inbox;
    private final Audience.Member member;
    private final Group group;
    private final Set<Integer> joined = new LinkedHashSet<>(2);
    private List<Integer> departing = List.of();
    private double awayMs = Double.POSITIVE_INFINITY;

    Subscriptions(SessionLoop sessions, int client) {
        SharedState shared = sessions.loop.shared;
        this.sessions = sessions;
        this.ledger = shared.ledger;
        this.group = shared.plan.roster().group(client);
        this.member = sessions.audience.memberOf(sharing() ? shared.inbox(client) : null);
        this.subscriber = new Subscriber(sessions.loop, client, member);
        this.inbox = subscriber.inbox;
    }

    private boolean sharing() {
        return !group.sharedAs().isEmpty();
    }

    /** Its SUBSCRIBE goes out. Where that {@code counts}, so do the retained messages that it is due. */
    void ask(int address, boolean counts, double nowMs) {
        ledger.subscribing(inbox, address, nowMs);
        if (counts && !sharing()) {
            ledger.claimRetained(inbox, address, nowMs);
        }
    }

    /** It has subscribed, or has resumed its session. No publisher waits for a slow consumer. */
    void join(int address, double nowMs) {
        if (joined.add(address)) {
            if (Lanes.timed(group)) {
                sessions.audience.join(member, address);
            }
            ledger.subscribing(inbox, address, nowMs);
            ledger.listening(inbox, address, nowMs);
        }
    }

    /** The time for which a message waited for its return is not the broker's. */
    void connected(boolean sessionPresent, double nowMs) {
        subscriber.connected(sessionPresent);
        if (awayMs < nowMs) {
            subscriber.keptAway(awayMs, nowMs);
        }
        awayMs = Double.POSITIVE_INFINITY;
    }

    void unsubscribe(int address, double nowMs) {
        if (joined.remove(address)) {
            sessions.audience.leave(member, address, nowMs);
        }
        ledger.ended(inbox, address, nowMs);
    }

    boolean any() {
        return !joined.isEmpty();
    }

    /** It is going to lose its connection. Its session may go on. */
    void leaving(double nowMs) {
        if (any()) {
            departing = List.copyOf(joined);
            joined.clear();
            for (int address : departing) {
                sessions.audience.leave(member, address, nowMs);
                ledger.leaving(inbox, address, nowMs);
            }
        }
    }

    /** Its connection has ended, after it had last worked at {@code heardMs}. */
    void left(double nowMs, double heardMs) {
        leaving(nowMs);
        departing.forEach(address -> ledger.left(inbox, address, nowMs, heardMs));
        awayMs = departing.isEmpty() ? awayMs : nowMs;
        departing = List.of();
    }

    /** Nothing is due to it any more. */
    void discard(double nowMs) {
        left(nowMs, nowMs);
        ledger.ended(inbox, nowMs);
    }
}
