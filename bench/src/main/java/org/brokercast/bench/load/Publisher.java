package org.brokercast.bench.load;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import java.util.Objects;
import java.util.stream.IntStream;
import org.brokercast.bench.client.Limits;
import org.brokercast.model.Defaults;
import org.brokercast.model.session.Group;
import org.jspecify.annotations.Nullable;

/**
 * One client's open schedule of publishes. A message that cannot be sent when it is due waits, and its latency counts
 * from when it was due.
 */
final class Publisher {
    /** A timer always wakes late, and that is no latency of the broker's. So a message may go this early, and then counts from when it went. */
    static final double EARLY_MS = 0.4;

    private static final int MOST_BYTES_PER_TURN = 1 << 15;
    private static final double LEAST_GAP_MS = 0.01;

    private final LoadLoop loop;
    private final int client;
    private final int place;
    private final Group group;
    private final PublishWriter writer;
    private final int firstStream;
    private final InFlight inFlight = new InFlight();
    private @Nullable PublishHandler connection;
    private @Nullable Stretch stretch;
    private int window;
    private double work;
    private double dueMs = Double.POSITIVE_INFINITY;
    private boolean onAgenda;

    /** {@code place} is its number among the publishers of its loop. */
    Publisher(LoadLoop loop, int client, int place, PublishWriter writer) {
        this.loop = loop;
        this.client = client;
        this.place = place;
        this.group = loop.shared.streams.roster.group(client);
        this.writer = writer;
        this.firstStream = loop.shared.streams.first(client);
    }

    /** Begins a stretch at a random place within its period, or stops. The loop's agenda is empty. */
    void begin(@Nullable Stretch next) {
        stretch = next;
        onAgenda = false;
        work = loop.random.nextDouble() * group.gapMs();
        dueMs = next == null ? Double.POSITIVE_INFINITY : LoadPlan.unpaced(group) ? next.startMs() : next.dueMs(work);
        plan();
    }

    void connected(PublishHandler handler, MqttConnAckMessage connack) {
        connection = handler;
        writer.connected(connack);
        window = Math.min(
                Objects.requireNonNullElse(group.setup().connection().inFlight(), Defaults.IN_FLIGHT),
                Limits.of(connack).receiveMaximum());
        plan();
    }

    /** Sends no more. What is in flight can still be acknowledged. */
    void hold() {
        connection = null;
    }

    void disconnected() {
        hold();
        inFlight.expire(Double.POSITIVE_INFINITY);
    }

    /** Gives up what was due before a time. It counts as unsent unless the load itself had taken the client away. */
    void skipTo(double ms, boolean planned) {
        if (stretch == null || LoadPlan.unpaced(group) || dueMs >= ms) {
            return;
        }
        long skipped = (long) Math.max(1, Math.ceil((stretch.workAt(ms) - work) / group.gapMs()));
        work += skipped * group.gapMs();
        dueMs = stretch.dueMs(work);
        if (!planned) {
            double fanOut = IntStream.range(0, group.topics())
                    .map(topic -> loop.shared.streams.fanOut(client, topic))
                    .average()
                    .orElseThrow();
            loop.tally.add(Tally.Count.UNSENT, skipped);
            loop.tally.add(Tally.Count.UNSENT_DUE, Math.round(skipped * fanOut));
        }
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
        if (handler == null || current == null || onAgenda) {
            return;
        }
        double nowMs = loop.shared.nowMs();
        boolean unpaced = LoadPlan.unpaced(group);
        if (unpaced) {
            dueMs = nowMs < current.endMs() ? Math.max(dueMs, nowMs) : Double.POSITIVE_INFINITY;
        }
        while (dueMs <= nowMs + EARLY_MS && hasRoom(handler) && handler.unflushedBytes() < MOST_BYTES_PER_TURN) {
            publish(handler, current, Math.min(dueMs, nowMs), nowMs);
            if (!unpaced) {
                work += group.rate() == null ? group.think().pickMs(loop.random.nextDouble()) : group.gapMs();
                dueMs = current.dueMs(work);
            }
        }
        plan();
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
        return inFlight.size() < window && handler.writable();
    }

    /** One without room is not on the agenda: an acknowledgement, or the socket, calls it back. */
    private void plan() {
        if (!onAgenda && dueMs < Double.POSITIVE_INFINITY && connection != null && hasRoom(connection)) {
            onAgenda = true;
            loop.wakeAt(place, dueMs);
        }
    }

    private void publish(PublishHandler handler, Stretch current, double plannedMs, double nowMs) {
        int topic = group.topics() == 1 ? 0 : loop.random.nextInt(group.topics());
        int id = group.qos() == 0 ? 0 : inFlight.add(plannedMs, nowMs);
        writer.write(
                handler.out(),
                topic,
                id,
                current.ledger().send(firstStream + topic),
                SharedState.stampTime(plannedMs),
                loop.scratch,
                loop.random);
        loop.tally.add(Tally.Count.SENT, 1);
        loop.tally.add(Tally.Count.SENT_ABOVE_QOS_0, id == 0 ? 0 : 1);
        loop.tally.add(Tally.Count.DUE, loop.shared.streams.fanOut(client, topic));
        loop.lastSentMs = nowMs;
    }

    boolean awaits(int id) {
        return inFlight.has(id);
    }

    /** The exchange of a publish that it {@link #awaits} has ended. */
    void settle(int id, boolean accepted) {
        double plannedMs = inFlight.remove(id);
        if (accepted && plannedMs >= loop.shared.ledger.openedMs) {
            loop.tally.add(Tally.Count.ACKNOWLEDGED, 1);
            loop.time(LoadLatency.ACKNOWLEDGEMENT, client, plannedMs, loop.readMs - plannedMs);
        }
    }

    /** Frees the window of publishes whose acknowledgement is past the deadline. */
    void expire(double nowMs) {
        int expired = inFlight.expire(nowMs - loop.shared.deadlineMs);
        for (int i = 0; i < expired; i++) {
            loop.tally.error("a publish was not acknowledged within the deadline");
        }
        if (expired > 0) {
            plan();
        }
    }

    boolean waiting() {
        return inFlight.size() > 0;
    }

    /** Whether it has a connection, and messages of its stretch left to send. */
    boolean behind() {
        return connection != null && !LoadPlan.unpaced(group) && dueMs < Double.POSITIVE_INFINITY;
    }
}
