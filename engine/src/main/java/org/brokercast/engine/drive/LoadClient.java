package org.brokercast.engine.drive;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.net.InetAddress;
import java.util.Objects;
import java.util.concurrent.Future;
import org.brokercast.engine.fleet.Refusals;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.publish.PublishHandler;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Group;
import org.jspecify.annotations.Nullable;

/** One client's connection over a load: it connects, subscribes, comes back after a break, and leaves nothing behind. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write ends the connection, and that is reported.
public final class LoadClient implements MqttChannel.Listener {

    public final int client;
    final Group group;
    private final LoadLoop loop;
    private final Device device;
    private final @Nullable InetAddress source;
    private final @Nullable Publisher publisher;
    private final Subscriber subscriber;
    private @Nullable MqttChannel channel;
    private @Nullable Conversation conversation;
    private @Nullable Future<?> timer;
    private State state = State.AWAY;
    private double plannedMs;
    private int failures;
    private boolean sessionOnBroker;
    private double connackMs;

    /** Whether the load has dropped it, and it is not back yet. */
    private boolean dropped;

    /** Since when it is away through our own doing; infinite where it is not. */
    private double ownAbsenceMs = Double.POSITIVE_INFINITY;

    private enum State {
        AWAY,
        CONNECTING,
        READY,
        /** It sends no more, and reads on. */
        LINGERING,
        /** It waits for the answers to what it has sent. */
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
        tryAt(ms);
    }

    private void tryAt(double ms) {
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
        conversation = new Conversation(loop, publisher, subscriber, this::cutIfAnswered);
        channel = loop.shared.site.connect(
                device, start, new Dialer.Route(loop.thread, source, conversation.handler), this);
        channel.reserveIds(InFlight.LAST_ID);
    }

    @Override
    public void connack(MqttConnAckMessage connack) {
        MqttChannel open = Objects.requireNonNull(channel);
        int code = Packets.reasonOf(connack);
        if (code != 0) {
            if (Refusals.ofIdentity(code) && state != State.PURGING) {
                loop.shared.refused(Refusals.connect(device, connack));
            }
            refused("refused: " + Refusals.reason(connack), code);
            return;
        }
        if (state == State.PURGING) {
            sessionOnBroker = false;
            open.disconnect().addListener(written -> gone());
            return;
        }

        sessionOnBroker = kept();
        open.keepAlive(connack, group.keepAliveSeconds());
        connackMs = loop.readMs;
        subscriber
                .subscribing(connack.variableHeader().isSessionPresent(), loop.readMs)
                .forEach(address -> subscribe(open, loop.shared.topic(device, address), connack));
        readyIfSubscribed(open, connack);
    }

    private void subscribe(MqttChannel open, String filter, MqttConnAckMessage connack) {
        open.subscribe(filter, group.qos(), (type, reason) -> {
            if (reason == Packets.NOT_AUTHORIZED) {
                loop.shared.refused(Refusals.topic(device, "subscribe to", filter, reason));
            } else if (reason >= Packets.FIRST_ERROR || reason < group.qos()) {
                refused(
                        reason < group.qos()
                                ? "it was granted QoS " + reason
                                : "its subscription was refused: " + Refusals.reason(reason),
                        reason);
            } else {
                readyIfSubscribed(open, connack);
            }
        });
    }

    private void refused(String why, int code) {
        loop.tally.add(Tally.Count.OVER_QUOTA, Refusals.isQuota(code) ? 1 : 0);
        ended(new Failure(Failure.Kind.BROKER, why));
    }

    /** A connect counts from its first try, and not from the one that succeeded. */
    private void readyIfSubscribed(MqttChannel open, MqttConnAckMessage connack) {
        if (!open.unanswered().isEmpty()) {
            return;
        }
        double nowMs = loop.shared.nowMs();
        cancelTimer();
        if (ownAbsenceMs < nowMs) {
            loop.shared.ledger.ownDelays.add(ownAbsenceMs, nowMs + (nowMs - ownAbsenceMs));
            ownAbsenceMs = Double.POSITIVE_INFINITY;
        }
        loop.time(LoadLatency.CONNECT, client, plannedMs, connackMs - plannedMs);
        giveUpBacklog(nowMs);
        state = State.READY;
        failures = 0;
        loop.connected++;
        loop.awayByPlan -= dropped ? 1 : 0;
        dropped = false;
        Objects.requireNonNull(conversation).subscribed = true;
        subscriber.listening(nowMs);
        if (publisher != null) {
            publisher.connected(conversation.handler, connack);
        }
    }

    /** Whether it is away because the load dropped it, and not because the broker has failed it since. */
    private boolean awayByPlan() {
        return dropped && failures == 0;
    }

    /** Gives up the messages that were due before a time. */
    public void giveUpBacklog(double ms) {
        if (publisher != null) {
            publisher.skipTo(ms, awayByPlan());
        }
    }

    /** Loses its connection without a word, if it has one, so that the broker sends its will. */
    void drop() {
        if (state != State.READY) {
            return;
        }
        double nowMs = loop.shared.nowMs();
        giveUpBacklog(nowMs - ConnectionHabits.LAST_WORDS_MS);
        state = State.LINGERING;
        dropped = true;
        loop.awayByPlan++;
        if (publisher != null) {
            publisher.hold();
        }
        double lingerMs = subscriber.leaving(nowMs);
        after(lingerMs, () -> {
            state = State.DROPPING;
            // The answer to a ping shows that the broker has read all that gets no answer of its own.
            if (!group.filters().isEmpty() || (publisher != null && group.qos() == 0)) {
                Objects.requireNonNull(channel).ping();
            }
            after(awaitsAnswer() ? ConnectionHabits.LAST_WORDS_MS - lingerMs : 0, this::cut);
        });
    }

    private boolean awaitsAnswer() {
        return Objects.requireNonNull(channel).awaitsPong() || (publisher != null && publisher.outbox.waiting());
    }

    private void cutIfAnswered() {
        if (state == State.DROPPING && !awaitsAnswer()) {
            after(0, this::cut);
        }
    }

    private void cut() {
        double nowMs = loop.shared.nowMs();
        // What it must send again is held up by our own drop.
        ownAbsenceMs = publisher != null && !publisher.outbox.empty() && kept() ? nowMs : ownAbsenceMs;
        close();
        connectAt(nowMs + backOffMs(0));
        subscriber.keptAway(nowMs, plannedMs);
    }

    /** Whether its first try to come back from a drop has yet to succeed or fail. */
    public boolean returning() {
        return state == State.CONNECTING && awayByPlan();
    }

    /** Whether it has a connection that has worked since a time, or has none by the load's own plan. */
    public boolean presentSince(double ms) {
        return state == State.READY ? heardMs() >= ms : awayByPlan();
    }

    /** Pings, unless the broker has been heard since a time. */
    public void callUnlessHeardSince(double ms) {
        if (silentSince(ms)) {
            Objects.requireNonNull(channel).ping();
        }
    }

    private double heardMs() {
        return Objects.requireNonNull(conversation).heardMs;
    }

    public boolean silentSince(double ms) {
        return state == State.READY && heardMs() < ms;
    }

    public boolean heardSince(double ms) {
        return state == State.READY && heardMs() >= ms;
    }

    /** Whether it has filters, and is not listening to them. */
    public boolean deaf() {
        return state != State.READY && !group.filters().isEmpty();
    }

    @Override
    public void ended(Failure failure) {
        if (state == State.PURGING) {
            gone();
        } else if (failure.kind() == Failure.Kind.MACHINE) {
            loop.shared.stop.complete("The broker is not to blame: " + failure.message() + ".");
        } else if (state != State.GONE && state != State.AWAY) {
            comeBackAfter(failure);
        }
    }

    private void comeBackAfter(Failure failure) {
        double nowMs = loop.shared.nowMs();
        boolean connecting = state == State.CONNECTING;
        loop.error((connecting ? "a client could not connect (" : "a client lost its connection (") + failure.message()
                + ")");
        if (!connecting) {
            loop.count(Tally.Count.CONNECTIONS_LOST);
        }
        ownAbsenceMs = loop.justPaused() ? Math.min(nowMs, ownAbsenceMs) : ownAbsenceMs;
        if (awayByPlan()) {
            giveUpBacklog(connecting ? plannedMs : nowMs);
        }
        close();
        double nextMs = nowMs + backOffMs(failures + (dropped ? 1 : 0));
        failures++;
        plannedMs = connecting ? plannedMs : nextMs;
        tryAt(nextMs);
    }

    /** Each wait is cut by up to a half at random, so that a fleet does not return in step. */
    private double backOffMs(int earlierWaits) {
        return group.setup().connection().waitMs(earlierWaits) * loop.random.nextDouble(0.5, 1);
    }

    private boolean connected() {
        return state == State.READY || state == State.LINGERING || state == State.DROPPING;
    }

    private void close() {
        cancelTimer();
        if (connected()) {
            loop.connected--;
            subscriber.left(loop.shared.nowMs(), heardMs());
        }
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
        if (channel != null && connected()) {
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

    /** Lets a slow consumer read on at once. */
    public void hurry() {
        if (conversation != null) {
            conversation.handler.resume();
        }
    }

    /** The {@link PublishHandler} takes every message, so none comes this way. */
    @Override
    public void message(MqttPublishMessage message) {
        unexpected(MqttMessageType.PUBLISH);
    }

    @Override
    public void disconnected(int reason, String why) {
        refused("disconnected by the broker: " + why, reason);
    }

    @Override
    public void unexpected(@Nullable MqttMessageType type) {
        ended(new Failure(
                Failure.Kind.BROKER,
                type == null ? "the answer is not valid MQTT" : "unasked-for " + type + " from the broker"));
    }
}
