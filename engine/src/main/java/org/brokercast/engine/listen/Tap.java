package org.brokercast.engine.listen;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Limits;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.mqtt.Reasons;
import org.brokercast.model.MachineException;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.capture.Capture;
import org.brokercast.model.capture.Sighting;
import org.brokercast.model.workload.Group;
import org.jspecify.annotations.Nullable;

/** One connection with a clean session, a made-up id and one subscription. It fills a capture on the dialer's thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the connection, and that is reported.
final class Tap implements MqttChannel.Listener {
    private static final Duration PAUSE = Duration.ofMillis(20);

    /** A broker drops what its subscriber is too slow for, and by default lets only a few messages wait for an answer. */
    private static final int RECEIVE_MAXIMUM = Packets.LAST_ID;

    private final Dialer dialer;
    private final Capture capture;
    private final int wantedQos;
    private final Sighting sighting = new Sighting();
    private final AtomicLong heard = new AtomicLong();
    private @Nullable MqttChannel channel;
    private volatile @Nullable Failure failure;
    private volatile boolean connected;
    private volatile int grantedQos = -1;
    private long startNanos;
    private long endNanos;
    private boolean over;

    private Tap(Dialer dialer, Capture capture, int wantedQos) {
        this.dialer = dialer;
        this.capture = capture;
        this.wantedQos = wantedQos;
    }

    static Tap open(Dialer dialer, Capture capture, int qos) {
        Tap tap = new Tap(dialer, capture, qos);
        MqttProperties properties = new MqttProperties();
        properties.add(new MqttProperties.IntegerProperty(
                MqttProperties.MqttPropertyType.RECEIVE_MAXIMUM.value(), RECEIVE_MAXIMUM));
        MqttMessageBuilders.ConnectBuilder connect = Packets.connect(
                        dialer.protocol(), dialer.access().newClientId(), true, Group.KEEP_ALIVE_SECONDS, 0)
                .properties(properties);
        dialer.thread().execute(() -> tap.channel = dialer.channel(0, connect, null, tap));
        return tap;
    }

    @Override
    public void connack(MqttConnAckMessage connack) {
        int code = Packets.reasonOf(connack);
        if (code != 0) {
            ended(new Failure(
                    Failure.Kind.BROKER,
                    Reasons.causeOf(code),
                    "connect refused: " + Reasons.words(connack) + ". Check the login, which " + Setting.USERNAME
                            + " and " + Setting.PASSWORD_ENV + " give"));
            return;
        }
        connected = true;
        MqttChannel open = Objects.requireNonNull(channel);
        open.keepAlive(connack, Group.KEEP_ALIVE_SECONDS);
        MqttSubscriptionOption options = new MqttSubscriptionOption(
                MqttQoS.valueOf(Math.min(wantedQos, Limits.of(connack).maximumQos())),
                false,
                dialer.protocol() == Protocol.V5,
                MqttSubscriptionOption.RetainedHandlingPolicy.SEND_AT_SUBSCRIBE);
        String filter = dialer.access().topicPrefix() + "#";
        startNanos = System.nanoTime();
        open.request(
                id -> MqttMessageBuilders.subscribe()
                        .messageId(id)
                        .addSubscription(filter, options)
                        .build(),
                MqttMessageType.SUBACK,
                (type, granted) -> {
                    if (granted < Packets.FIRST_ERROR) {
                        grantedQos = granted;
                    } else {
                        ended(new Failure(
                                Failure.Kind.BROKER,
                                "it refused the subscription to '" + filter + "'. Give a login that may read it, or a "
                                        + Setting.TOPIC_PREFIX + " that its ACL allows"));
                    }
                });
    }

    @Override
    public void message(MqttPublishMessage message) {
        sighting.topic.setLength(0);
        sighting.topic.append(message.variableHeader().topicName());
        sighting.seconds = (System.nanoTime() - startNanos) / 1e9;
        sighting.bytes = message.payload().readableBytes();
        sighting.qos = message.fixedHeader().qosLevel().value();
        sighting.retain = message.fixedHeader().isRetain();
        Objects.requireNonNull(channel)
                .acknowledge(sighting.qos, message.variableHeader().packetId());
        if (sighting.topic.length() > 0) {
            capture.add(sighting);
            heard.incrementAndGet();
        }
    }

    @Override
    public void unexpected(@Nullable MqttMessageType type) {
        ended(Reasons.ofUnexpected(type, dialer.protocol()));
    }

    @Override
    public void ended(Failure why) {
        if (!over) {
            over = true;
            endNanos = System.nanoTime();
            failure = why;
            Objects.requireNonNull(channel).abort();
        }
    }

    void leave() {
        dialer.thread().execute(() -> {
            if (!over && channel != null) {
                over = true;
                endNanos = System.nanoTime();
                if (connected) {
                    channel.disconnect();
                }
                channel.abort();
            }
        });
    }

    /** Tells the capture how the listening went. Call it once the dialer is closed. */
    void finish() {
        double seconds = connected ? (endNanos - startNanos) / 1e9 : 0;
        capture.listened(seconds, grantedQos);
        Failure early = failure;
        if (early != null) {
            String text = "The connection ended after " + Units.brief(seconds) + " s (" + early.message() + ")";
            if (capture.messages() == 0) {
                throw new MachineException(text + ", before any message came.");
            }
            capture.warn("The connection ended after " + Units.brief(seconds)
                    + " s, so the profile rests on that time alone.");
        }
    }

    /** Waits a moment, or until an interrupt, which it leaves set. */
    void pause() {
        LockSupport.parkNanos(PAUSE.toNanos());
    }

    boolean connected() {
        return connected;
    }

    boolean subscribed() {
        return grantedQos >= 0;
    }

    long heard() {
        return heard.get();
    }

    @Nullable
    Failure failure() {
        return failure;
    }
}
