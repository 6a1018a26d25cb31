package org.brokercast.engine.drive;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import java.net.InetAddress;
import java.util.Objects;
import org.brokercast.engine.fleet.Refusals;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Reasons;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.lifecycle.Pacer;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Group;
import org.jspecify.annotations.Nullable;

/** One client's connection over a load: it connects, subscribes, comes back after a break, and leaves nothing behind. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write ends the connection, and that is reported.
public final class StandingClient implements Client, Conversation.Owner, MqttChannel.Listener {

    private final int client;
    private final Group group;
    private final Pacer pacer;
    private final LoadLoop loop;
    private final Device device;
    private final Alarm alarm;
    private final @Nullable InetAddress source;
    private final @Nullable Publisher publisher;
    private final Subscriber subscriber;
    private @Nullable MqttChannel channel;
    private @Nullable Conversation conversation;
    private int connects;
    private @Nullable Purge purge;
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
        GONE
    }

    StandingClient(LoadLoop loop, int client, @Nullable InetAddress source) {
        this.loop = loop;
        this.alarm = new Alarm(loop);
        this.client = client;
        this.source = source;
        this.group = loop.shared.lanes.roster.group(client);
        this.device = loop.shared.device(client);
        this.pacer = new Pacer(group, loop.shared.plan.seed(), client);
        this.publisher = group.active() ? loop.newPublisher(client, device, pacer) : null;
        this.subscriber = new Subscriber(loop, client, null, publisher);
        subscriber.expectFilters();
    }

    @Override
    public int number() {
        return client;
    }

    @Override
    public double start(double startMs, double turnMs) {
        plannedMs = turnMs;
        tryAt(turnMs);
        return turnMs;
    }

    @Override
    public void begin(@Nullable Stretch stretch) {
        if (publisher != null) {
            publisher.begin(stretch);
        }
    }

    @Override
    public boolean behind() {
        return publisher != null && publisher.behind();
    }

    @Override
    public boolean waiting() {
        return publisher != null && publisher.waiting();
    }

    @Override
    public void giveUp(Stretch stretch) {
        if (publisher != null) {
            publisher.giveUp(stretch);
        }
    }

    private void tryAt(double ms) {
        alarm.after(ms - loop.shared.nowMs(), this::open);
    }

    private Dialer.Route newRoute() {
        conversation = new Conversation(loop, publisher == null ? null : publisher.outbox, subscriber, this);
        return new Dialer.Route(loop.thread, source, conversation.handler);
    }

    private void open() {
        state = State.CONNECTING;
        alarm.after(
                loop.shared.deadlineMs,
                () -> ended(new Failure(Failure.Kind.CONNECTION, "no answer within the deadline")));
        Connection.Start start = sessionOnBroker ? Connection.Start.RESUME : Connection.Start.FRESH;
        channel = loop.shared.site.connect(
                device.withConnects(connects++),
                group.keepsSession() ? start : Connection.Start.PURGE,
                newRoute(),
                this);
        channel.reserveIds(InFlight.LAST_ID);
    }

    @Override
    public void connack(MqttConnAckMessage connack) {
        MqttChannel open = Objects.requireNonNull(channel);
        int code = Packets.reasonOf(connack);
        if (code != 0) {
            if (Refusals.ofIdentity(code)) {
                loop.shared.refused(Refusals.connect(device, connack));
            }
            refused("refused: " + Refusals.reason(connack), code);
            return;
        }

        sessionOnBroker = group.keepsSession();
        open.keepAlive(connack, group.keepAliveSeconds());
        connackMs = loop.readMs;
        subscriber
                .subscribing(connack.variableHeader().isSessionPresent(), loop.readMs)
                .forEach(address -> subscribe(open, loop.shared.topic(device, address), connack));
        readyIfSubscribed(open, connack);
    }

    private void subscribe(MqttChannel open, String filter, MqttConnAckMessage connack) {
        double sentMs = loop.shared.nowMs();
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
                loop.time(LoadLatency.SUBSCRIBE, null, client, sentMs, loop.readMs - sentMs);
                readyIfSubscribed(open, connack);
            }
        });
    }

    private void refused(String why, int code) {
        loop.refusal(code);
        ended(new Failure(Failure.Kind.BROKER, why));
    }

    /** A connect counts from its first try, and not from the one that succeeded. */
    private void readyIfSubscribed(MqttChannel open, MqttConnAckMessage connack) {
        if (!open.unanswered().isEmpty()) {
            return;
        }
        double nowMs = loop.shared.nowMs();
        alarm.cancel();
        if (ownAbsenceMs < nowMs) {
            loop.shared.ledger.ownDelays.add(ownAbsenceMs, nowMs + (nowMs - ownAbsenceMs));
            ownAbsenceMs = Double.POSITIVE_INFINITY;
        }
        loop.time(LoadLatency.CONNECT, null, client, plannedMs, connackMs - plannedMs);
        giveUpBacklog(nowMs);
        state = State.READY;
        failures = 0;
        loop.connected++;
        loop.started++;
        loop.awayByPlan -= dropped ? 1 : 0;
        dropped = false;
        Objects.requireNonNull(conversation).subscribed = true;
        subscriber.listening(nowMs);
        if (publisher != null) {
            publisher.connected(conversation.handler, connack, connects - 1);
        }
    }

    /** Whether it is away because the load dropped it, and not because the broker has failed it since. */
    private boolean awayByPlan() {
        return dropped && failures == 0;
    }

    @Override
    public void giveUpBacklog(double ms) {
        if (publisher != null) {
            publisher.skipTo(ms, awayByPlan());
        }
    }

    @Override
    public void drop() {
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
        alarm.after(lingerMs, () -> {
            state = State.DROPPING;
            // The answer to a ping shows that the broker has read all that gets no answer of its own.
            if (!group.filters().isEmpty()
                    || loop.shared.lanes.streamsOf(client).anyMatch(stream -> !stream.will() && stream.qos() == 0)) {
                Objects.requireNonNull(channel).ping();
            }
            alarm.after(awaitsAnswer() ? ConnectionHabits.LAST_WORDS_MS - lingerMs : 0, this::cut);
        });
    }

    private boolean awaitsAnswer() {
        return Objects.requireNonNull(channel).awaitsPong() || (publisher != null && publisher.outbox.waiting());
    }

    @Override
    public void mayWrite() {
        if (state == State.DROPPING && !awaitsAnswer()) {
            alarm.after(0, this::cut);
        }
        if (publisher != null) {
            publisher.send();
        }
    }

    @Override
    public void unasked(MqttMessageType type) {
        loop.error("an acknowledgement came twice, or unasked");
    }

    private void cut() {
        double nowMs = loop.shared.nowMs();
        // What it must send again is held up by our own drop.
        ownAbsenceMs = publisher != null && !publisher.outbox.empty() && group.keepsSession() ? nowMs : ownAbsenceMs;
        Wills.expect(loop, client, device.withConnects(connects - 1));
        close();
        start(nowMs, nowMs + pacer.backOffMs(0));
        subscriber.keptAway(nowMs, plannedMs);
    }

    @Override
    public boolean undecidedSince(double ms) {
        return (state == State.CONNECTING && awayByPlan()) || silentSince(ms);
    }

    @Override
    public boolean presentSince(double ms) {
        return state == State.READY ? heardMs() >= ms : awayByPlan();
    }

    @Override
    public void callUnlessHeardSince(double ms) {
        if (silentSince(ms)) {
            Objects.requireNonNull(channel).ping();
        }
    }

    private double heardMs() {
        return Objects.requireNonNull(conversation).heardMs;
    }

    private boolean silentSince(double ms) {
        return state == State.READY && heardMs() < ms;
    }

    @Override
    public boolean heardSince(double ms) {
        return state == State.READY && heardMs() >= ms;
    }

    @Override
    public boolean deaf() {
        return state != State.READY && !group.filters().isEmpty();
    }

    @Override
    public void ended(Failure failure) {
        if (failure.kind() == Failure.Kind.MACHINE) {
            loop.shared.fail(failure);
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
        double nextMs = nowMs + pacer.backOffMs(failures + (dropped ? 1 : 0));
        failures++;
        plannedMs = connecting ? plannedMs : nextMs;
        tryAt(nextMs);
    }

    private boolean connected() {
        return state == State.READY || state == State.LINGERING || state == State.DROPPING;
    }

    private void close() {
        alarm.cancel();
        if (connected()) {
            loop.connected--;
            loop.started--;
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

    @Override
    public void leave() {
        if (channel != null && connected()) {
            Wills.leave(channel, device.withConnects(connects - 1));
        }
        close();
        state = State.GONE;
        purge = sessionOnBroker ? new Purge(loop, device, newRoute()) : null;
    }

    @Override
    public void rehearse() {
        purge = new Purge(loop, device, newRoute());
    }

    @Override
    public boolean leftSessionBehind() {
        return sessionOnBroker && !(state == State.GONE && purge != null && purge.succeeded);
    }

    @Override
    public void drain() {
        if (conversation != null) {
            conversation.handler.resume();
        }
    }

    @Override
    public void disconnected(int reason, String why) {
        refused("disconnected by the broker: " + why, reason);
    }

    @Override
    public void unexpected(@Nullable MqttMessageType type) {
        ended(Reasons.ofUnexpected(type, loop.shared.site.protocol()));
    }
}
