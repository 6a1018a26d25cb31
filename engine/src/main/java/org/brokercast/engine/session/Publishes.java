package org.brokercast.engine.session;

import io.netty.buffer.ByteBufUtil;
import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.IntConsumer;
import org.brokercast.engine.drive.InFlight;
import org.brokercast.engine.drive.LoadLoop;
import org.brokercast.engine.drive.Outbox;
import org.brokercast.engine.drive.PublishWriter;
import org.brokercast.engine.drive.SharedState;
import org.brokercast.engine.ledger.Acceptance;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.PahoConnection;
import org.brokercast.engine.publish.PublishHandler;
import org.brokercast.engine.tally.Tally;

/** One client's publishes that are under way. Those beyond the broker's window wait their turn here. */
final class Publishes implements Outbox.Listener {
    /** Paho does not tell the broker's window, and has to be asked again and again once that is full. */
    private static final int LIBRARY_WINDOW = 10;

    final Outbox outbox;
    private final SessionLoop sessions;
    private final LoadLoop loop;
    private final SessionClient owner;
    private final int qos;

    /** One, or none for a client that only listens. */
    private final List<PublishWriter> writers;

    private final Queue<LiveCall> unsent = new ArrayDeque<>(1);

    /** By their rank among the client's. */
    private final LongObjectMap<LiveCall> unanswered = new LongObjectHashMap<>(2);

    Publishes(SessionLoop sessions, SessionClient owner, int client, Device device) {
        this.sessions = sessions;
        this.loop = sessions.loop;
        this.owner = owner;
        this.qos = sessions.all.roster().group(client).qos();
        this.writers = loop.shared.writers(client, device);
        this.outbox = new Outbox(loop, client, writers, this);
    }

    void add(LiveCall call) {
        unsent.add(call);
    }

    /** Writes as many as the window allows. The caller flushes. */
    void send(PublishHandler handler) {
        outbox.resend(handler);
        while (!unsent.isEmpty() && outbox.hasRoom() && handler.writable()) {
            outbox.write(handler, enter(unsent.remove()));
        }
    }

    void send(PahoConnection library) {
        while (!unsent.isEmpty() && unanswered.size() < LIBRARY_WINDOW) {
            LiveCall call = unsent.remove();
            InFlight.Publish publish = enter(call);
            PublishWriter writer = writers.get(0);
            writer.writePayload(loop.scratch.clear(), publish);
            IntConsumer done = outbox.handOver(publish);
            library.publish(writer.topicName(call.topic), ByteBufUtil.getBytes(loop.scratch), qos, reason -> {
                loop.reading();
                done.accept(reason);
                send(library);
            });
        }
    }

    private InFlight.Publish enter(LiveCall call) {
        SharedState shared = loop.shared;
        PublishWriter writer = writers.get(0);
        int address = writer.address(call.topic);
        int round = owner.round(call);
        InFlight.Publish publish = outbox.enter(0, call.topic, round, owner.counts(call), call.startMs, shared.nowMs());
        publish.bytes = call.payloadBytes;
        unanswered.put(publish.sequence, call);
        call.publication = new Audience.Publication(
                writer.lane(call.topic),
                publish.number,
                address,
                call.payloadBytes,
                () -> loop.soon(() -> call.timer.finishIfDone(call)));
        int listening = sessions.audience.open(call.publication);
        if (round == shared.round) {
            boolean known = !shared.changesSubscriptions;
            loop.count(writer.stream, Tally.Count.OFFERED, known ? shared.lanes.fanOut(address) : listening);
            loop.count(writer.stream, Tally.Count.OFFERED_TIMED, known ? shared.lanes.timedFanOut(address) : listening);
        }
        return publish;
    }

    @Override
    public void settled(long sequence, int lane, Acceptance answer, int reason) {
        LiveCall call = unanswered.remove(sequence);
        if (call == null || answer == Acceptance.UNKNOWN) {
            return;
        }
        if (answer == Acceptance.REFUSED) {
            call.timer.refused(call, reason);
        } else if (qos > 0) {
            call.answeredMs = loop.readMs;
            call.timer.finishIfDone(call);
        } else {
            call.answeredMs = loop.shared.nowMs();
            loop.soon(() -> call.timer.finishIfDone(call));
        }
    }

    /** The connection has ended. What was in flight goes again if the session {@code resumes}. */
    void disconnected(boolean resumes) {
        unsent.clear();
        unanswered.clear();
        if (resumes) {
            outbox.disconnected();
        } else {
            outbox.giveUp();
        }
    }
}
