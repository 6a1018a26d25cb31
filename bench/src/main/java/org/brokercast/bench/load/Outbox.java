package org.brokercast.bench.load;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Queue;
import org.brokercast.bench.client.Limits;
import org.brokercast.bench.client.Packets;
import org.brokercast.bench.client.Protocol;
import org.brokercast.bench.client.Refusals;
import org.brokercast.bench.ledger.Acceptance;
import org.brokercast.bench.ledger.Ledger;
import org.brokercast.model.Defaults;
import org.brokercast.model.session.ConnectionHabits;
import org.brokercast.model.session.Group;

/** One client's publishes, from their writing until the ledger has their answer. It keeps to MQTT's window, and resends. */
final class Outbox {
    /** The answer to a PUBREL that the broker has seen before. */
    private static final int ID_NOT_FOUND = 0x92;

    private final LoadLoop loop;
    private final Ledger ledger;
    private final int client;
    private final Group group;
    private final PublishWriter writer;
    private final int firstStream;
    private final InFlight inFlight = new InFlight();
    private final InFlight.Publish atMostOnce = new InFlight.Publish();

    /** What waits to be sent again, the oldest first. It takes no place in the window until then. */
    private final Queue<InFlight.Publish> stale = new ArrayDeque<>(0);

    /** The topics on which the ledger knows of a retained message. */
    private final BitSet retaining = new BitSet(0);

    /** The topic and the number of each publish at QoS 0 that has not gone to the socket. */
    private int[] unwritten = {};

    private int unwrittenSize;
    private int unwrittenRound;
    private long sequence;
    private int window;
    private boolean ownWindow;
    private double quickestMs = Double.POSITIVE_INFINITY;

    Outbox(LoadLoop loop, int client, PublishWriter writer) {
        this.loop = loop;
        this.ledger = loop.shared.ledger;
        this.client = client;
        this.group = loop.shared.plan.roster().group(client);
        this.writer = writer;
        this.firstStream = loop.shared.streams.first(client);
    }

    /** Only a session that is present takes up what was in flight. */
    void connected(MqttConnAckMessage connack) {
        writer.connected(connack);
        int allowed = Limits.of(connack).receiveMaximum();
        window = Math.min(
                allowed, Objects.requireNonNullElse(group.setup().connection().inFlight(), usualWindow()));
        ownWindow = window < allowed;
        if (!connack.variableHeader().isSessionPresent()) {
            giveUp();
        }
    }

    /** A schedule needs no window of ours. But a broker may have a limit at QoS 2 that MQTT 3.1.1 gives it no way to name. */
    private int usualWindow() {
        return LoadPlan.unpaced(group) || (group.qos() == 2 && loop.shared.site.protocol() != Protocol.V5)
                ? Defaults.IN_FLIGHT
                : ConnectionHabits.MOST_IN_FLIGHT;
    }

    /** Whether our own window would be full at this pace, even if the broker always answered as quickly as it once did. */
    boolean windowTooSmallFor(double gapMs) {
        return ownWindow && Double.isFinite(quickestMs) && window * gapMs < 1.25 * quickestMs;
    }

    /** The quickest answer so far. */
    double quickestMs() {
        return quickestMs;
    }

    void disconnected() {
        answerUnwritten(Acceptance.UNKNOWN);
        stale.clear();
        inFlight.inOrder().forEach(publish -> {
            publish.stale = true;
            publish.repeated = true;
            stale.add(publish);
        });
    }

    /** No answer is awaited any more. */
    void giveUp() {
        answerUnwritten(Acceptance.UNKNOWN);
        stale.clear();
        inFlight.inOrder().forEach(publish -> settle(publish, Acceptance.UNKNOWN, loop.shared.nowMs()));
    }

    boolean hasRoom() {
        return stale.isEmpty() && inFlight.size() < window;
    }

    /** Whether it waits for an answer on its present connection. */
    boolean waiting() {
        return inFlight.size() > stale.size() || unwrittenSize > 0;
    }

    boolean empty() {
        return inFlight.size() == 0;
    }

    /** Repeats what the last connection left unanswered, as far as the window allows (MQTT-4.4.0-1). */
    void resend(PublishHandler handler) {
        while (!stale.isEmpty() && inFlight.size() - stale.size() < window) {
            InFlight.Publish publish = stale.remove();
            if (publish.received) {
                handler.reply(PublishHandler.PUBREL, publish.id);
            } else {
                writer.write(handler.out(), publish, loop.scratch);
            }
            publish.stale = false;
        }
    }

    void publish(PublishHandler handler, Stretch stretch, double plannedMs, double nowMs) {
        int topic = group.topics() == 1 ? 0 : loop.random.nextInt(group.topics());
        int fanOut = fanOut(topic);
        InFlight.Publish publish = group.qos() == 0 ? atMostOnce : inFlight.add();
        publish.topic = topic;
        publish.number =
                fanOut == 0 ? (int) sequence : ledger.sent(firstStream + topic, nowMs, group.qos(), stretch.counts());
        publish.round = stretch.round();
        publish.sequence = sequence++;
        publish.plannedMs = plannedMs;
        publish.sentMs = nowMs;
        writer.write(handler.out(), publish, loop.scratch);
        if (group.qos() == 0) {
            awaitWriting(publish);
        }
        loop.tally.add(Tally.Count.SENT, 1);
        loop.tally.add(Tally.Count.SENT_ABOVE_QOS_0, group.qos() == 0 ? 0 : 1);
        loop.tally.add(Tally.Count.OFFERED, fanOut);
        loop.tally.add(Tally.Count.OFFERED_TIMED, loop.shared.streams.timedFanOut(client, topic));
        loop.lastSentMs = nowMs;
    }

    private int fanOut(int topic) {
        return loop.shared.streams.fanOut(client, topic);
    }

    private void awaitWriting(InFlight.Publish publish) {
        if (publish.round != unwrittenRound) {
            // Those of the last round stand before this one in the same connection, and are no longer tallied.
            answerUnwritten(Acceptance.ACCEPTED);
            unwrittenRound = publish.round;
        }
        if (unwrittenSize == unwritten.length) {
            unwritten = Arrays.copyOf(unwritten, Math.max(2, 2 * unwrittenSize));
        }
        unwritten[unwrittenSize++] = publish.topic;
        unwritten[unwrittenSize++] = publish.number;
    }

    void written() {
        answerUnwritten(Acceptance.ACCEPTED);
    }

    private void answerUnwritten(Acceptance answer) {
        double nowMs = unwrittenSize == 0 ? 0 : loop.shared.nowMs();
        for (int i = 0; i < unwrittenSize; i += 2) {
            enter(unwritten[i], unwritten[i + 1], unwrittenRound, answer, nowMs);
        }
        unwrittenSize = 0;
    }

    /** Takes a PUBACK, PUBREC or PUBCOMP, and says whether a publish was waiting for just that. */
    boolean reply(PublishHandler handler, int type, int id, int reason) {
        InFlight.Publish publish = inFlight.get(id);
        if (publish != null
                && publish.repeated
                && type == PublishHandler.PUBREC
                && (publish.stale || publish.received)) {
            // Mosquitto repeats its PUBREC for a resumed session, without waiting for the PUBLISH.
            publish.received |= reason < Packets.FIRST_ERROR;
            return true;
        }
        if (publish == null || publish.stale || type != awaitedType(publish)) {
            return false;
        }
        if (reason >= Packets.FIRST_ERROR && !(type == PublishHandler.PUBCOMP && reason == ID_NOT_FOUND)) {
            loop.refusal("a publish was refused: " + Refusals.reason(reason), reason);
            if (reason == Packets.NOT_AUTHORIZED) {
                loop.shared.refused(Refusals.topic(
                        loop.shared.device(client), "publish to", writer.topicName(publish.topic), reason));
            }
            settle(publish, Acceptance.REFUSED, loop.readMs);
        } else if (type == PublishHandler.PUBREC) {
            publish.received = true;
            handler.reply(PublishHandler.PUBREL, id);
        } else {
            accepted(publish);
        }
        return true;
    }

    private int awaitedType(InFlight.Publish publish) {
        if (group.qos() == 1) {
            return PublishHandler.PUBACK;
        }
        return publish.received ? PublishHandler.PUBCOMP : PublishHandler.PUBREC;
    }

    private void accepted(InFlight.Publish publish) {
        quickestMs = Math.min(quickestMs, loop.readMs - publish.sentMs);
        if (publish.round == loop.shared.round) {
            loop.tally.add(Tally.Count.ACKNOWLEDGED, 1);
            loop.time(LoadLatency.ACKNOWLEDGEMENT, client, publish.plannedMs, loop.readMs - publish.plannedMs);
        }
        if (group.setup().message().retained() && !retaining.get(publish.topic) && fanOut(publish.topic) > 0) {
            retaining.set(publish.topic);
            ledger.retained(firstStream + publish.topic, writer.topicName(publish.topic), loop.readMs);
        }
        settle(publish, Acceptance.ACCEPTED, loop.readMs);
    }

    private void settle(InFlight.Publish publish, Acceptance answer, double nowMs) {
        inFlight.remove(publish);
        enter(publish.topic, publish.number, publish.round, answer, nowMs);
    }

    private void enter(int topic, int number, int round, Acceptance answer, double nowMs) {
        int fanOut = fanOut(topic);
        if (fanOut > 0) {
            ledger.answered(firstStream + topic, number, answer, nowMs);
        }
        if (answer != Acceptance.ACCEPTED && round == loop.shared.round) {
            loop.count(answer == Acceptance.REFUSED ? Tally.Count.REFUSED : Tally.Count.UNKNOWN);
            loop.tally.add(Tally.Count.OFFERED_UNACCEPTED, fanOut);
        }
    }

    /** A publish past its deadline is an error. It keeps its place in the window until it is answered (MQTT-3.3.4-7). */
    void noteOverdue(double nowMs) {
        for (int left = inFlight.markOverdue(nowMs - loop.shared.deadlineMs); left > 0; left--) {
            loop.error("a publish was not acknowledged within the deadline");
        }
    }
}
