package org.brokercast.engine.mqtt;

import io.netty.channel.ChannelFutureListener;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.brokercast.model.Units;
import org.brokercast.model.session.Answer;
import org.brokercast.model.workload.Payload;
import org.jspecify.annotations.Nullable;

/** A short visit that leaves nothing on the broker: it connects and, if asked, sends itself a message. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the connection, and that is reported.
public final class Probe implements MqttChannel.Listener {
    /** A subscription may take effect only after its SUBACK, so a message that has not come by then is sent again. */
    public static final Duration REPEAT = Duration.ofMillis(250);

    private final ConnectRequest request;
    private final ScheduledExecutorService loop;
    private final @Nullable String topic;
    private final int qos;
    private final CompletableFuture<Optional<Failure>> outcome = new CompletableFuture<>();
    private @Nullable MqttChannel channel;
    private volatile String awaited = "no CONNACK came within %s";
    private volatile Limits limits = Limits.NONE;
    private volatile boolean subscribing;
    private boolean acknowledged;
    private boolean delivered;
    private boolean leaving;

    /** With a topic, it subscribes to that at a QoS, and publishes to it. */
    Probe(ConnectRequest request, ScheduledExecutorService loop, @Nullable String topic, int qos) {
        this.request = request;
        this.loop = loop;
        this.topic = topic;
        this.qos = qos;
    }

    /** Returns why the visit failed, or nothing where it went well. */
    Optional<Failure> run(Function<ConnectRequest, MqttChannel> connect, Duration patience) {
        loop.execute(() -> channel = connect.apply(request));
        try {
            return outcome.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException e) {
            return Optional.of(new Failure(
                    Failure.Kind.CONNECTION, Units.format(awaited, Units.plain(Units.toMs(patience) / 1000) + "s")));
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        } finally {
            loop.execute(() -> {
                leaving = true;
                open().abort();
            });
        }
    }

    Limits limits() {
        return limits;
    }

    /** Whether a subscription at QoS 2 got no answer at all, which is how AWS IoT Core declines it. */
    boolean ignoredAtQos2() {
        return !outcome.isDone() && subscribing && Math.min(qos, limits.maximumQos()) == 2;
    }

    @Override
    public void connack(MqttConnAckMessage connack) {
        if (Packets.reasonOf(connack) != 0) {
            fail(Reasons.ofConnect(request, connack));
            return;
        }
        open().keepAlive(connack, request.device().keepAliveSeconds());
        limits = Limits.of(connack);
        if (topic == null) {
            leave();
        } else {
            subscribe(topic);
        }
    }

    private void subscribe(String own) {
        awaited = "no SUBACK came within %s";
        subscribing = true;
        open().subscribe(
                        own,
                        Math.min(qos, limits.maximumQos()),
                        (type, granted) -> Reasons.ofAnswer(Answer.SUBSCRIBED, granted)
                                .ifPresentOrElse(this::fail, () -> {
                                    // MQTT 3.1.1 has no other way to say that a QoS is not offered.
                                    limits = granted < qos ? limits.atMostQos(granted) : limits;
                                    subscribing = false;
                                    awaited = "a publish got no answer within %s";
                                    publish(own);
                                }));
    }

    private void publish(String own) {
        if (leaving) {
            return;
        }
        byte[] payload = new byte[Payload.STAMP_BYTES];
        if (limits.maximumQos() == 0) {
            open().publishAtMostOnce(own, payload, false);
            published(own);
        } else {
            open().publish(
                            own,
                            payload,
                            1,
                            false,
                            false,
                            (type, reason) -> Reasons.ofAnswer(Answer.PUBLISHED, reason)
                                    .ifPresentOrElse(this::fail, () -> published(own)));
        }
    }

    private void published(String own) {
        // MQTT 3.1.1 has no way to refuse a publish, so a broker drops a forbidden one in silence.
        awaited = "topic denied, it seems: a message was taken but not delivered within %s. " + Reasons.TOPIC_REMEDY;
        acknowledged = true;
        if (delivered) {
            leave();
        } else {
            loop.schedule(() -> publish(own), REPEAT.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    @Override
    public void message(MqttPublishMessage message) {
        open().acknowledge(
                        message.fixedHeader().qosLevel().value(),
                        message.variableHeader().packetId());
        delivered |= !message.fixedHeader().isRetain();
        if (acknowledged && delivered) {
            leave();
        }
    }

    @Override
    public void unexpected(@Nullable MqttMessageType type) {
        fail(Reasons.ofUnexpected(type, request.protocol()));
    }

    @Override
    public void ended(Failure failure) {
        outcome.complete(leaving && failure.equals(Failure.CLOSED) ? Optional.empty() : Optional.of(failure));
    }

    private void leave() {
        leaving = true;
        open().disconnect().addListener(ChannelFutureListener.CLOSE);
    }

    private void fail(Failure failure) {
        open().abort();
        outcome.complete(Optional.of(failure));
    }

    private MqttChannel open() {
        return Objects.requireNonNull(channel);
    }
}
