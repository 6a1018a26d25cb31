package org.brokercast.engine.drive;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.brokercast.engine.fleet.Refusals;
import org.brokercast.engine.ledger.Acceptance;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.publish.PublishHandler;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.engine.tally.Lanes;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.lifecycle.Pacer;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.jspecify.annotations.Nullable;

/**
 * One client's publishes, of all its streams, in the order in which they are due. A message that cannot be sent then waits,
 * and its latency counts from when it was due.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The loop reports what its tasks throw.
final class Publisher implements Outbox.Listener {
    /** A timer always wakes late, and that is no latency of the broker's. So a message may go this early, and then counts from when it went. */
    static final double EARLY_MS = 0.4;

    private static final int MOST_BYTES_PER_TURN = 1 << 15;

    /** A broker that never answers quicker than this is so far away that a window sets the pace of its publishers. */
    private static final double FAR_MS = 5;

    final Outbox outbox;
    final Cadence[] cadences;

    private final LoadLoop loop;
    private final int client;
    private final int place;
    private final Group group;
    private final List<PublishWriter> writers;
    private final Errands errands;
    private @Nullable PublishHandler connection;
    private @Nullable Stretch stretch;
    private boolean onAgenda;
    private boolean resuming;
    private boolean everConnected;
    private int answersAhead;
    private long lastSequence;

    /** {@code place} is its number among the publishers of its loop. */
    Publisher(LoadLoop loop, int client, int place, List<PublishWriter> writers, Pacer pacer) {
        this.writers = writers;
        this.loop = loop;
        this.client = client;
        this.place = place;
        this.group = loop.shared.lanes.roster.group(client);
        this.errands = new Errands(loop, client);
        this.outbox = new Outbox(loop, client, writers, this);
        this.cadences = IntStream.range(0, writers.size())
                .filter(slot -> sends(slot) && Cadence.suits(streamAt(slot)))
                .mapToObj(slot -> new Cadence(loop, client, slot, streamAt(slot), pacer))
                .toArray(Cadence[]::new);
    }

    private MessageStream streamAt(int slot) {
        return writers.get(slot).stream;
    }

    private boolean sends(int slot) {
        return streamAt(slot).each()
                || streamAt(slot).takes(loop.shared.plan.roster().rank(client));
    }

    /** Begins a stretch, or stops. The loop's agenda is empty. */
    void begin(@Nullable Stretch next) {
        stretch = next;
        onAgenda = false;
        for (Cadence cadence : cadences) {
            cadence.begin(next);
        }
        plan();
    }

    /** What it sends on each connect goes first, and then what it has kept. */
    void connected(PublishHandler handler, MqttConnAckMessage connack, int earlierConnects) {
        double nowMs = loop.shared.nowMs();
        connection = handler;
        everConnected = true;
        outbox.connected(connack, earlierConnects);
        outbox.resend(handler);
        errands.resume(nowMs);
        int round = loop.shared.round;
        for (int slot = writers.size() - 1; slot >= 0 && round != SharedState.CLOSED; slot--) {
            if (streamAt(slot).trigger() == MessageStream.Moment.CONNECT && sends(slot)) {
                errands.addFirst(errand(slot, round, true, nowMs));
            }
        }
        plan();
    }

    private Errand errand(int slot, int round, boolean counts, double plannedMs) {
        MessageStream stream = streamAt(slot);
        Errand errand = new Errand(slot, stream, round, counts, plannedMs, null);
        errand.topic = stream.each() ? 0 : draw(stream);
        return errand;
    }

    private int draw(MessageStream stream) {
        return stream.topics() == 1 ? 0 : loop.random.nextInt(stream.topics());
    }

    /** Answers a request of a round that has just come from a client, if one of its streams does so. */
    void answer(MessageStream asked, Request request, int asker, int round) {
        for (int slot = 0; slot < writers.size(); slot++) {
            MessageStream stream = streamAt(slot);
            if (stream.trigger() instanceof MessageStream.Answering how && stream.answers(asked)) {
                double dueMs = loop.readMs + how.after().pickMs(loop.random.nextDouble());
                Errand errand = new Errand(
                        slot, stream, round, stream.countsEarly() || round == loop.countedRound, dueMs, request);
                errand.topic = loop.shared.answerTopic(stream, asker);
                if (dueMs == loop.readMs) {
                    errands.add(errand, connection == null);
                } else {
                    answersAhead++;
                    loop.after(dueMs - EARLY_MS / 2 - loop.shared.nowMs(), () -> {
                        answersAhead--;
                        errands.add(errand, connection == null);
                        sendAndFlush();
                    });
                }
            }
        }
    }

    /** Sends no more. What is in flight can still be acknowledged. */
    void hold() {
        connection = null;
        errands.excuse();
    }

    void disconnected() {
        connection = null;
        errands.disconnected();
        outbox.disconnected();
        think();
    }

    @Override
    public void settled(long sequence, int lane, Acceptance answer, int reason) {
        if (reason == Packets.NOT_AUTHORIZED) {
            String topic =
                    loop.shared.topicOf(loop.shared.lanes.streamOf(lane), lane).toString(StandardCharsets.UTF_8);
            loop.shared.refused(Refusals.topic(loop.shared.device(client), "publish to", topic, reason));
        }
        if (sequence == lastSequence) {
            think();
        }
    }

    /** Only a group without streams thinks, and that has one cadence. */
    private void think() {
        if (stretch != null && cadences.length == 1 && cadences[0].askedBefore(Cadence.NEVER)) {
            cadences[0].thinkFrom(loop.shared.nowMs(), stretch);
            plan();
        }
    }

    /** It stops waiting for an answer that is past its deadline. */
    void noteOverdue(double nowMs) {
        outbox.noteOverdue(nowMs);
        if (cadences.length == 1 && cadences[0].askedBefore(nowMs - loop.shared.deadlineMs)) {
            think();
        }
    }

    /**
     * Gives up what was due before a time, but for the newest messages that its offline buffer holds. The rest counts as
     * unsent unless the load itself had taken the client away.
     */
    void skipTo(double ms, boolean planned) {
        Stretch current = stretch;
        int room = everConnected ? group.setup().connection().buffered() : 0;
        for (Cadence next = earliest(); current != null && next != null && next.dueMs < ms; next = earliest()) {
            if (room == 0) {
                next.skipTo(ms, planned, current);
                continue;
            }
            errands.add(errand(next.slot, current.round(), current.counts(), next.dueMs), planned);
            errands.keepNewest(room, ms);
            next.advance(ms);
        }
    }

    /** Ends the wait for the answers of a stretch, and gives up what it has not sent. */
    void giveUp(Stretch ended) {
        outbox.giveUp();
        errands.keepNewest(0, loop.shared.nowMs());
        boolean limited = group.unpaced()
                ? outbox.windowTooSmallFor(0) && loop.quickestMs >= FAR_MS
                : outbox.windowTooSmallIn(ended);
        loop.tally.add(Tally.Count.SMALL_WINDOWS, limited ? 1 : 0);
    }

    /** Its time on the agenda has come. */
    void wake() {
        onAgenda = false;
        sendAndFlush();
    }

    private void sendAndFlush() {
        PublishHandler handler = connection;
        if (handler != null) {
            // Getting a buffer is our own work, so it comes before the clock is read.
            handler.out();
            send();
            handler.flush();
        }
    }

    /** Writes what is due, as far as the window and the socket allow. The caller flushes. */
    void send() {
        PublishHandler handler = connection;
        Stretch current = stretch;
        if (handler != null) {
            outbox.resend(handler);
        }
        if (handler == null || (!errands.any() && (current == null || onAgenda)) || !hasRoom(handler)) {
            return;
        }
        double nowMs = loop.shared.nowMs();
        if (current != null && cadences.length == 1 && cadences[0].unpaced()) {
            cadences[0].endWait(nowMs, false, current);
        }
        while (hasRoom(handler) && handler.unflushedBytes() < MOST_BYTES_PER_TURN) {
            Cadence next = earliest();
            Errand errand = errands.first();
            boolean due = current != null && next != null && next.dueMs <= nowMs + EARLY_MS;
            if (errand != null
                    && (!due
                            || errand.stream.countsEarly()
                            || errand.plannedMs <= Objects.requireNonNull(next).dueMs)) {
                run(handler, errand, nowMs);
            } else if (due) {
                fire(handler, Objects.requireNonNull(next), Objects.requireNonNull(current), nowMs);
            } else {
                break;
            }
        }
        plan();
    }

    private @Nullable Cadence earliest() {
        Cadence first = null;
        for (Cadence cadence : cadences) {
            first = first == null || cadence.dueMs < first.dueMs ? cadence : first;
        }
        return first;
    }

    private void fire(PublishHandler handler, Cadence cadence, Stretch current, double nowMs) {
        double plannedMs = Math.min(cadence.dueMs, nowMs);
        if (cadence.stream.each()) {
            errands.addFirst(errand(cadence.slot, current.round(), current.counts(), plannedMs));
        } else {
            write(
                    handler,
                    outbox.enter(
                            cadence.slot, draw(cadence.stream), current.round(), current.counts(), plannedMs, nowMs));
        }
        cadence.advance(nowMs);
    }

    private void run(PublishHandler handler, Errand errand, double nowMs) {
        InFlight.Publish publish = outbox.enter(
                errand.slot, errand.topic, errand.round, errand.counts, Math.min(errand.plannedMs, nowMs), nowMs);
        publish.request = errand.request;
        if (errand.request != null && loop.shared.site.protocol() != Protocol.V5) {
            loop.shared.requests.put(
                    Lanes.messageKey(writers.get(errand.slot).lane(errand.topic), publish.number), errand.request);
        }
        errands.advance();
        write(handler, publish);
    }

    private void write(PublishHandler handler, InFlight.Publish publish) {
        PublishWriter writer = writers.get(publish.stream);
        MessageStream stream = writer.stream;
        publish.bytes = Stamps.bytes(stream.payload(), writer.lane(publish.topic), publish.number);
        lastSequence = publish.sequence;
        outbox.write(handler, publish);
        if (loop.shared.tallies(stream, publish.round)) {
            Lanes lanes = loop.shared.lanes;
            int address = writer.address(publish.topic);
            loop.count(stream, Tally.Count.OFFERED, lanes.fanOut(address));
            loop.count(stream, Tally.Count.OFFERED_TIMED, lanes.timedFanOut(address));
            if (lanes.asks(stream)) {
                loop.count(stream, Tally.Count.ASKED, lanes.answerers(stream, address));
            }
        }
    }

    /** Sends one message of a cadence outside any schedule, if it has room for it. */
    boolean sendOne(Cadence cadence, Stretch current, double nowMs) {
        PublishHandler handler = connection;
        if (handler == null || !hasRoom(handler)) {
            return false;
        }
        write(
                handler,
                outbox.enter(cadence.slot, draw(cadence.stream), current.round(), current.counts(), nowMs, nowMs));
        handler.flush();
        return true;
    }

    private boolean hasRoom(PublishHandler handler) {
        return outbox.hasRoom() && handler.writable();
    }

    /** One without room is not on the agenda: an acknowledgement, or the socket, calls it back. */
    private void plan() {
        if (connection == null || !hasRoom(connection)) {
            return;
        }
        if (errands.any() && !resuming) {
            resuming = true;
            loop.after(0, () -> {
                resuming = false;
                sendAndFlush();
            });
        }
        Cadence next = earliest();
        if (!onAgenda && next != null && next.dueMs < Cadence.NEVER) {
            onAgenda = true;
            loop.wakeAt(place, next.dueMs);
        }
    }

    /** Whether it waits for an answer, for its socket, or to answer. Nothing tells when the socket has taken the last bytes, so it looks. */
    boolean waiting() {
        if (connection != null && outbox.waiting()) {
            connection.flush();
        }
        return outbox.waiting() || answersAhead > 0 || (connection != null && errands.any());
    }

    /** Whether it has a connection, and messages of its stretch left to send. */
    boolean behind() {
        Cadence next = earliest();
        return connection != null && !group.unpaced() && next != null && next.dueMs < Cadence.NEVER;
    }
}
