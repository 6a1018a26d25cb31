package org.brokercast.engine.drive;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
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
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Sparkplug;
import org.jspecify.annotations.Nullable;

/** One client's publishes, from their writing until the ledger has their answer. It keeps to MQTT's window, and resends. */
public final class Outbox {
    /** The answer to a PUBREL that the broker has seen before. */
    private static final int ID_NOT_FOUND = 0x92;

    private static final int UNWRITTEN_INTS = 5;

    /** After so many deadlines the ledger stops waiting for an answer, so that it can forget the later messages. */
    private static final int MOST_DEADLINES = 4;

    private final LoadLoop loop;
    private final Ledger ledger;
    private final int client;
    private final Group group;
    private final PublishWriter[] writers;
    private final Listener listener;
    private final InFlight inFlight = new InFlight();
    private final InFlight.Publish atMostOnce = new InFlight.Publish();

    /** What waits to be sent again, the oldest first. It takes no place in the window until then. */
    private final Queue<InFlight.Publish> stale = new ArrayDeque<>(0);

    /** The lanes on which the ledger knows of a retained message. */
    private @Nullable Set<Integer> retaining;

    /** The stream, the topic, the number, the round and the size of each publish at QoS 0 that has not gone to the socket. */
    private int[] unwritten = {};

    private int unwrittenSize;

    private long sequence;
    private long sinceBirth;
    private int connects;
    private int window;
    private boolean ownWindow;

    /** Hears what has become of the publishes, each by its rank among the client's. */
    public interface Listener {
        /** At QoS 0 this comes from within a flush, so nothing may be published in it. */
        void settled(long sequence, int lane, Acceptance answer, int reason);
    }

    public Outbox(LoadLoop loop, int client, List<PublishWriter> writers, Listener listener) {
        this.listener = listener;
        this.loop = loop;
        this.ledger = loop.shared.ledger;
        this.client = client;
        this.group = loop.shared.plan.roster().group(client);
        this.writers = writers.toArray(PublishWriter[]::new);
    }

    /** Only a session that is present takes up what was in flight. */
    public void connected(MqttConnAckMessage connack, int earlierConnects) {
        connects = earlierConnects;
        int aliases = 0;
        for (PublishWriter writer : writers) {
            aliases = writer.connected(connack, aliases);
        }
        int allowed = Limits.of(connack).receiveMaximum();
        // A broker may have a limit at QoS 2 that MQTT 3.1.1 gives it no way to name.
        boolean wary = Stream.of(writers).anyMatch(writer -> writer.stream.qos() == 2)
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
        return (group.rate() != null || !group.streams().isEmpty())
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
                writers[publish.stream].write(handler.out(), publish, loop.scratch);
            }
            publish.stale = false;
        }
    }

    /** Enters a publish of one of the client's streams that is about to go. The caller gives it its size. */
    public InFlight.Publish enter(int slot, int topic, int round, boolean counts, double plannedMs, double nowMs) {
        PublishWriter writer = writers[slot];
        MessageStream stream = writer.stream;
        InFlight.Publish publish = stream.qos() == 0 ? atMostOnce : inFlight.add();
        publish.stream = slot;
        publish.topic = topic;
        publish.number =
                writer.accounted(topic) ? ledger.sent(writer.lane(topic), nowMs, stream.qos(), counts) : (int) sequence;
        publish.round = round;
        publish.sequence = sequence++;
        Sparkplug sparkplug = stream.message().sparkplug();
        sinceBirth = sparkplug == Sparkplug.BIRTH ? 0 : sinceBirth;
        publish.shown = sparkplug == null ? writer.count++ : sinceBirth++;
        publish.connects = connects;
        publish.request = null;
        publish.lookalike = null;
        publish.plannedMs = plannedMs;
        publish.sentMs = nowMs;
        if (loop.shared.tallies(stream, round)) {
            loop.count(stream, Tally.Count.SENT, 1);
            loop.count(stream, Tally.Count.SENT_ABOVE_QOS_0, stream.qos() == 0 ? 0 : 1);
            loop.lastSentMs = stream.trigger() instanceof MessageStream.Answering ? loop.lastSentMs : nowMs;
        }
        return publish;
    }

    private int qosOf(InFlight.Publish publish) {
        return writers[publish.stream].stream.qos();
    }

    /** The caller flushes. */
    public void write(PublishHandler handler, InFlight.Publish publish) {
        int bytesBefore = handler.unflushedBytes();
        writers[publish.stream].write(handler.out(), publish, loop.scratch);
        if (qosOf(publish) == 0) {
            awaitWriting(publish, handler.unflushedBytes() - bytesBefore);
        }
    }

    /** For a client library that writes the packets itself. What it returns takes the reason code that ends the exchange. */
    public IntConsumer handOver(InFlight.Publish publish) {
        InFlight.Publish own = qosOf(publish) == 0 ? inFlight.add().as(publish) : publish;
        return reason -> complete(own, reason >= Packets.FIRST_ERROR, reason);
    }

    private void awaitWriting(InFlight.Publish publish, int bytes) {
        if (unwrittenSize == unwritten.length) {
            unwritten = Arrays.copyOf(unwritten, Math.max(UNWRITTEN_INTS, 2 * unwrittenSize));
        }
        unwritten[unwrittenSize++] = publish.stream;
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
                PublishWriter writer = writers[unwritten[i]];
                int topic = unwritten[i + 1];
                answer(writer, topic, unwritten[i + 2], answer, nowMs);
                tally(writer, topic, unwritten[i + 3], answer);
                listener.settled(sequence - (unwrittenSize - i) / UNWRITTEN_INTS, writer.lane(topic), answer, 0);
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
        } else if (qosOf(publish) > 0) {
            acknowledged(publish);
        }
        settle(publish, refused ? Acceptance.REFUSED : Acceptance.ACCEPTED, reason, loop.readMs);
    }

    private int awaitedType(InFlight.Publish publish) {
        if (qosOf(publish) == 1) {
            return PublishHandler.PUBACK;
        }
        return publish.received ? PublishHandler.PUBCOMP : PublishHandler.PUBREC;
    }

    private void acknowledged(InFlight.Publish publish) {
        loop.quickestMs = Math.min(loop.quickestMs, loop.readMs - publish.sentMs);
        PublishWriter writer = writers[publish.stream];
        MessageStream stream = writer.stream;
        if (loop.shared.tallies(stream, publish.round)) {
            loop.count(stream, Tally.Count.ACKNOWLEDGED, 1);
            loop.time(LoadLatency.ACKNOWLEDGEMENT, stream, client, publish.plannedMs, loop.readMs - publish.plannedMs);
        }
        if (writer.leavesCopies && writer.accounted(publish.topic)) {
            retaining = Objects.requireNonNullElseGet(retaining, () -> new HashSet<>(2));
            if (retaining.add(writer.lane(publish.topic))) {
                ledger.retained(writer.lane(publish.topic), writer.topicName(publish.topic), loop.readMs);
            }
        }
    }

    private void settle(InFlight.Publish publish, Acceptance answer, int reason, double nowMs) {
        PublishWriter writer = writers[publish.stream];
        inFlight.remove(publish);
        if (!publish.abandoned) {
            answer(writer, publish.topic, publish.number, answer, nowMs);
        }
        if (publish.lookalike != null) {
            publish.lookalike.answered(answer);
        }
        tally(writer, publish.topic, publish.round, answer);
        listener.settled(publish.sequence, writer.lane(publish.topic), answer, reason);
    }

    private void answer(PublishWriter writer, int topic, int number, Acceptance answer, double nowMs) {
        if (writer.accounted(topic)) {
            ledger.answered(writer.lane(topic), number, answer, nowMs);
        }
    }

    private void tally(PublishWriter writer, int topic, int round, Acceptance answer) {
        if (answer != Acceptance.ACCEPTED && loop.shared.tallies(writer.stream, round)) {
            loop.count(writer.stream, answer == Acceptance.REFUSED ? Tally.Count.REFUSED : Tally.Count.UNKNOWN);
            loop.count(writer.stream, Tally.Count.OFFERED_UNACCEPTED, loop.shared.lanes.fanOut(writer.address(topic)));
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
                answer(writers[publish.stream], publish.topic, publish.number, Acceptance.UNKNOWN, nowMs);
            }
        });
    }
}
