package org.brokercast.bench.load;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.net.InetAddress;
import java.util.Objects;
import java.util.concurrent.Future;
import org.brokercast.bench.client.Connection;
import org.brokercast.bench.client.Device;
import org.brokercast.bench.client.Dialer;
import org.brokercast.bench.client.Failure;
import org.brokercast.bench.client.MqttChannel;
import org.brokercast.bench.client.Packets;
import org.brokercast.bench.client.Protocol;
import org.brokercast.bench.client.Refusals;
import org.brokercast.model.session.ConnectionHabits;
import org.brokercast.model.session.Group;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Think;
import org.jspecify.annotations.Nullable;

/** One client's connection over a load: it connects, subscribes, comes back after a break, and leaves nothing behind. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write ends the connection, and that is reported.
final class LoadClient implements MqttChannel.Listener, PublishHandler.Listener {
    private static final Think USUAL_BACK_OFF = new Think(1000, 30_000);

    /** A client that the load drops waits at most this long for its acknowledgements, so that the drop itself loses no message. */
    private static final double LAST_ACKNOWLEDGEMENTS_MS = 1000;

    final int client;
    final Group group;
    private final LoadLoop loop;
    private final Device device;
    private final @Nullable InetAddress source;
    private final @Nullable Publisher publisher;
    private final Subscriber subscriber;
    private @Nullable MqttChannel channel;
    private @Nullable PublishHandler handler;
    private @Nullable Future<?> timer;
    private State state = State.AWAY;
    private double plannedMs;
    private int failures;
    private boolean sessionOnBroker;
    private boolean dropped;
    private boolean everDropped;

    private enum State {
        AWAY,
        CONNECTING,
        READY,
        DROPPING,
        PURGING,
        GONE
    }

    LoadClient(LoadLoop loop, int client, @Nullable InetAddress source) {
        this.loop = loop;
        this.client = client;
        this.source = source;
        this.group = loop.shared.streams.roster.group(client);
        this.device = loop.shared.device(client);
        this.publisher = group.active() ? loop.newPublisher(client, loop.shared.writer(client, device)) : null;
        this.subscriber = new Subscriber(loop, client);
    }

    private boolean kept() {
        return group.setup().connection().session() == ConnectionHabits.SessionKind.KEPT;
    }

    void connectAt(double ms) {
        plannedMs = ms;
        after(
                ms - loop.shared.nowMs(),
                () -> open(
                        State.CONNECTING,
                        !kept()
                                ? Connection.Start.PURGE
                                : sessionOnBroker ? Connection.Start.RESUME : Connection.Start.FRESH));
    }

    private void after(double ms, Runnable task) {
        cancelTimer();
        timer = loop.after(ms, task);
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel(false);
            timer = null;
        }
    }

    private void open(State purpose, Connection.Start start) {
        state = purpose;
        after(
                loop.shared.deadlineMs,
                () -> ended(new Failure(Failure.Kind.CONNECTION, "no answer within the deadline")));
        handler = new PublishHandler(this, loop.shared.dialer.protocol() == Protocol.V5);
        channel = loop.shared.dialer.channel(device, start, new Dialer.Route(loop.thread, source, handler), this);
        channel.reserveIds(InFlight.LAST_ID);
    }

    @Override
    public void connack(MqttConnAckMessage connack) {
        MqttChannel open = Objects.requireNonNull(channel);
        int code = Packets.reasonOf(connack);
        if (code != 0) {
            if (Refusals.ofIdentity(code) && state != State.PURGING) {
                loop.shared.refused(Refusals.connect(device, code));
            }
            ended(new Failure(Failure.Kind.BROKER, "refused: " + Refusals.reason(code)));
            return;
        }
        if (state == State.PURGING) {
            sessionOnBroker = false;
            open.disconnect().addListener(written -> gone());
            return;
        }
        loop.time(LoadLatency.CONNECT, client, plannedMs, loop.shared.nowMs() - plannedMs);
        sessionOnBroker = kept();
        open.keepAlive(connack, group.keepAliveSeconds());
        if (!connack.variableHeader().isSessionPresent()) {
            subscriber.forgetSession();
        }
        loop.shared
                .streams
                .subscriptions(client)
                .forEach(address -> subscribe(open, loop.shared.topic(device, address), connack));
        readyIfSubscribed(open, connack);
    }

    private void subscribe(MqttChannel open, String filter, MqttConnAckMessage connack) {
        open.subscribe(filter, group.qos(), (type, reason) -> {
            if (reason == Packets.NOT_AUTHORIZED) {
                loop.shared.refused(Refusals.topic(device, "subscribe to", filter, reason));
            } else if (reason >= Packets.FIRST_ERROR || reason < group.qos()) {
                ended(new Failure(
                        Failure.Kind.BROKER,
                        reason < group.qos()
                                ? "it was granted QoS " + reason
                                : "its subscription was refused: " + Refusals.reason(reason)));
            } else {
                readyIfSubscribed(open, connack);
            }
        });
    }

    private void readyIfSubscribed(MqttChannel open, MqttConnAckMessage connack) {
        if (open.unanswered().isEmpty()) {
            cancelTimer();
            state = State.READY;
            failures = 0;
            loop.connected++;
            giveUpBacklog(loop.shared.nowMs());
            loop.awayByPlan -= dropped ? 1 : 0;
            dropped = false;
            if (publisher != null) {
                publisher.connected(Objects.requireNonNull(handler), connack);
            }
        }
    }

    /** Gives up the messages that were due before a time. */
    void giveUpBacklog(double ms) {
        if (publisher != null) {
            publisher.skipTo(ms, dropped);
        }
    }

    /** Loses its connection without a word, if it has one, so that the broker sends its will. */
    void drop() {
        if (state != State.READY) {
            return;
        }
        giveUpBacklog(loop.shared.nowMs() - LAST_ACKNOWLEDGEMENTS_MS);
        state = State.DROPPING;
        dropped = true;
        everDropped = true;
        loop.awayByPlan++;
        if (publisher != null) {
            publisher.hold();
        }
        after(publisher != null && publisher.waiting() ? LAST_ACKNOWLEDGEMENTS_MS : 0, this::comeBackLater);
    }

    /** Whether it may miss messages through no fault of the broker's. */
    boolean excused() {
        return everDropped && missesWhileAway(group, loop.shared.plan.profile());
    }

    static boolean missesWhileAway(Group group, Profile profile) {
        return group.setup().connection().session() != ConnectionHabits.SessionKind.KEPT
                || group.qos() == 0
                || profile.groups().stream().anyMatch(sender -> sender.active() && sender.qos() == 0);
    }

    @Override
    public void ended(Failure failure) {
        if (state == State.PURGING) {
            gone();
        } else if (failure.kind() == Failure.Kind.MACHINE) {
            loop.shared.stop.complete("The broker is not to blame: " + failure.message() + ".");
        } else if (state != State.GONE && state != State.AWAY) {
            loop.tally.error(
                    (state == State.CONNECTING ? "a client could not connect (" : "a client lost its connection (")
                            + failure.message() + ")");
            comeBackLater();
        }
    }

    /** Each wait is twice the last, and cut by up to a half at random, so that a fleet does not return in step. */
    private void comeBackLater() {
        close();
        Think backOff = Objects.requireNonNullElse(group.setup().connection().reconnect(), USUAL_BACK_OFF);
        double waitMs = Math.min(backOff.maxMs(), Math.scalb(backOff.minMs(), failures++));
        connectAt(loop.shared.nowMs() + waitMs * loop.random.nextDouble(0.5, 1));
    }

    private void close() {
        cancelTimer();
        loop.connected -= state == State.READY || state == State.DROPPING ? 1 : 0;
        state = State.AWAY;
        if (publisher != null) {
            publisher.disconnected();
        }
        if (channel != null) {
            channel.abort();
        }
    }

    /** Disconnects for good, and removes a session that the broker kept. */
    void leave() {
        if (channel != null && (state == State.READY || state == State.DROPPING)) {
            channel.disconnect();
        }
        close();
        if (sessionOnBroker) {
            loop.purging++;
            open(State.PURGING, Connection.Start.PURGE);
        } else {
            state = State.GONE;
        }
    }

    /** Connects and leaves again, untimed. */
    void rehearse() {
        loop.purging++;
        open(State.PURGING, Connection.Start.PURGE);
    }

    private void gone() {
        if (state == State.PURGING) {
            close();
            state = State.GONE;
            loop.purging--;
        }
    }

    boolean leftSessionBehind() {
        return sessionOnBroker;
    }

    @Override
    public void reading() {
        loop.readMs = loop.shared.nowMs();
    }

    @Override
    public boolean wantsMessage() {
        double busyMs = subscriber.busyMs();
        if (busyMs > 0) {
            loop.after(busyMs, Objects.requireNonNull(handler)::resume);
        }
        return busyMs == 0;
    }

    /** Lets a slow consumer read on at once. */
    void hurry() {
        if (handler != null) {
            handler.resume();
        }
    }

    @Override
    public void message(int qos, int id, boolean retained, ByteBuf bytes, int from, int to) {
        subscriber.message(qos, id, retained, bytes, from, to);
        if (qos > 0) {
            Objects.requireNonNull(handler).reply(qos == 1 ? PublishHandler.PUBACK : PublishHandler.PUBREC, id);
        }
    }

    @Override
    public void reply(int type, int id, int reason) {
        if (type == PublishHandler.PUBREL) {
            subscriber.released(id);
            Objects.requireNonNull(handler).reply(PublishHandler.PUBCOMP, id);
        } else if (publisher == null || !publisher.awaits(id)) {
            loop.tally.error("an acknowledgement came twice, unasked or past the deadline");
        } else if (reason >= Packets.FIRST_ERROR) {
            publisher.settle(id, false);
            loop.tally.error("a publish was refused: " + Refusals.reason(reason));
            if (reason == Packets.NOT_AUTHORIZED) {
                loop.shared.refused(Refusals.topic(
                        device,
                        "publish to",
                        loop.shared.topic(device, loop.shared.streams.topics.address(client, Operation.PUBLISH, 0)),
                        reason));
            }
        } else if (type == PublishHandler.PUBREC) {
            Objects.requireNonNull(handler).reply(PublishHandler.PUBREL, id);
        } else {
            publisher.settle(id, true);
        }
    }

    @Override
    public void mayWrite() {
        if (publisher != null && state == State.DROPPING && !publisher.waiting()) {
            after(0, this::comeBackLater);
        } else if (publisher != null) {
            publisher.send();
        }
        loop.fillWindow();
    }

    /** The {@link PublishHandler} takes every message, so none comes this way. */
    @Override
    public void message(MqttPublishMessage message) {
        unexpected(MqttMessageType.PUBLISH);
    }

    @Override
    public void disconnected(int reason) {
        ended(new Failure(Failure.Kind.BROKER, "disconnected by the broker: " + Refusals.reason(reason)));
    }

    @Override
    public void unexpected(@Nullable MqttMessageType type) {
        ended(new Failure(
                Failure.Kind.BROKER,
                type == null ? "the answer is not valid MQTT" : "unasked-for " + type + " from the broker"));
    }
}
