package org.brokercast.engine.session;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import java.net.InetAddress;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.brokercast.engine.drive.Conversation;
import org.brokercast.engine.drive.LoadLoop;
import org.brokercast.engine.drive.Purge;
import org.brokercast.engine.drive.Site;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.NettyConnection;
import org.brokercast.engine.mqtt.PahoConnection;
import org.brokercast.engine.mqtt.Reasons;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.lifecycle.Efsm;
import org.brokercast.model.lifecycle.FeatureTracker;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.session.Answer;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Group;
import org.jspecify.annotations.Nullable;

/** One client's side of the wire: sends an operation, checks the answer against the EFSM, and times it. */
@SuppressWarnings("FutureReturnValueIgnored") // The loop reports what its tasks throw.
final class OperationTimer implements Connection.Listener, Conversation.Owner {
    private static final double RETRY_PAUSE_MS = 5;
    private static final double LONGEST_RETRY_PAUSE_MS = 100;

    /** Whether the client has been told to leave for good. */
    boolean leaving;

    private final SessionLoop sessions;
    private final LoadLoop loop;
    private final SessionClient owner;
    private final FeatureTracker features;
    private final int index;
    private final Group group;
    private final @Nullable InetAddress source;
    private final Publishes publishes;
    private Subscriptions subscriptions;
    private Device device;
    private int generation;
    private @Nullable Connection connection;
    private @Nullable Conversation conversation;
    private boolean connected;

    /** The operation under way, unless it is a publish. */
    private @Nullable LiveCall pending;

    private final Set<LiveCall> underWay = new LinkedHashSet<>(2);

    /** Of a retry, or of a drop that lingers. */
    private @Nullable Future<?> timer;

    /** What has ended the last connection, until the next is opened. */
    private @Nullable Failure broken;

    private double heardMs = Double.NEGATIVE_INFINITY;

    OperationTimer(SessionLoop sessions, SessionClient owner, int index, @Nullable InetAddress source) {
        this.sessions = sessions;
        this.loop = sessions.loop;
        this.owner = owner;
        this.features = sessions.all.features();
        this.index = index;
        this.group = sessions.all.roster().group(index);
        this.source = source;
        this.device = loop.shared.device(index, 0);
        this.publishes = new Publishes(sessions, owner, index, device);
        this.subscriptions = new Subscriptions(sessions, index);
    }

    private double nowMs() {
        return loop.shared.nowMs();
    }

    /** Takes a client id of which the broker knows nothing. One that the profile chose stays, and tidying has removed its session. */
    void renew() {
        if (generation++ > 0) {
            device = loop.shared.device(index, generation);
            subscriptions.discard(nowMs());
            subscriptions = new Subscriptions(sessions, index);
        }
    }

    void send(LiveCall call) {
        Operation operation = call.operation;
        Efsm state = features.client(index);
        call.expected = state.expects(operation);
        call.connectedBefore = state.connected();
        if (operation == Operation.UNSUBSCRIBE) {
            subscriptions.unsubscribe(addressOf(call.topic), call.sentMs);
        } else if (operation == Operation.SUBSCRIBE) {
            subscriptions.ask(addressOf(call.topic), owner.counts(call), call.sentMs);
        } else if (operation == Operation.DISCONNECT) {
            leaveTopics(call.sentMs);
        }
        features.begin(index, operation, call.topic, call.payloadBytes, call.features);
        underWay.add(call);
        sessions.underWay.add(call);
        pending = operation == Operation.PUBLISH ? null : call;
        Failure lost = broken;
        if (operation != Operation.CONNECT && lost != null) {
            loop.soon(() -> finish(call, call.sentMs, lost));
            return;
        }
        switch (operation) {
            case CONNECT -> connect(call);
            case SUBSCRIBE -> open().subscribe(loop.shared.topic(device, addressOf(call.topic)), group.qos());
            case UNSUBSCRIBE -> open().unsubscribe(loop.shared.topic(device, addressOf(call.topic)));
            case DISCONNECT -> open().disconnect();
            case PUBLISH -> publish(call);
        }
    }

    private void connect(LiveCall call) {
        if (connected) {
            hangUp();
        }
        broken = null;
        Connection.Start start = call.phase == Phase.TIDY || !group.keepsSession()
                ? Connection.Start.PURGE
                : call.expected == Answer.RESUMED_SESSION ? Connection.Start.RESUME : Connection.Start.FRESH;
        Site site = loop.shared.site;
        connection = site.library(device, start, loop.thread, this)
                .map(Connection.class::cast)
                .orElseGet(() -> {
                    Dialer.Route route = newRoute();
                    return new NettyConnection(
                            site.protocol(),
                            device,
                            start,
                            this,
                            listener -> site.connect(device, start, route, listener));
                });
    }

    private Dialer.Route newRoute() {
        conversation = new Conversation(loop, publishes.outbox, subscriptions.subscriber, this);
        return new Dialer.Route(loop.thread, source, conversation.handler);
    }

    private void publish(LiveCall call) {
        publishes.add(call);
        if (connection instanceof PahoConnection library) {
            publishes.send(library);
        } else if (conversation != null) {
            publishes.send(conversation.handler);
            conversation.handler.flush();
        }
    }

    private Connection open() {
        return Objects.requireNonNull(connection);
    }

    @Override
    public void mayWrite() {
        if (connected && conversation != null) {
            conversation.subscribed = pending == null;
            publishes.send(conversation.handler);
        }
    }

    @Override
    public void unasked(MqttMessageType type) {
        failed(Reasons.ofUnexpected(type, loop.shared.site.protocol()));
    }

    @Override
    public void accepted(MqttConnAckMessage connack) {
        publishes.outbox.connected(connack, 0);
    }

    @Override
    public void refused(int reason) {
        loop.refusal(reason);
        if (pending != null) {
            pending.refused = true;
        }
    }

    void refused(LiveCall publish, int reason) {
        publish.refused = true;
        finish(publish, loop.readMs, Reasons.ofAnswer(Answer.PUBLISHED, reason).orElseThrow());
    }

    @Override
    public void dismissed(int reason) {
        loop.refusal(reason);
    }

    @Override
    public void granted(int qos) {
        if (qos < group.qos()) {
            refused(qos);
            failed(new Failure(Failure.Kind.BROKER, "granted QoS " + qos + " where " + group.qos() + " was asked for"));
        }
    }

    @Override
    public void answered(Answer answer) {
        LiveCall call = Objects.requireNonNull(pending);
        boolean connack = call.operation == Operation.CONNECT;
        // RabbitMQ keeps a session only with its subscriptions. Where there were none, nothing was lost.
        boolean emptySession =
                answer == Answer.NEW_SESSION && features.client(index).subscriptions() == 0;
        if (answer != call.expected && !emptySession && !(connack && group.standing())) {
            failed(new Failure(Failure.Kind.BROKER, "expected " + call.expected + " but the answer was " + answer));
            return;
        }
        call.answeredMs = nowMs();
        heardMs = answer == Answer.CLOSED ? heardMs : call.answeredMs;
        if (connack) {
            connected = true;
            loop.connected++;
            subscriptions.connected(answer == Answer.RESUMED_SESSION, heardMs);
        }
        if (answer == Answer.NEW_SESSION) {
            // A client that only publishes subscribes again, and the ledger tells what the lost session has cost.
            features.forget(index);
        } else if (answer == Answer.CLOSED) {
            close();
        }
        finishIfDone(call);
    }

    @Override
    public void received(String topic, int qos, boolean retained, byte[] payload) {
        heardMs = loop.reading();
        subscriptions.subscriber.released(0);
        subscriptions.subscriber.message(loop.incoming.of(topic, qos, retained, payload));
    }

    @Override
    public void failed(Failure failure) {
        LiveCall oldest = underWay.isEmpty() ? null : underWay.iterator().next();
        if (failure.kind() == Failure.Kind.MACHINE) {
            loop.shared.fail(failure);
        } else if (oldest != null && failure.kind() == Failure.Kind.THROTTLED) {
            // The wait and the next try are part of the connect's latency, and end at its deadline.
            timer = loop.after(
                    Math.min(LONGEST_RETRY_PAUSE_MS, RETRY_PAUSE_MS * ++oldest.throttled), () -> connect(oldest));
        } else {
            if (connected && (oldest == null || !oldest.refused)) {
                loop.count(Tally.Count.CONNECTIONS_LOST);
            }
            if (oldest != null) {
                finish(oldest, nowMs(), failure);
            } else {
                breakOff(failure);
                owner.broke(nowMs());
            }
        }
    }

    /** Fails an operation that is past the deadline. */
    void expire(LiveCall call, double nowMs) {
        // A connection that answered, and that nobody has closed, could have brought what is missing.
        heardMs = call.answered() ? nowMs : heardMs;
        finish(call, nowMs, new Failure(Failure.Kind.CONNECTION, Failure.Cause.TIMED_OUT, call.timeOutMessage()));
    }

    void finishIfDone(LiveCall call) {
        if (call.done()) {
            boolean late = call.endMs() - call.startMs > loop.shared.deadlineMs;
            finish(call, call.endMs(), late ? Failure.LATE : null);
        }
    }

    private void finish(LiveCall call, double endMs, @Nullable Failure failure) {
        if (!underWay.contains(call)) {
            return;
        }
        remove(call, failure == null);
        if (failure != null) {
            breakOff(failure);
        } else if (call.operation == Operation.SUBSCRIBE) {
            subscriptions.join(addressOf(call.topic), nowMs());
        } else if (call.operation == Operation.CONNECT) {
            Efsm state = features.client(index);
            for (int i = 0; i < state.subscriptions(); i++) {
                subscriptions.join(addressOf(state.subscription(i)), nowMs());
            }
        }
        owner.finished(call, endMs, failure);
    }

    /** Ends an operation whose connection another one's failure has closed, and returns that failure. */
    Failure giveUp(LiveCall call) {
        remove(call, false);
        return Objects.requireNonNull(broken);
    }

    private void remove(LiveCall call, boolean success) {
        pending = null;
        underWay.remove(call);
        sessions.underWay.remove(call);
        if (call.publication != null) {
            sessions.audience.close(call.publication);
        }
        features.end(index, call.operation, call.topic, call.payloadBytes, success);
    }

    private void breakOff(Failure failure) {
        broken = failure;
        close();
        leaveTopics(heardMs());
        features.leave(index);
    }

    /** A listener never means to leave before the end, so what it misses while it is cut off counts as lost. */
    private void leaveTopics(double workedMs) {
        if (group.active()) {
            subscriptions.left(nowMs(), workedMs);
        } else if (leaving) {
            release();
        } else {
            IntStream.range(0, group.filters().size())
                    .forEach(filter -> subscriptions.join(addressOf(filter), nowMs()));
        }
    }

    /** Loses its connection without a word, once it has read what is due to it. */
    void cut(double backMs) {
        double lingerMs = subscriptions.any() ? subscriptions.subscriber.absent() : 0;
        subscriptions.leaving(nowMs());
        timer = loop.after(Math.min(lingerMs, backMs - nowMs()), this::hangUp);
    }

    private void hangUp() {
        close();
        subscriptions.left(nowMs(), heardMs());
    }

    private void close() {
        abort();
        loop.connected -= connected ? 1 : 0;
        connected = false;
        publishes.disconnected(group.standing() && group.keepsSession() && conversation != null);
    }

    void abort() {
        if (timer != null) {
            timer.cancel(false);
        }
        if (connection != null) {
            connection.abort();
        }
    }

    /** Nothing is due to this client any more. */
    void release() {
        subscriptions.discard(nowMs());
    }

    /** A client that is away between two connections of a session does not come back. */
    void drain() {
        if (conversation != null) {
            conversation.handler.resume();
        }
        if (!connected && pending == null && !group.standing()) {
            release();
        }
    }

    void giveUp(Stretch ended) {
        publishes.outbox.giveUp();
        loop.tally.add(
                Tally.Count.SMALL_WINDOWS, group.pipelined() && publishes.outbox.windowTooSmallIn(ended) ? 1 : 0);
    }

    void rehearse() {
        new Purge(loop, device, newRoute());
    }

    boolean waiting() {
        return !underWay.isEmpty();
    }

    double heardMs() {
        return conversation == null ? heardMs : Math.max(heardMs, conversation.heardMs);
    }

    private int addressOf(int subscription) {
        return features.topics().address(index, Operation.SUBSCRIBE, subscription);
    }
}
