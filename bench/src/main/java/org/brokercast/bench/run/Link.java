package org.brokercast.bench.run;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.brokercast.bench.client.Connection;
import org.brokercast.bench.client.Failure;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Answer;
import org.brokercast.model.session.Efsm;
import org.brokercast.model.session.Group;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Step;
import org.jspecify.annotations.Nullable;

/** One client's side of the wire: sends an operation, checks the answer against the EFSM, and times it. */
final class Link implements Connection.Listener {
    private static final double RETRY_PAUSE_MS = 5;
    private static final double LONGEST_RETRY_PAUSE_MS = 100;

    private final CaseRun run;
    private final Client client;
    private final int index;
    private final Group group;
    private final Deliveries.Inbox inbox;
    private String clientId = "";
    private @Nullable Connection connection;
    private @Nullable Attempt attempt;
    private @Nullable Future<?> retry;
    private @Nullable Failure lostWhileIdle;

    Link(CaseRun run, Client client, int index) {
        this.run = run;
        this.client = client;
        this.index = index;
        this.inbox = run.deliveries.newInbox();
        this.group = run.roster.group(index);
    }

    /** Takes a client id of which the broker knows nothing. */
    void renew() {
        clientId = run.nextClientId();
        inbox.renew();
        run.load.forget(index);
    }

    /** Sends an operation. It has a time at which it was due if it keeps to a fixed rate. */
    void send(Step step, Row.Place place, Attempt.@Nullable Due due) {
        Operation operation = step.operation();
        if (operation == Operation.CONNECT && place.phase() == Phase.TIDY) {
            run.load.forget(index);
        }
        Efsm state = run.load.client(index);
        Attempt next = new Attempt(step, place, state);
        attempt = next;
        int address = operation.hasTopic() ? addressOf(operation, step.topic()) : Step.NO_TOPIC;
        if (operation == Operation.UNSUBSCRIBE) {
            run.deliveries.leave(inbox, address, System.nanoTime());
        } else if (operation == Operation.DISCONNECT) {
            leaveTopics();
        }
        run.load.begin(index, operation, step.topic(), step.payloadBytes(), next.features);
        String topic = operation.hasTopic() ? run.topicName(address) : "";
        byte[] payload =
                operation == Operation.PUBLISH ? run.payload(Deliveries.idOf(place), step.payloadBytes()) : new byte[0];
        // A message that is never sent is due to nobody.
        if (operation == Operation.PUBLISH && lostWhileIdle == null) {
            next.publication = run.deliveries.open(
                    Deliveries.idOf(place), address, due == null ? System.nanoTime() : due.nanos(), this::finishIfDone);
        }
        run.waiting.add(this);
        next.start(System.nanoTime(), due);
        next.lagAtSendNanos = run.lag.read(next.sentNanos);
        if (operation != Operation.CONNECT && lostWhileIdle != null) {
            failed(lostWhileIdle);
        } else {
            transmit(next, topic, payload);
        }
    }

    private void transmit(Attempt next, String topic, byte[] payload) {
        int qos = group.qos();
        switch (next.step.operation()) {
            case CONNECT -> {
                lostWhileIdle = null;
                connection = run.dialer.connect(index, clientId, startOf(next), group.keepAliveSeconds(), this);
            }
            case SUBSCRIBE -> open().subscribe(topic, qos);
            case PUBLISH -> open().publish(topic, payload, qos);
            case UNSUBSCRIBE -> open().unsubscribe(topic);
            case DISCONNECT -> open().disconnect();
        }
    }

    private static Connection.Start startOf(Attempt connect) {
        if (connect.place.phase() == Phase.TIDY) {
            return Connection.Start.PURGE;
        }
        return connect.expected == Answer.RESUMED_SESSION ? Connection.Start.RESUME : Connection.Start.FRESH;
    }

    private Connection open() {
        return Objects.requireNonNull(connection);
    }

    @Override
    public void granted(int qos) {
        if (qos < group.qos()) {
            failed(new Failure(Failure.Kind.BROKER, "granted QoS " + qos + " where " + group.qos() + " was asked for"));
        }
    }

    @Override
    public void answered(Answer answer) {
        long now = System.nanoTime();
        run.guarded(() -> onAnswer(answer, now));
    }

    private void onAnswer(Answer answer, long now) {
        Attempt current = Objects.requireNonNull(attempt);
        if (answer != current.expected) {
            failed(new Failure(Failure.Kind.BROKER, "expected " + current.expected + " but the answer was " + answer));
            return;
        }
        current.answered = true;
        current.answeredNanos = now;
        if (answer != Answer.CLOSED) {
            run.heardFromBroker(now);
        }
        finishIfDone();
    }

    @Override
    public void received(ByteBuffer payload) {
        if (payload.remaining() >= Long.BYTES && run.mayHaveSent(payload.getLong(payload.position()))) {
            long now = System.nanoTime();
            run.guarded(() -> run.deliveries.arrived(payload.getLong(), inbox, now));
        }
    }

    @Override
    public void failed(Failure failure) {
        long now = System.nanoTime();
        run.guarded(() -> onFailure(failure, now));
    }

    private void onFailure(Failure failure, long now) {
        if (failure.kind() == Failure.Kind.MACHINE) {
            run.end.complete(Optional.of(failure));
        } else if (attempt == null) {
            lostWhileIdle = failure;
            hangUp();
            client.dropped();
        } else if (failure.kind() == Failure.Kind.THROTTLED) {
            retryLater(attempt);
        } else {
            finish(attempt, now, failure);
        }
    }

    /** The wait and the next try are part of the connect's latency, and end at its deadline. */
    private void retryLater(Attempt connect) {
        retry = run.after(
                Math.min(LONGEST_RETRY_PAUSE_MS, RETRY_PAUSE_MS * ++connect.throttled),
                () -> transmit(connect, "", new byte[0]));
    }

    /** Fails the operation under way if it is past the deadline, and says whether it was. */
    boolean expire(long nowNanos) {
        Attempt current = Objects.requireNonNull(attempt);
        if (nowNanos - current.sentNanos <= run.deadlineNanos) {
            return false;
        }
        finish(current, nowNanos, new Failure(Failure.Kind.CONNECTION, current.timeOutMessage()));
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
        Attempt current = attempt;
        if (current != null && current.done()) {
            boolean late = current.endNanos() - current.startNanos > run.deadlineNanos;
            finish(
                    current,
                    current.endNanos(),
                    late ? new Failure(Failure.Kind.CONNECTION, Row.Outcome.TIMED_OUT) : null);
        }
    }

    private void finish(Attempt done, long endNanos, @Nullable Failure failure) {
        attempt = null;
        run.waiting.remove(this);
        Step step = done.step;
        if (done.publication != null) {
            run.deliveries.close(done.publication);
        }
        run.load.end(index, step.operation(), step.topic(), step.payloadBytes(), failure == null);
        if (failure != null) {
            hangUp();
        } else if (step.operation() == Operation.SUBSCRIBE) {
            run.deliveries.join(inbox, addressOf(step.operation(), step.topic()));
        } else if (step.operation() == Operation.CONNECT) {
            forEachSubscription(address -> run.deliveries.join(inbox, address));
        }
        long durationNanos = endNanos - done.startNanos;
        Row.Outcome outcome = new Row.Outcome(
                durationNanos / 1e6,
                failure == null,
                failure == null ? done.remark() : failure.message(),
                run.load.activeRequests(),
                done.publication == null ? 0 : done.publication.receivers(),
                Math.min(durationNanos, run.lag.read(System.nanoTime()) - done.lagAtSendNanos + done.timerLagNanos)
                        / 1e6,
                (done.sentNanos - done.startNanos) / 1e6,
                failure == null && done.publication != null && done.publication.censored(),
                done.answered ? (done.answeredNanos - done.startNanos) / 1e6 : durationNanos / 1e6,
                durationNanos / 1e6);
        Row row = run.censoredLatencies.estimate(new Row(
                done.place,
                step.operation(),
                done.connectedBefore,
                run.recordingMs(done.startNanos),
                done.features,
                outcome));
        run.log(row);
        client.ended(step.operation(), row.outcome());
        if (failure != null) {
            run.failed(failure, endNanos);
        }
    }

    private void hangUp() {
        abort();
        leaveTopics();
        run.load.leave(index);
    }

    /** A listener never means to leave before the end, so what it misses while it is cut off counts as lost. */
    private void leaveTopics() {
        if (group.active()) {
            forEachSubscription(address -> run.deliveries.leave(inbox, address, System.nanoTime()));
        } else if (run.stopping()) {
            release();
        } else {
            filters().forEach(address -> run.deliveries.join(inbox, address));
        }
    }

    /** Nothing is due to this client's filters any more. */
    void release() {
        filters().forEach(address -> run.deliveries.leave(inbox, address, System.nanoTime()));
    }

    private IntStream filters() {
        return IntStream.range(0, group.filters().size()).map(filter -> addressOf(Operation.SUBSCRIBE, filter));
    }

    private void forEachSubscription(IntConsumer action) {
        Efsm state = run.load.client(index);
        for (int i = 0; i < state.subscriptions(); i++) {
            action.accept(addressOf(Operation.SUBSCRIBE, state.subscription(i)));
        }
    }

    private int addressOf(Operation operation, int topic) {
        return run.load.topics().address(index, operation, topic);
    }
}
