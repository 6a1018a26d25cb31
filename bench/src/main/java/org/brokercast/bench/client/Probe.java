package org.brokercast.bench.client;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.brokercast.model.Units;
import org.brokercast.model.session.Answer;
import org.brokercast.model.session.Payload;
import org.jspecify.annotations.Nullable;

/** A short visit that leaves nothing on the broker: it connects and, if asked, sends itself one message. */
final class Probe implements Connection.Listener {
    private final @Nullable String topic;
    private final int qos;
    private final CompletableFuture<Optional<Failure>> outcome = new CompletableFuture<>();
    private @Nullable Connection connection;
    private volatile String awaited = "no CONNACK came within %s";
    private volatile Limits limits = Limits.NONE;
    private boolean acknowledged;
    private boolean delivered;

    /** A visit that only connects. */
    Probe() {
        this(null, 0);
    }

    /** A visit that subscribes to a topic at a QoS, and publishes to it. */
    Probe(@Nullable String topic, int qos) {
        this.qos = qos;
        this.topic = topic;
    }

    /** Returns why the visit failed, or nothing where it went well. */
    Optional<Failure> run(Executor loop, Function<Probe, Connection> connect, Duration patience) {
        loop.execute(() -> connection = connect.apply(this));
        try {
            return outcome.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException e) {
            return Optional.of(new Failure(
                    Failure.Kind.CONNECTION, Units.format(awaited, Units.plain(Units.toMs(patience) / 1000) + "s")));
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        } finally {
            loop.execute(() -> open().abort());
        }
    }

    Limits limits() {
        return limits;
    }

    @Override
    public void limits(Limits announced) {
        limits = announced;
    }

    @Override
    public void granted(int grantedQos) {
        // MQTT 3.1.1 has no other way to say that a QoS is not offered.
        if (grantedQos < qos) {
            limits = new Limits(
                    grantedQos,
                    limits.maximumPacketBytes(),
                    limits.receiveMaximum(),
                    limits.retains(),
                    limits.wildcards());
        }
    }

    @Override
    public void answered(Answer answer) {
        if (answer == Answer.CLOSED) {
            outcome.complete(Optional.empty());
        } else if (topic == null) {
            open().disconnect();
        } else if (answer == Answer.SUBSCRIBED) {
            awaited = "a publish got no answer within %s";
            open().publish(topic, new byte[Payload.LEAST_BYTES], Math.min(1, limits.maximumQos()));
        } else if (answer == Answer.PUBLISHED) {
            // MQTT 3.1.1 has no way to refuse a publish, so a broker drops a forbidden one in silence.
            awaited =
                    "topic denied, it seems: a message was taken but not delivered within %s. " + Reasons.TOPIC_REMEDY;
            acknowledged = true;
            leaveIfDone();
        } else {
            awaited = "no SUBACK came within %s";
            open().subscribe(topic, Math.min(qos, limits.maximumQos()));
        }
    }

    @Override
    public void received(ByteBuffer payload) {
        delivered = true;
        leaveIfDone();
    }

    @Override
    public void failed(Failure failure) {
        outcome.complete(Optional.of(failure));
    }

    private void leaveIfDone() {
        if (acknowledged && delivered) {
            open().disconnect();
        }
    }

    private Connection open() {
        return Objects.requireNonNull(connection);
    }
}
