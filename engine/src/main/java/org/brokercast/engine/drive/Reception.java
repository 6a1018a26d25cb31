package org.brokercast.engine.drive;

import io.netty.buffer.ByteBuf;
import java.util.Objects;
import org.brokercast.engine.ledger.Arrival;
import org.brokercast.engine.ledger.Inbox;
import org.brokercast.engine.ledger.Lookalikes;
import org.brokercast.engine.ledger.OwnDelays;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.publish.Incoming;
import org.brokercast.engine.publish.StampReader;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.engine.tally.Lanes;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Payload;
import org.jspecify.annotations.Nullable;

/** Recognises each message that reaches one client, checks it, enters it in the ledger and times it. */
final class Reception implements Lookalikes.Receiver<Delivery> {
    private final LoadLoop loop;
    private final SharedState shared;
    private final int client;
    private final int place;
    private final Group group;
    private final Inbox inbox;
    private final Subscriber.@Nullable Senders senders;
    private final @Nullable Publisher publisher;
    private final boolean slow;

    /** When the load itself kept the client away. A message that waited for it then is not slow by the broker's doing. */
    private @Nullable OwnDelays absences;

    Reception(
            LoadLoop loop,
            int client,
            Inbox inbox,
            Subscriber.@Nullable Senders senders,
            @Nullable Publisher publisher) {
        this.loop = loop;
        this.shared = loop.shared;
        this.client = client;
        this.place = shared.plan.roster().place(client);
        this.group = shared.plan.roster().group(client);
        this.inbox = inbox;
        this.senders = senders;
        this.publisher = publisher;
        this.slow = !Lanes.timed(group);
    }

    void keptAway(double fromMs, double toMs) {
        absences = Objects.requireNonNullElseGet(absences, OwnDelays::new);
        absences.add(fromMs, toMs);
    }

    /** The message is the loop's {@code incoming} one. */
    void take(Incoming message) {
        StampReader stamp = loop.stamps;
        int both = stamp.read(message.bytes, message.payloadFrom, message.payloadTo)
                ? shared.stamps.laneAndRound(stamp.high(), stamp.low())
                : -1;
        if (both >= 0) {
            stamped(message, both / Stamps.ROUNDS, both % Stamps.ROUNDS);
        } else if (!unstamped(message) && !mayBeStrange(message) && shared.round != SharedState.CLOSED) {
            loop.tally.add(Tally.Count.DAMAGED, 1);
        }
    }

    private boolean unstamped(Incoming message) {
        return shared.unstamped
                && !message.retained
                && shared.round != SharedState.CLOSED
                && shared.lookalikes.take(message.fingerprint(), inbox, loop.readMs, this);
    }

    /** One without a stamp is not recognised if it was retained, or sent on another worker. */
    private boolean mayBeStrange(Incoming message) {
        return loop.stamps.mayBeStrange(message, shared.stem)
                || (loop.stamps.unstampedStreams()
                        && (message.retained
                                || shared.clients < shared.plan.roster().clients()));
    }

    private void stamped(Incoming message, int lane, int round) {
        StampReader stamp = loop.stamps;
        MessageStream stream = shared.lanes.streamOf(lane);
        int number = (int) stamp.high();
        boolean rightTopic = message.hasTopic(shared.topicOf(stream, lane));
        boolean intact = stamp.intact(
                message.bytes, message.payloadFrom, message.payloadTo, bytes(message, stream, lane, number));
        if (intact && rightTopic) {
            if (!message.retained && shared.round != SharedState.CLOSED) {
                arrive(stream, lane, number, round, loop.readMs - Stamps.msSince(stamp.low(), loop.readMs), true);
            }
        } else if (!unstamped(message)
                && shared.tallies(stream, round)
                && (intact || rightTopic || !mayBeStrange(message))) {
            // On another topic and not intact, it is a stranger's that looks like ours by chance.
            count(stream, intact ? Tally.Count.MISDELIVERED : Tally.Count.DAMAGED, 1, 0);
        }
    }

    /** The size that a payload should have. A session draws it, and knows it only while it waits. */
    private int bytes(Incoming message, MessageStream stream, int lane, int number) {
        Payload sizes = stream.payload();
        if (!shared.sessions
                || shared.plan.profile().groups().get(stream.place()).needsLoad()) {
            return Stamps.bytes(sizes, lane, number);
        }
        int drawn = senders == null ? -1 : senders.bytes(lane, number);
        return drawn >= 0
                ? drawn
                : Math.max(sizes.minBytes(), Math.min(sizes.maxBytes(), message.payloadTo - message.payloadFrom));
    }

    /** Returns a delivery that is yet to be timed, which it is unless it is {@code sure} which message this is. */
    private @Nullable Delivery arrive(
            MessageStream stream, int lane, int number, int round, double plannedMs, boolean sure) {
        Arrival arrival = shared.ledger.arrived(inbox, lane, number, plannedMs, loop.readMs);
        boolean tallied = shared.tallies(stream, round);
        if (!arrival.delivers()) {
            if (tallied) {
                noDelivery(stream, arrival, plannedMs);
            }
            return null;
        }
        if (senders != null) {
            senders.reached(lane, number, loop.readMs);
        }
        if (publisher != null && shared.lanes.asks(stream)) {
            answer(publisher, stream, lane, number, round, plannedMs);
        }
        Request request = stream.trigger() instanceof MessageStream.Answering ? answered(stream, lane, number) : null;
        if (!tallied) {
            return null;
        }
        count(stream, Tally.Count.DELIVERED, 1, 0);
        // The members of a shared subscription race each other, so there is no order among them.
        if (arrival == Arrival.OUT_OF_ORDER && group.sharedAs().isEmpty()) {
            count(stream, Tally.Count.OUT_OF_ORDER, 1, 0);
        }
        if (loop.incoming.qos < Math.min(stream.qos(), group.qos())) {
            count(stream, Tally.Count.DOWNGRADED, 1, 0);
        }
        double latencyMs = loop.readMs - plannedMs - awayMs(plannedMs);
        MessageStream asked = request == null ? null : askedBy(stream);
        double askedMs = request == null ? 0 : loop.readMs - Stamps.msSince(request.time(), loop.readMs);
        if (asked != null) {
            loop.count(asked, Tally.Count.ANSWERED, 1);
        }
        if (asked != null && (sure || five())) {
            loop.time(LoadLatency.ROUND_TRIP, asked, client, askedMs, loop.readMs - askedMs);
        }
        if (sure) {
            time(stream, client, plannedMs, loop.readMs, latencyMs);
            return null;
        }
        return new Delivery(stream, client, plannedMs, loop.readMs, latencyMs, five() ? null : asked, askedMs);
    }

    private boolean five() {
        return shared.site.protocol() == Protocol.V5;
    }

    private double awayMs(double plannedMs) {
        return absences == null ? 0 : absences.within(plannedMs, loop.readMs);
    }

    private void noDelivery(MessageStream stream, Arrival arrival, double plannedMs) {
        if (arrival == Arrival.DUPLICATE) {
            // MQTT has a broker repeat what a client left unacknowledged, and us what the broker did.
            count(
                    stream,
                    Tally.Count.DUPLICATED,
                    1,
                    awayMs(plannedMs) + loop.ownMs(plannedMs, loop.readMs) > 0 ? 1 : 0);
        } else {
            count(stream, arrival == Arrival.DAMAGED ? Tally.Count.DAMAGED : Tally.Count.MISDELIVERED, 1, 0);
        }
    }

    /** In MQTT 5 a real device could not answer a request that has lost its response topic or its correlation data. */
    private void answer(Publisher answerer, MessageStream stream, int lane, int number, int round, double plannedMs) {
        int time = Stamps.time(plannedMs);
        Request request =
                five() ? Request.in(loop.incoming) : new Request(shared.stamps.high(lane, round, number, time), time);
        int both = request == null ? -1 : shared.stamps.laneAndRound(request.high(), request.time());
        if (request != null && both >= 0 && shared.lanes.streamIndexOf(both / Stamps.ROUNDS) == stream.index()) {
            int asker = shared.lanes.clientOf(stream, both / Stamps.ROUNDS);
            ByteBuf responseTopic = five() ? shared.responseTopic(stream, asker) : null;
            if (responseTopic == null || loop.incoming.hasResponseTopic(responseTopic)) {
                answerer.answer(stream, request, asker, both % Stamps.ROUNDS);
                return;
            }
        }
        count(stream, Tally.Count.DAMAGED, shared.tallies(stream, round) ? 1 : 0, 0);
    }

    private MessageStream askedBy(MessageStream answer) {
        return shared.plan.roster().streams().get(((MessageStream.Answering) answer.trigger()).request());
    }

    /** The request of this client's that an answer is for; nothing where it is another's. */
    private @Nullable Request answered(MessageStream stream, int lane, int number) {
        Request request = five() ? Request.in(loop.incoming) : shared.requests.get(Lanes.messageKey(lane, number));
        int both = request == null ? -1 : shared.stamps.laneAndRound(request.high(), request.time());
        MessageStream asked = askedBy(stream);
        if (both < 0 || shared.lanes.streamIndexOf(both / Stamps.ROUNDS) != asked.index()) {
            count(stream, Tally.Count.DAMAGED, five() ? 1 : 0, 0);
            return null;
        }
        if (shared.lanes.clientOf(asked, both / Stamps.ROUNDS) != client) {
            return null;
        }
        shared.requests.remove(Lanes.messageKey(lane, number));
        return request;
    }

    private void count(MessageStream stream, Tally.Count what, long more, long own) {
        loop.count(stream, place, what, more, own);
    }

    /** A slow consumer's latency is its own doing. */
    private void time(MessageStream stream, int receiver, double plannedMs, double arrivedMs, double latencyMs) {
        if (latencyMs > shared.deadlineMs) {
            boolean own = latencyMs - loop.ownMs(plannedMs, arrivedMs) <= shared.deadlineMs;
            count(stream, Tally.Count.DELIVERED, -1, 0);
            count(stream, Tally.Count.LATE, 1, own || slow ? 1 : 0);
        }
        if (!slow) {
            loop.time(stream.will() ? LoadLatency.WILL : LoadLatency.DELIVERY, stream, receiver, plannedMs, latencyMs);
        }
    }

    @Override
    public @Nullable Delivery arrived(Lookalikes.Sent sent) {
        return arrive(shared.lanes.streamOf(sent.lane), sent.lane, sent.number, sent.round, sent.plannedMs, false);
    }

    @Override
    public void repeated(Lookalikes.Sent last) {
        MessageStream stream = shared.lanes.streamOf(last.lane);
        if (shared.tallies(stream, last.round)) {
            noDelivery(stream, Arrival.DUPLICATE, last.plannedMs);
        }
    }

    @Override
    public void timed(Delivery delivery) {
        time(delivery.stream(), delivery.client(), delivery.plannedMs(), delivery.arrivedMs(), delivery.latencyMs());
        if (delivery.asked() != null) {
            loop.time(
                    LoadLatency.ROUND_TRIP,
                    delivery.asked(),
                    client,
                    delivery.askedMs(),
                    delivery.arrivedMs() - delivery.askedMs());
        }
    }

    @Override
    public void untimed(Delivery delivery, long count) {
        delivery.untimed(loop, count);
    }
}
