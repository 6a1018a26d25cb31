package org.brokercast.engine.drive;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import org.brokercast.engine.fleet.Refusals;
import org.brokercast.engine.ledger.Acceptance;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.publish.PublishHandler;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.engine.tally.Streams;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.lifecycle.Pacer;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.workload.Group;
import org.jspecify.annotations.Nullable;

/**
 * One client's publishes. At a rate they keep to an open schedule, and with a think time each follows the answer to the last. A message that cannot be sent when it is due waits, and its latency counts
 * from when it was due.
 */
final class Publisher implements Outbox.Listener {
    /** A timer always wakes late, and that is no latency of the broker's. So a message may go this early, and then counts from when it went. */
    static final double EARLY_MS = 0.4;

    private static final int MOST_BYTES_PER_TURN = 1 << 15;
    private static final double LEAST_GAP_MS = 0.01;

    /** A broker that never answers quicker than this is so far away that a window sets the pace of its publishers. */
    private static final double FAR_MS = 5;

    final Outbox outbox;

    private final LoadLoop loop;
    private final int client;
    private final int place;
    private final Group group;
    private final PublishWriter writer;
    private final Pacer pacer;
    private @Nullable PublishHandler connection;
    private @Nullable Stretch stretch;
    /** When the publish was sent after whose answer it pauses; infinite where it waits for none. */
    private double askedMs = Double.POSITIVE_INFINITY;

    private double dueMs = Double.POSITIVE_INFINITY;
    private boolean onAgenda;
    private long lastSequence;

    /** {@code place} is its number among the publishers of its loop. */
    Publisher(LoadLoop loop, int client, int place, PublishWriter writer, Pacer pacer) {
        this.writer = writer;
        this.pacer = pacer;
        this.loop = loop;
        this.client = client;
        this.place = place;
        this.group = loop.shared.streams.roster.group(client);
        this.outbox = new Outbox(loop, client, writer, this);
    }

    /** Begins a stretch at a random place within its period, or stops. The loop's agenda is empty. */
    void begin(@Nullable Stretch next) {
        stretch = next;
        onAgenda = false;
        askedMs = Double.POSITIVE_INFINITY;
        dueMs = Double.POSITIVE_INFINITY;
        if (next != null) {
            pacer.follow(next);
            dueMs = pacer.next(next.startMs(), group.gapMs());
        }
        plan();
    }

    void connected(PublishHandler handler, MqttConnAckMessage connack) {
        connection = handler;
        outbox.connected(connack);
        outbox.resend(handler);
        plan();
    }

    /** Sends no more. What is in flight can still be acknowledged. */
    void hold() {
        connection = null;
    }

    void disconnected() {
        hold();
        outbox.disconnected();
        thinkFrom(loop.shared.nowMs());
    }

    @Override
    public void settled(long sequence, int topic, Acceptance answer, int reason) {
        if (reason == Packets.NOT_AUTHORIZED) {
            loop.shared.refused(
                    Refusals.topic(loop.shared.device(client), "publish to", writer.topicName(topic), reason));
        }
        if (askedMs < Double.POSITIVE_INFINITY && sequence == lastSequence) {
            thinkFrom(loop.shared.nowMs());
        }
    }

    /** Ends the wait for an answer. The client has sent nothing meanwhile, so only that wait shows a stall of the broker. */
    private void thinkFrom(double nowMs) {
        if (askedMs < Double.POSITIVE_INFINITY && stretch != null) {
            loop.stalled(askedMs, Math.min(nowMs, stretch.endMs()));
            askedMs = Double.POSITIVE_INFINITY;
            dueMs = pacer.next(nowMs, Math.max(LEAST_GAP_MS, group.think().pickMs(loop.random.nextDouble())));
            plan();
        }
    }

    /** It stops waiting for an answer that is past its deadline. */
    void noteOverdue(double nowMs) {
        outbox.noteOverdue(nowMs);
        if (nowMs - askedMs > loop.shared.deadlineMs) {
            thinkFrom(nowMs);
        }
    }

    /** Gives up what was due before a time. It counts as unsent unless the load itself had taken the client away. */
    void skipTo(double ms, boolean planned) {
        if (stretch == null || dueMs >= ms) {
            return;
        }
        if (group.unpaced()) {
            endWait(stretch, ms, planned);
            return;
        }
        long skipped = pacer.skipTo(ms);
        if (!planned) {
            loop.unsent(client, skipped, dueMs, Math.min(ms, stretch.endMs()));
        }
        dueMs = pacer.dueMs();
    }

    /** A publisher without a schedule sends nothing while the broker stalls, so only the time that it waits shows a stall. */
    private void endWait(Stretch current, double nowMs, boolean planned) {
        if (!planned) {
            loop.stalled(dueMs, Math.min(nowMs, current.endMs()));
        }
        dueMs = nowMs < current.endMs() ? Math.max(dueMs, nowMs) : Double.POSITIVE_INFINITY;
    }

    /** Whether our own window, and not the broker, limits its pace in a stretch. */
    boolean limitedByWindow(Stretch current) {
        return group.unpaced()
                ? outbox.windowTooSmallFor(0) && loop.quickestMs >= FAR_MS
                : outbox.windowTooSmallIn(current);
    }

    /** Its time on the agenda has come. */
    void wake() {
        onAgenda = false;
        PublishHandler handler = connection;
        if (handler != null) {
            // Getting a buffer is our own work, so it comes before the clock is read.
            handler.out();
        }
        send();
        if (handler != null) {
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
        if (handler == null || current == null || onAgenda || !hasRoom(handler)) {
            return;
        }
        double nowMs = loop.shared.nowMs();
        boolean unpaced = group.unpaced();
        if (unpaced) {
            endWait(current, nowMs, false);
        }
        while (dueMs <= nowMs + EARLY_MS && hasRoom(handler) && handler.unflushedBytes() < MOST_BYTES_PER_TURN) {
            publish(handler, current, Math.min(dueMs, nowMs), nowMs);
            if (group.rate() != null) {
                dueMs = pacer.next(nowMs, group.gapMs());
            } else if (!unpaced) {
                askedMs = nowMs;
                dueMs = Double.POSITIVE_INFINITY;
            }
        }
        plan();
    }

    private void publish(PublishHandler handler, Stretch current, double plannedMs, double nowMs) {
        Streams streams = loop.shared.streams;
        int topic = group.topics() == 1 ? 0 : loop.random.nextInt(group.topics());
        InFlight.Publish publish = outbox.enter(topic, current.round(), current.counts(), plannedMs, nowMs);
        publish.bytes = Stamps.bytes(group.payload(), streams.first(client) + topic, publish.number);
        lastSequence = publish.sequence;
        outbox.write(handler, publish);
        loop.tally.add(Tally.Count.OFFERED, streams.fanOut(client, topic));
        loop.tally.add(Tally.Count.OFFERED_TIMED, streams.timedFanOut(client, topic));
    }

    /** The time from one of its messages to the next, at the profile's own pace. */
    double gapMs() {
        return Math.max(LEAST_GAP_MS, group.gapMs());
    }

    /** Sends one message outside any schedule, if it has room for it. */
    boolean sendOne(Stretch current, double nowMs) {
        PublishHandler handler = connection;
        if (handler == null || !hasRoom(handler)) {
            return false;
        }
        publish(handler, current, nowMs, nowMs);
        handler.flush();
        return true;
    }

    private boolean hasRoom(PublishHandler handler) {
        return outbox.hasRoom() && handler.writable();
    }

    /** One without room is not on the agenda: an acknowledgement, or the socket, calls it back. */
    private void plan() {
        if (!onAgenda && dueMs < Double.POSITIVE_INFINITY && connection != null && hasRoom(connection)) {
            onAgenda = true;
            loop.wakeAt(place, dueMs);
        }
    }

    /** Whether it waits for an answer, or for its socket. Nothing tells when that has taken the last bytes, so it looks. */
    boolean waiting() {
        if (connection != null && group.qos() == 0 && outbox.waiting()) {
            connection.flush();
        }
        return outbox.waiting();
    }

    /** Whether it has a connection, and messages of its stretch left to send. */
    boolean behind() {
        return connection != null && !group.unpaced() && dueMs < Double.POSITIVE_INFINITY;
    }
}
