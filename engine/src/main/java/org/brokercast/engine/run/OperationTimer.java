package org.brokercast.engine.run;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.brokercast.engine.ledger.Acceptance;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.publish.PayloadWriter;
import org.brokercast.model.lifecycle.Efsm;
import org.brokercast.model.lifecycle.FeatureTracker;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Answer;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Group;
import org.jspecify.annotations.Nullable;

/** One client's side of the wire: sends an operation, checks the answer against the EFSM, and times it. */
final class OperationTimer implements Connection.Listener {
    private static final long RETRY_PAUSE_NANOS = 5_000_000;
    private static final long LONGEST_RETRY_PAUSE_NANOS = 100_000_000;

    private final ClientContext context;
    private final CaseControl control;
    private final Set<OperationTimer> waiting;
    private final Owner owner;
    private final FeatureTracker load;
    private final Deliveries deliveries;
    private final int index;
    private final Group group;
    private final Deliveries.Subscriber subscriber;
    private Device device;
    private final PayloadWriter payloads;
    private @Nullable Connection connection;
    private @Nullable PendingOperation pending;
    private @Nullable Future<?> retry;
    private @Nullable Failure lostWhileIdle;
    private long heardNanos;
    private long published;

    /** Hears how the operations end. */
    interface Owner {
        void operationEnded(Operation operation, Row.Outcome outcome);

        /** The connection broke while no operation was under way. */
        void connectionLost();
    }

    /** It is in {@code waiting} while it has an operation under way. */
    OperationTimer(ClientContext context, Set<OperationTimer> waiting, Owner owner, int index, Group group) {
        this.context = context;
        this.control = context.control();
        this.load = context.load();
        this.deliveries = context.deliveries();
        this.waiting = waiting;
        this.owner = owner;
        this.index = index;
        this.group = group;
        this.subscriber = deliveries.subscriberOf(group);
        this.device = context.messages().device(index);
        this.payloads = context.messages().writer(index, device);
    }

    private long nanos() {
        return context.thread().nanos();
    }

    /** Takes a client id of which the broker knows nothing. One that the profile chose stays, and tidying has removed its session. */
    void renew() {
        device = context.messages().device(index);
        if (group.active()) {
            deliveries.discardSession(subscriber, nanos());
        }
    }

    /** Sends an operation. It has a time at which it was due if it keeps to a fixed rate. */
    void send(Step step, Row.Place place, PendingOperation.@Nullable PlannedTime due) {
        Operation operation = step.operation();

        Efsm state = load.client(index);
        PendingOperation next = new PendingOperation(step, place, state);
        pending = next;
        int address = operation.hasTopic() ? addressOf(operation, step.topic()) : Step.NO_TOPIC;
        if (operation == Operation.UNSUBSCRIBE) {
            deliveries.unsubscribe(subscriber, address, nanos());
        } else if (operation == Operation.SUBSCRIBE) {
            deliveries.subscribing(subscriber, address, place.phase() == Phase.MEASURE, nanos());
        } else if (operation == Operation.DISCONNECT) {
            leaveTopics(nanos());
        }
        load.begin(index, operation, step.topic(), step.payloadBytes(), next.features);
        String topic = operation.hasTopic() ? context.messages().topic(device, address) : "";
        byte[] payload = {};
        // A message that is never sent is due to nobody.
        if (operation == Operation.PUBLISH && lostWhileIdle == null) {
            long now = nanos();
            Publication.Sent sent = new Publication.Sent(
                    topic,
                    group.qos(),
                    device.message().retained(),
                    step.payloadBytes(),
                    due == null ? now : due.nanos());
            next.publication = deliveries.open(sent, CaseMessages.idOf(place), address, now, this::finishIfDone);
            payload = context.messages().payload(payloads, next.publication.stamp, step.payloadBytes(), published++);
        }
        waiting.add(this);
        next.start(nanos(), due);
        next.lagAtSendNanos = context.lag().read(next.sentNanos);
        if (operation != Operation.CONNECT && lostWhileIdle != null) {
            Failure lost = lostWhileIdle;
            control.guarded(() -> finish(next, nanos(), lost));
        } else {
            transmit(next, topic, payload);
        }
    }

    private void transmit(PendingOperation next, String topic, byte[] payload) {
        int qos = group.qos();
        switch (next.step.operation()) {
            case CONNECT -> {
                lostWhileIdle = null;
                connection = context.thread().connect(device, startOf(next), this);
            }
            case SUBSCRIBE -> open().subscribe(topic, qos);
            case PUBLISH -> open().publish(topic, payload, qos);
            case UNSUBSCRIBE -> open().unsubscribe(topic);
            case DISCONNECT -> open().disconnect();
        }
    }

    private Connection.Start startOf(PendingOperation connect) {
        if (connect.place.phase() == Phase.TIDY
                || group.setup().connection().session() == ConnectionHabits.SessionKind.CLEAN) {
            return Connection.Start.PURGE;
        }
        return connect.expected == Answer.RESUMED_SESSION ? Connection.Start.RESUME : Connection.Start.FRESH;
    }

    private Connection open() {
        return Objects.requireNonNull(connection);
    }

    @Override
    public void refused(int reason) {
        deliveries.refusal(reason);
        if (pending != null) {
            pending.refused = true;
        }
    }

    @Override
    public void dismissed(int reason) {
        deliveries.refusal(reason);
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
        long now = nanos();
        control.guarded(() -> onAnswer(answer, now));
    }

    private void onAnswer(Answer answer, long now) {
        PendingOperation current = Objects.requireNonNull(pending);
        // RabbitMQ keeps a session only with its subscriptions. Where there were none, nothing was lost.
        boolean emptySession = current.expected == Answer.RESUMED_SESSION
                && answer == Answer.NEW_SESSION
                && load.client(index).subscriptions() == 0;
        if (answer != current.expected && !emptySession) {
            failed(new Failure(Failure.Kind.BROKER, "expected " + current.expected + " but the answer was " + answer));
            return;
        }
        current.answered = true;
        current.answeredNanos = now;
        // A publish at QoS 0 is answered by our own socket.
        heardNanos = current.publication != null && group.qos() == 0 ? heardNanos : now;
        if (current.publication != null) {
            deliveries.answered(current.publication, Acceptance.ACCEPTED, now);
        }
        if (answer != Answer.CLOSED) {
            control.heardFromBroker(now);
        }
        finishIfDone();
    }

    @Override
    public void received(Connection.Message message) {
        long now = nanos();
        heardNanos = now;
        control.guarded(() -> context.messages().receive(message, deliveries, subscriber, now));
    }

    @Override
    public void failed(Failure failure) {
        long now = nanos();
        control.guarded(() -> onFailure(failure, now));
    }

    private void onFailure(Failure failure, long now) {
        if (failure.kind() == Failure.Kind.MACHINE) {
            control.end.complete(Optional.of(failure));
        } else if (pending == null) {
            deliveries.connectionLost();
            lostWhileIdle = failure;
            hangUp();
            owner.connectionLost();
        } else if (failure.kind() == Failure.Kind.THROTTLED) {
            retryLater(pending);
        } else {
            if (pending.refused && pending.publication != null) {
                deliveries.answered(pending.publication, Acceptance.REFUSED, now);
            } else if (!pending.refused && pending.step.operation() != Operation.CONNECT) {
                deliveries.connectionLost();
            }
            finish(pending, now, failure);
        }
    }

    /** The wait and the next try are part of the connect's latency, and end at its deadline. */
    private void retryLater(PendingOperation connect) {
        retry = context.after(
                Math.min(LONGEST_RETRY_PAUSE_NANOS, RETRY_PAUSE_NANOS * ++connect.throttled),
                () -> transmit(connect, "", new byte[0]));
    }

    /** Fails the operation under way if it is past the deadline, and says whether it was. */
    boolean expire(long nowNanos) {
        PendingOperation current = Objects.requireNonNull(pending);
        if (nowNanos - current.sentNanos <= control.deadlineNanos) {
            return false;
        }
        // A connection that answered, and that nobody has closed, could have brought what is missing.
        heardNanos = current.answered ? nowNanos : heardNanos;
        finish(
                current,
                nowNanos,
                new Failure(Failure.Kind.CONNECTION, Failure.Cause.TIMED_OUT, current.timeOutMessage()));
        return true;
    }

    void abort() {
        if (retry != null) {
            retry.cancel(false);
        }
        if (connection != null) {
            connection.abort();
        }
    }

    private void finishIfDone() {
        PendingOperation current = pending;
        if (current != null && current.done()) {
            boolean late = current.endNanos() - current.startNanos > control.deadlineNanos;
            finish(current, current.endNanos(), late ? Failure.LATE : null);
        }
    }

    private void finish(PendingOperation done, long endNanos, @Nullable Failure failure) {
        pending = null;
        waiting.remove(this);
        Step step = done.step;
        if (done.publication != null) {
            deliveries.close(done.publication, nanos());
        }
        load.end(index, step.operation(), step.topic(), step.payloadBytes(), failure == null);
        if (failure != null) {
            hangUp();
        } else if (step.operation() == Operation.SUBSCRIBE) {
            deliveries.join(subscriber, addressOf(step.operation(), step.topic()), nanos());
        } else if (step.operation() == Operation.CONNECT) {
            forEachSubscription(address -> deliveries.join(subscriber, address, nanos()));
        }
        long durationNanos = endNanos - done.startNanos;
        Row.Outcome outcome = new Row.Outcome(
                durationNanos / 1e6,
                failure == null
                        ? Row.Ending.SUCCEEDED
                        : failure.cause() == Failure.Cause.TIMED_OUT ? Row.Ending.TIMED_OUT : Row.Ending.REFUSED,
                failure == null ? done.remark() : failure.message(),
                load.activeRequests(),
                done.publication == null ? 0 : done.publication.receivers(),
                Math.min(durationNanos, context.lag().read(nanos()) - done.lagAtSendNanos + done.timerLagNanos) / 1e6,
                (done.sentNanos - done.startNanos) / 1e6,
                failure == null && done.publication != null && done.publication.censored(),
                done.answered ? (done.answeredNanos - done.startNanos) / 1e6 : durationNanos / 1e6,
                durationNanos / 1e6);
        Row row = control.log(new Row(
                done.place,
                step.operation(),
                done.connectedBefore,
                control.recordingMs(done.startNanos),
                done.features,
                outcome));

        owner.operationEnded(step.operation(), row.outcome());
        if (failure != null) {
            control.failed(failure, endNanos);
        }
    }

    private void hangUp() {
        abort();
        leaveTopics(heardNanos);
        load.leave(index);
    }

    /** A listener never means to leave before the end, so what it misses while it is cut off counts as lost. */
    private void leaveTopics(long workedNanos) {
        if (group.active()) {
            forEachSubscription(address -> deliveries.disconnect(subscriber, address, nanos(), workedNanos));
        } else if (control.stopping()) {
            release();
        } else {
            filters().forEach(address -> deliveries.join(subscriber, address, nanos()));
        }
    }

    /** Nothing is due to this client's filters any more. */
    void release() {
        filters().forEach(address -> deliveries.unsubscribe(subscriber, address, nanos()));
        if (group.active()) {
            deliveries.discardSession(subscriber, nanos());
        }
    }

    private IntStream filters() {
        return IntStream.range(0, group.filters().size()).map(filter -> addressOf(Operation.SUBSCRIBE, filter));
    }

    private void forEachSubscription(IntConsumer action) {
        Efsm state = load.client(index);
        for (int i = 0; i < state.subscriptions(); i++) {
            action.accept(addressOf(Operation.SUBSCRIBE, state.subscription(i)));
        }
    }

    private int addressOf(Operation operation, int topic) {
        return load.topics().address(index, operation, topic);
    }
}
