package org.brokercast.engine.drive;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Queue;
import java.util.function.IntConsumer;
import org.brokercast.engine.fleet.Refusals;
import org.brokercast.engine.ledger.Acceptance;
import org.brokercast.engine.ledger.Ledger;
import org.brokercast.engine.mqtt.Limits;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.publish.PublishHandler;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.Defaults;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.Group;

/** One client's publishes, from their writing until the ledger has their answer. It keeps to MQTT's window, and resends. */
public final class Outbox {
    /** The answer to a PUBREL that the broker has seen before. */
    private static final int ID_NOT_FOUND = 0x92;

    private static final int UNWRITTEN_INTS = 4;

    /** After so many deadlines the ledger stops waiting for an answer, so that it can forget the later messages. */
    private static final int MOST_DEADLINES = 4;

    private final LoadLoop loop;
    private final Ledger ledger;
    private final int client;
    private final Group group;
    private final PublishWriter writer;
    private final Listener listener;
    private final int firstStream;
    private final InFlight inFlight = new InFlight();
    private final InFlight.Publish atMostOnce = new InFlight.Publish();

    /** What waits to be sent again, the oldest first. It takes no place in the window until then. */
    private final Queue<InFlight.Publish> stale = new ArrayDeque<>(0);

    /** The topics on which the ledger knows of a retained message. */
    private final BitSet retaining = new BitSet(0);

    /** The topic, the number, the round and the size of each publish at QoS 0 that has not gone to the socket. */
    private int[] unwritten = {};

    private int unwrittenSize;

    private long sequence;
    private int window;
    private boolean ownWindow;

    /** Hears what has become of the publishes, each by its rank among the client's. */
    public interface Listener {
        /** At QoS 0 this comes from within a flush, so nothing may be published in it. */
        void settled(long sequence, int topic, Acceptance answer, int reason);
    }

    public Outbox(LoadLoop loop, int client, PublishWriter writer, Listener listener) {
        this.listener = listener;
        this.loop = loop;
        this.ledger = loop.shared.ledger;
        this.client = client;
        this.group = loop.shared.plan.roster().group(client);
        this.writer = writer;
        this.firstStream = loop.shared.streams.first(client);
    }

    /** Only a session that is present takes up what was in flight. */
    public void connected(MqttConnAckMessage connack) {
        writer.connected(connack);
        int allowed = Limits.of(connack).receiveMaximum();
        // A broker may have a limit at QoS 2 that MQTT 3.1.1 gives it no way to name.
        boolean wary = group.qos() == 2
                && loop.shared.site.protocol() != Protocol.V5
                && group.setup().connection().inFlight() == null;
        window = Math.min(allowed, wary ? Defaults.IN_FLIGHT : group.window());
        ownWindow = window < allowed;
        if (!connack.variableHeader().isSessionPresent()) {
            giveUp();
        }
    }

    /** Whether our own window cannot keep a client's rate at the peak of a stretch. */
    public boolean windowTooSmallIn(Stretch stretch) {
        return group.rate() != null
                && windowTooSmallFor(group.gapMs() / stretch.pace().peak());
    }

    /** Whether our own window would be full at this pace, even if the broker always answered as quickly as it once did. */
    boolean windowTooSmallFor(double gapMs) {
        return ownWindow && Double.isFinite(loop.quickestMs) && window * gapMs < 1.25 * loop.quickestMs;
    }

    public void disconnected() {
        answerUnwritten(unwrittenSize, Acceptance.UNKNOWN);
        stale.clear();
        inFlight.inOrder().forEach(publish -> {
            publish.stale = true;
            publish.repeated = true;
            stale.add(publish);
        });
    }

    /** No answer is awaited any more. */
    public void giveUp() {
        answerUnwritten(unwrittenSize, Acceptance.UNKNOWN);
        stale.clear();
        inFlight.inOrder().forEach(publish -> settle(publish, Acceptance.UNKNOWN, 0, loop.shared.nowMs()));
    }

    public boolean hasRoom() {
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
    public void resend(PublishHandler handler) {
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

    /** Enters a publish that is about to go. The caller gives it its size. */
    public InFlight.Publish enter(int topic, int round, boolean counts, double plannedMs, double nowMs) {
        InFlight.Publish publish = group.qos() == 0 ? atMostOnce : inFlight.add();
        publish.topic = topic;
        publish.number =
                accounted(topic) ? ledger.sent(firstStream + topic, nowMs, group.qos(), counts) : (int) sequence;
        publish.round = round;
        publish.sequence = sequence++;
        publish.plannedMs = plannedMs;
        publish.sentMs = nowMs;
        if (round == loop.shared.round) {
            loop.tally.add(Tally.Count.SENT, 1);
            loop.tally.add(Tally.Count.SENT_ABOVE_QOS_0, group.qos() == 0 ? 0 : 1);
            loop.lastSentMs = nowMs;
        }
        return publish;
    }

    /** The caller flushes. */
    public void write(PublishHandler handler, InFlight.Publish publish) {
        int bytesBefore = handler.unflushedBytes();
        writer.write(handler.out(), publish, loop.scratch);
        if (group.qos() == 0) {
            awaitWriting(publish, handler.unflushedBytes() - bytesBefore);
        }
    }

    /** For a client library that writes the packets itself. What it returns takes the reason code that ends the exchange. */
    public IntConsumer handOver(InFlight.Publish publish) {
        InFlight.Publish own = group.qos() == 0 ? inFlight.add().as(publish) : publish;
        return reason -> complete(own, reason >= Packets.FIRST_ERROR, reason);
    }

    /** A message that nobody can ask for needs no account. */
    private boolean accounted(int topic) {
        return loop.shared.changesSubscriptions || fanOut(topic) > 0;
    }

    private int fanOut(int topic) {
        return loop.shared.streams.fanOut(client, topic);
    }

    private void awaitWriting(InFlight.Publish publish, int bytes) {
        if (unwrittenSize == unwritten.length) {
            unwritten = Arrays.copyOf(unwritten, Math.max(UNWRITTEN_INTS, 2 * unwrittenSize));
        }
        unwritten[unwrittenSize++] = publish.topic;
        unwritten[unwrittenSize++] = publish.number;
        unwritten[unwrittenSize++] = publish.round;
        unwritten[unwrittenSize++] = bytes;
    }

    /** All but the last bytes have gone to the socket. */
    void written(long pendingBytes) {
        int end = unwrittenSize;
        for (long left = pendingBytes; left > 0 && end > 0; end -= UNWRITTEN_INTS) {
            left -= unwritten[end - 1];
        }
        answerUnwritten(end, Acceptance.ACCEPTED);
    }

    private void answerUnwritten(int end, Acceptance answer) {
        if (end > 0) {
            double nowMs = loop.shared.nowMs();
            for (int i = 0; i < end; i += UNWRITTEN_INTS) {
                answer(unwritten[i], unwritten[i + 1], answer, nowMs);
                tally(unwritten[i], unwritten[i + 2], answer);
                listener.settled(sequence - (unwrittenSize - i) / UNWRITTEN_INTS, unwritten[i], answer, 0);
            }
            unwrittenSize -= end;
            System.arraycopy(unwritten, end, unwritten, 0, unwrittenSize);
        }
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
        boolean refused = reason >= Packets.FIRST_ERROR && !(type == PublishHandler.PUBCOMP && reason == ID_NOT_FOUND);
        if (type == PublishHandler.PUBREC && !refused) {
            publish.received = true;
            handler.reply(PublishHandler.PUBREL, id);
        } else {
            complete(publish, refused, reason);
        }
        return true;
    }

    private void complete(InFlight.Publish publish, boolean refused, int reason) {
        if (refused) {
            loop.error("a publish was refused: " + Refusals.reason(reason));
            loop.refusal(reason);
        } else if (group.qos() > 0) {
            acknowledged(publish);
        }
        settle(publish, refused ? Acceptance.REFUSED : Acceptance.ACCEPTED, reason, loop.readMs);
    }

    private int awaitedType(InFlight.Publish publish) {
        if (group.qos() == 1) {
            return PublishHandler.PUBACK;
        }
        return publish.received ? PublishHandler.PUBCOMP : PublishHandler.PUBREC;
    }

    private void acknowledged(InFlight.Publish publish) {
        loop.quickestMs = Math.min(loop.quickestMs, loop.readMs - publish.sentMs);
        if (publish.round == loop.shared.round) {
            loop.tally.add(Tally.Count.ACKNOWLEDGED, 1);
            loop.time(LoadLatency.ACKNOWLEDGEMENT, client, publish.plannedMs, loop.readMs - publish.plannedMs);
        }
        if (group.setup().message().retained() && !retaining.get(publish.topic) && accounted(publish.topic)) {
            retaining.set(publish.topic);
            ledger.retained(firstStream + publish.topic, writer.topicName(publish.topic), loop.readMs);
        }
    }

    private void settle(InFlight.Publish publish, Acceptance answer, int reason, double nowMs) {
        inFlight.remove(publish);
        if (!publish.abandoned) {
            answer(publish.topic, publish.number, answer, nowMs);
        }
        tally(publish.topic, publish.round, answer);
        listener.settled(publish.sequence, publish.topic, answer, reason);
    }

    private void answer(int topic, int number, Acceptance answer, double nowMs) {
        if (accounted(topic)) {
            ledger.answered(firstStream + topic, number, answer, nowMs);
        }
    }

    private void tally(int topic, int round, Acceptance answer) {
        if (answer != Acceptance.ACCEPTED && round == loop.shared.round) {
            loop.count(answer == Acceptance.REFUSED ? Tally.Count.REFUSED : Tally.Count.UNKNOWN);
            loop.tally.add(Tally.Count.OFFERED_UNACCEPTED, fanOut(topic));
        }
    }

    /** A publish past its deadline is an error. It keeps its place in the window until it is answered (MQTT-3.3.4-7). */
    void noteOverdue(double nowMs) {
        if (inFlight.size() == 0) {
            return;
        }
        inFlight.forEachSentBefore(nowMs - loop.shared.deadlineMs, publish -> {
            if (!publish.overdue) {
                publish.overdue = true;
                loop.error("a publish was not acknowledged within the deadline");
            }
            if (!publish.abandoned && nowMs - publish.sentMs > MOST_DEADLINES * loop.shared.deadlineMs) {
                publish.abandoned = true;
                answer(publish.topic, publish.number, Acceptance.UNKNOWN, nowMs);
            }
        });
    }
}
