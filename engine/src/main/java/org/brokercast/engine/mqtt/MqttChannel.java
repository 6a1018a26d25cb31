package org.brokercast.engine.mqtt;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The client's side of MQTT on one connection: packet ids, the exchanges of each QoS in both directions, and pings. It
 * reports what does not fit the protocol, and leaves it to its listener what follows from that. It is not thread-safe:
 * use it on the thread on which its listener hears it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the connection, and that is reported.
public final class MqttChannel implements Wire.Listener {
    private static final int MOST_QOS = 2;

    private final Listener listener;
    private final @Nullable Executor elsewhere;
    private final ScheduledExecutorService timers;
    private final Map<Integer, Exchange> exchanges = new LinkedHashMap<>(2);
    private final Wire wire;
    private volatile @Nullable Future<?> keepAlive;
    private volatile boolean ignoring;
    private boolean connected;

    private int reservedIds;
    private int packetId;
    private int pings;
    private int answers;

    /** Hears a channel. Unless it says otherwise, it takes a DISCONNECT or a packet that does not fit for the end. */
    public interface Listener {
        /** The broker has answered the CONNECT, perhaps with a refusal. */
        void connack(MqttConnAckMessage connack);

        /** A message has arrived, and waits for {@link #acknowledge}. Its buffer may be valid during the call alone. */
        default void message(MqttPublishMessage message) {
            unexpected(MqttMessageType.PUBLISH);
        }

        /** The broker has released a message of QoS 2. */
        default void released(int packetId) {}

        /** The broker has sent DISCONNECT. The reason in words holds any Reason String and Server Reference. */
        default void disconnected(int reason, String why) {
            ended(Reasons.ofDisconnect(why));
        }

        /** A packet does not fit the exchange, or could not be decoded and has no type. */
        default void unexpected(@Nullable MqttMessageType type) {
            ended(new Failure(Failure.Kind.BROKER, "its answer is not valid MQTT"));
        }

        /** The same for a packet that has a type and a reason code, and answers no request. */
        default void unexpected(MqttMessageType type, int reason) {
            unexpected(type);
        }

        /** The connection has ended, or has broken. */
        void ended(Failure failure);
    }

    /** Hears the packet that ends a request, and its reason code. */
    public interface Completion {
        void answered(MqttMessageType type, int reason);
    }

    /** Makes the packet of a message. */
    public interface Publication {
        MqttMessage packet(int packetId, boolean again);
    }

    /** A request that waits for an answer. */
    public record Exchange(MqttMessageType answer, Completion next) {}

    /** Without an executor, the listener hears it on the dialer's thread. */
    MqttChannel(
            Transport transport,
            MqttMessage connect,
            ScheduledExecutorService timers,
            @Nullable Executor elsewhere,
            Listener listener) {
        this.listener = listener;
        this.elsewhere = elsewhere;
        this.timers = timers;
        this.wire = new Wire(transport, connect, this);
    }

    Wire wire() {
        return wire;
    }

    public void subscribe(String filter, int qos, Completion done) {
        request(id -> Packets.subscribe(id, filter, qos), MqttMessageType.SUBACK, done);
    }

    public void unsubscribe(String filter, Completion done) {
        request(id -> Packets.unsubscribe(id, filter), MqttMessageType.UNSUBACK, done);
    }

    /** Sends a packet that the caller makes for the next packet id, and that one packet answers. */
    public void request(IntFunction<MqttMessage> packet, MqttMessageType answer, Completion done) {
        int id = nextPacketId();
        exchange(id, packet.apply(id), answer, done);
    }

    /** Sends a packet that gets no answer. */
    public void send(MqttMessage packet) {
        wire.send(packet);
    }

    /** Leaves the packet ids up to {@code last} to a caller that writes its own publishes. */
    public void reserveIds(int last) {
        reservedIds = last;
    }

    /** Publishes at QoS 0. Any thread may call this. */
    public ChannelFuture publishAtMostOnce(String topic, byte[] payload, boolean retain) {
        return wire.write(Packets.publish(0, topic, payload, 0, retain, false));
    }

    /** Publishes at QoS 1 or 2. With {@code resend}, a message of QoS 2 is sent again before it is released. */
    public void publish(String topic, byte[] payload, int qos, boolean retain, boolean resend, Completion done) {
        publish((id, again) -> Packets.publish(id, topic, payload, qos, retain, again), qos, resend, done);
    }

    /** The same for a packet that the caller makes. */
    public void publish(Publication publication, int qos, boolean resend, Completion done) {
        int id = nextPacketId();
        MqttMessage packet = publication.packet(id, false);
        if (qos == 1) {
            exchange(id, packet, MqttMessageType.PUBACK, done);
            return;
        }
        Completion release = unlessRefused(
                done, () -> exchange(id, Packets.reply(MqttMessageType.PUBREL, id), MqttMessageType.PUBCOMP, done));
        Runnable again = () -> exchange(id, publication.packet(id, true), MqttMessageType.PUBREC, release);
        exchange(id, packet, MqttMessageType.PUBREC, resend ? unlessRefused(done, again) : release);
    }

    private static Completion unlessRefused(Completion refused, Runnable next) {
        return (type, reason) -> {
            if (reason >= Packets.FIRST_ERROR) {
                refused.answered(type, reason);
            } else {
                next.run();
            }
        };
    }

    private int nextPacketId() {
        packetId = Math.max(reservedIds, packetId % Packets.LAST_ID) + 1;
        return packetId;
    }

    private void exchange(int id, MqttMessage packet, MqttMessageType answer, Completion next) {
        exchanges.put(id, new Exchange(answer, next));
        wire.send(packet);
    }

    /** The requests that wait for an answer, the oldest first. The view follows their changes. */
    public Collection<Exchange> unanswered() {
        return exchanges.values();
    }

    /** How many answers to requests have come so far. */
    public int answers() {
        return answers;
    }

    public void acknowledge(int qos, int id) {
        if (qos > 0) {
            wire.send(Packets.reply(qos == 1 ? MqttMessageType.PUBACK : MqttMessageType.PUBREC, id));
        }
    }

    public void ping() {
        pings++;
        wire.send(MqttMessage.PINGREQ);
    }

    public boolean awaitsPong() {
        return pings > 0;
    }

    /** Pings as often as the keep-alive that was asked for, or the broker's own, demands. Only for the dialer's thread. */
    public void keepAlive(MqttConnAckMessage connack, int askedSeconds) {
        long everyMs =
                750L * Packets.property(connack, MqttProperties.MqttPropertyType.SERVER_KEEP_ALIVE, askedSeconds);
        if (everyMs > 0) {
            keepAlive = timers.scheduleAtFixedRate(this::ping, everyMs, everyMs, TimeUnit.MILLISECONDS);
        }
    }

    /** False while the broker is far behind with reading. Any thread may call this. */
    public boolean writable() {
        return wire.writable();
    }

    /** From now on the listener hears of nothing but the connection's end. */
    public void ignorePackets() {
        ignoring = true;
    }

    /** Sends DISCONNECT, and leaves the socket open. Any thread may call this. */
    public ChannelFuture disconnect() {
        ignorePackets();
        return wire.write(MqttMessage.DISCONNECT);
    }

    /** Closes the socket without a word, after what has been sent. Any thread may call this. */
    public void abort() {
        ignorePackets();
        Optional.ofNullable(keepAlive).ifPresent(timer -> timer.cancel(false));
        wire.abort();
    }

    @Override
    public void packet(MqttMessage packet) {
        if (elsewhere == null) {
            handle(packet);
            return;
        }
        MqttMessage copy = packet instanceof MqttPublishMessage message
                ? message.replace(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(message.payload())))
                : packet;
        elsewhere.execute(() -> handle(copy));
    }

    private void handle(MqttMessage packet) {
        if (ignoring) {
            return;
        }
        MqttMessageType type =
                packet.decoderResult().isFailure() ? null : packet.fixedHeader().messageType();
        if (packet instanceof MqttConnAckMessage connack && !connected) {
            connected = true;
            listener.connack(connack);
        } else if (type == null || !connected) {
            listener.unexpected(type);
        } else if (packet instanceof MqttPublishMessage message) {
            listener.message(message);
        } else if (type == MqttMessageType.PUBREL) {
            listener.released(Packets.idOf(packet));
            wire.send(Packets.reply(MqttMessageType.PUBCOMP, Packets.idOf(packet)));
        } else if (type == MqttMessageType.PINGRESP && pings > 0) {
            pings--;
        } else if (type == MqttMessageType.DISCONNECT) {
            listener.disconnected(Packets.reasonOf(packet), Reasons.words(packet));
        } else {
            answer(type, exchanges.remove(Packets.idOf(packet)), Packets.reasonOf(packet));
        }
    }

    private void answer(MqttMessageType type, @Nullable Exchange exchange, int reason) {
        if (exchange == null
                || exchange.answer != type
                || (type == MqttMessageType.SUBACK && reason > MOST_QOS && reason < Packets.FIRST_ERROR)) {
            listener.unexpected(type, reason);
        } else {
            answers++;
            exchange.next.answered(type, reason);
        }
    }

    @Override
    public void closed() {
        broke(Failure.CLOSED);
    }

    @Override
    public void broke(Failure failure) {
        Objects.<Executor>requireNonNullElse(elsewhere, Runnable::run).execute(() -> listener.ended(failure));
    }
}
