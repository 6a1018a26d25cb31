package org.brokercast.bench.client;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.brokercast.model.session.Answer;
import org.jspecify.annotations.Nullable;

/** A connection on Netty's MQTT codec. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, and that is reported.
final class NettyConnection implements Connection, Wire.Listener {
    private final Hello hello;
    private final Connection.Listener listener;
    private final EventLoop loop;
    private final Wire wire;
    private @Nullable Future<?> pings;
    private @Nullable MqttMessageType awaited = MqttMessageType.CONNACK;
    private int packetId;
    private boolean over;
    private boolean leaving;

    NettyConnection(Transport transport, Hello hello, Connection.Listener listener, EventLoop loop) {
        this.hello = hello;
        this.listener = listener;
        this.loop = loop;
        this.wire = new Wire(transport, hello.packet(), this);
    }

    void open(Bootstrap bootstrap) {
        wire.open(bootstrap, loop);
    }

    @Override
    public void subscribe(String topic, int qos) {
        awaited = MqttMessageType.SUBACK;
        wire.send(Packets.subscribe(nextPacketId(), topic, qos));
    }

    @Override
    public void unsubscribe(String topic) {
        awaited = MqttMessageType.UNSUBACK;
        wire.send(Packets.unsubscribe(nextPacketId(), topic));
    }

    @Override
    public void publish(String topic, byte[] payload, int qos) {
        awaited = qos == 0 ? null : qos == 1 ? MqttMessageType.PUBACK : MqttMessageType.PUBREC;
        ChannelFuture written = wire.write(Packets.publish(nextPacketId(), topic, payload, qos, false, false));
        if (qos == 0) {
            written.addListener(done -> loop.execute(() -> {
                if (done.isSuccess()) {
                    answer(Answer.PUBLISHED);
                }
            }));
        }
    }

    @Override
    public void disconnect() {
        leaving = true;
        wire.write(MqttMessage.DISCONNECT).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    public void abort() {
        over = true;
        if (pings != null) {
            pings.cancel(false);
        }
        wire.abort();
    }

    @Override
    public void packet(MqttMessage message) {
        if (leaving) {
            return;
        }
        if (message.decoderResult().isFailure()) {
            broke(new Failure(Failure.Kind.BROKER, "the answer is not valid MQTT " + hello.protocol()));
            return;
        }
        switch (message.fixedHeader().messageType()) {
            case PUBLISH -> onPublish((MqttPublishMessage) message);
            case PUBREL -> reply(MqttMessageType.PUBCOMP, Packets.idOf(message));
            case PINGRESP -> {}
            case DISCONNECT -> broke(Reasons.ofDisconnect(Packets.reasonOf(message)));
            default -> onAnswer(message);
        }
    }

    private void onPublish(MqttPublishMessage message) {
        int id = message.variableHeader().packetId();
        listener.received(message.payload().nioBuffer());
        switch (message.fixedHeader().qosLevel()) {
            case AT_LEAST_ONCE -> reply(MqttMessageType.PUBACK, id);
            case EXACTLY_ONCE -> reply(MqttMessageType.PUBREC, id);
            default -> {}
        }
    }

    private void onAnswer(MqttMessage message) {
        MqttMessageType type = message.fixedHeader().messageType();
        if (type != awaited || (type != MqttMessageType.CONNACK && Packets.idOf(message) != packetId)) {
            broke(new Failure(Failure.Kind.BROKER, "unasked-for " + type + " from the broker"));
            return;
        }
        int code = Packets.reasonOf(message);
        switch (type) {
            case CONNACK -> onConnack((MqttConnAckMessage) message, code);
            case SUBACK -> {
                if (code < Packets.FIRST_ERROR) {
                    listener.granted(code);
                }
                settle(Answer.SUBSCRIBED, code);
            }
            case UNSUBACK -> settle(Answer.UNSUBSCRIBED, code);
            default -> {
                if (type == MqttMessageType.PUBREC && code < Packets.FIRST_ERROR) {
                    awaited = MqttMessageType.PUBCOMP;
                    reply(MqttMessageType.PUBREL, packetId);
                } else {
                    settle(Answer.PUBLISHED, code);
                }
            }
        }
    }

    private void onConnack(MqttConnAckMessage connack, int code) {
        if (code != 0) {
            broke(Reasons.ofConnect(hello, code));
            return;
        }
        int keepAlive =
                Packets.property(connack, MqttProperties.MqttPropertyType.SERVER_KEEP_ALIVE, hello.keepAliveSeconds());
        if (keepAlive > 0) {
            long everyMs = keepAlive * 750L;
            pings = loop.scheduleAtFixedRate(
                    () -> wire.send(MqttMessage.PINGREQ), everyMs, everyMs, TimeUnit.MILLISECONDS);
        }
        listener.limits(Limits.of(connack));
        answer(connack.variableHeader().isSessionPresent() ? Answer.RESUMED_SESSION : Answer.NEW_SESSION);
    }

    private void settle(Answer answer, int code) {
        Reasons.ofAnswer(answer, code).ifPresentOrElse(this::broke, () -> answer(answer));
    }

    @Override
    public void closed() {
        if (leaving) {
            answer(Answer.CLOSED);
            abort();
        } else {
            broke(new Failure(Failure.Kind.CONNECTION, "connection closed by the broker"));
        }
    }

    @Override
    public void broke(Failure failure) {
        if (!over) {
            abort();
            listener.failed(failure);
        }
    }

    private void answer(Answer answer) {
        awaited = null;
        if (!over) {
            listener.answered(answer);
        }
    }

    private int nextPacketId() {
        packetId = packetId % Packets.LAST_ID + 1;
        return packetId;
    }

    private void reply(MqttMessageType type, int id) {
        wire.send(Packets.reply(type, id));
    }
}
