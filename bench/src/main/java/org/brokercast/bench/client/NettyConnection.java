package org.brokercast.bench.client;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.IntegerProperty;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttPubReplyMessageVariableHeader;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import io.netty.handler.codec.mqtt.MqttSubAckMessage;
import io.netty.handler.codec.mqtt.MqttUnsubAckMessage;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.brokercast.model.session.Answer;
import org.brokercast.model.session.Payload;
import org.jspecify.annotations.Nullable;

/** A connection on Netty's MQTT codec. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, and that is reported.
final class NettyConnection extends SimpleChannelInboundHandler<MqttMessage> implements Connection {
    static final int KEEP_ALIVE_SECONDS = 60;
    static final int SESSION_EXPIRY_SECONDS = 24 * 3600;

    private static final int LARGEST_PACKET = Payload.MOST_BYTES + (1 << 17);
    private static final int FIRST_ERROR_CODE = 0x80;
    private static final int LAST_PACKET_ID = 0xFFFF;

    private final Protocol protocol;
    private final String clientId;
    private final Start start;
    private final Listener listener;
    private final EventLoop loop;
    private @Nullable Channel channel;
    private @Nullable Future<?> pings;
    private @Nullable MqttMessageType awaited = MqttMessageType.CONNACK;
    private int packetId;
    private boolean over;
    private boolean leaving;

    NettyConnection(Protocol protocol, String clientId, Start start, Listener listener, EventLoop loop) {
        this.protocol = protocol;
        this.clientId = clientId;
        this.start = start;
        this.listener = listener;
        this.loop = loop;
    }

    void open(Bootstrap bootstrap) {
        ChannelFuture connecting = bootstrap
                .clone()
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel created) {
                        created.pipeline()
                                .addLast(new MqttDecoder(LARGEST_PACKET), MqttEncoder.INSTANCE, NettyConnection.this);
                    }
                })
                .connect();
        channel = connecting.channel();
        connecting.addListener(done -> {
            if (!done.isSuccess()) {
                loop.execute(() -> fail(Failure.of(done.cause())));
            }
        });
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        MqttProperties properties = new MqttProperties();
        if (start != Start.PURGE) {
            properties.add(
                    new IntegerProperty(MqttPropertyType.SESSION_EXPIRY_INTERVAL.value(), SESSION_EXPIRY_SECONDS));
        }
        // A clean session of 3.1.1 cannot be resumed, so there a fresh one is a new client id with the flag unset.
        context.writeAndFlush(MqttMessageBuilders.connect()
                .protocolVersion(protocol == Protocol.V5 ? MqttVersion.MQTT_5 : MqttVersion.MQTT_3_1_1)
                .clientId(clientId)
                .cleanSession(start == Start.PURGE || (start == Start.FRESH && protocol == Protocol.V5))
                .keepAlive(KEEP_ALIVE_SECONDS)
                .properties(properties)
                .build());
    }

    @Override
    public void subscribe(String topic, int qos) {
        awaited = MqttMessageType.SUBACK;
        send(MqttMessageBuilders.subscribe()
                .messageId(nextPacketId())
                .addSubscription(MqttQoS.valueOf(qos), topic)
                .build());
    }

    @Override
    public void unsubscribe(String topic) {
        awaited = MqttMessageType.UNSUBACK;
        send(MqttMessageBuilders.unsubscribe()
                .messageId(nextPacketId())
                .addTopicFilter(topic)
                .build());
    }

    @Override
    public void publish(String topic, byte[] payload, int qos) {
        awaited = qos == 0 ? null : qos == 1 ? MqttMessageType.PUBACK : MqttMessageType.PUBREC;
        ChannelFuture written = send(new MqttPublishMessage(
                new MqttFixedHeader(MqttMessageType.PUBLISH, false, MqttQoS.valueOf(qos), false, 0),
                new MqttPublishVariableHeader(topic, nextPacketId()),
                Unpooled.wrappedBuffer(payload)));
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
        send(MqttMessage.DISCONNECT).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    public void abort() {
        over = true;
        if (pings != null) {
            pings.cancel(false);
        }
        if (channel != null && channel.isRegistered()) {
            channel.close();
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, MqttMessage message) {
        if (over || leaving) {
            return;
        }
        if (message.decoderResult().isFailure()) {
            fail(new Failure(Failure.Kind.BROKER, "the answer is not valid MQTT " + protocol));
            return;
        }
        switch (message.fixedHeader().messageType()) {
            case PUBLISH -> onPublish((MqttPublishMessage) message);
            case PUBREL -> reply(MqttMessageType.PUBCOMP, idOf(message));
            case PINGRESP -> {}
            case DISCONNECT -> fail(Reasons.refusal("disconnected by the broker", reasonOf(message)));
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
        if (type != awaited || (type != MqttMessageType.CONNACK && idOf(message) != packetId)) {
            fail(new Failure(Failure.Kind.BROKER, "unasked-for " + type + " from the broker"));
            return;
        }
        int code = reasonOf(message);
        switch (type) {
            case CONNACK -> onConnack((MqttConnAckMessage) message, code);
            case SUBACK -> settle(code < FIRST_ERROR_CODE, Answer.SUBSCRIBED, "subscribe refused", code);
            case UNSUBACK -> settle(code == 0, Answer.UNSUBSCRIBED, "unsubscribe refused", code);
            default -> {
                if (type == MqttMessageType.PUBREC && code < FIRST_ERROR_CODE) {
                    awaited = MqttMessageType.PUBCOMP;
                    reply(MqttMessageType.PUBREL, packetId);
                } else {
                    settle(code < FIRST_ERROR_CODE, Answer.PUBLISHED, "publish refused", code);
                }
            }
        }
    }

    private void onConnack(MqttConnAckMessage connack, int code) {
        int keepAlive = property(connack, MqttPropertyType.SERVER_KEEP_ALIVE, KEEP_ALIVE_SECONDS);
        if (code == 0 && keepAlive > 0) {
            long everyMs = keepAlive * 750L;
            pings = loop.scheduleAtFixedRate(() -> send(MqttMessage.PINGREQ), everyMs, everyMs, TimeUnit.MILLISECONDS);
        }
        boolean resumed = connack.variableHeader().isSessionPresent();
        settle(code == 0, resumed ? Answer.RESUMED_SESSION : Answer.NEW_SESSION, "connect refused", code);
    }

    private static int property(MqttConnAckMessage connack, MqttPropertyType type, int absent) {
        return connack.variableHeader().properties().getProperty(type.value()) instanceof IntegerProperty found
                ? found.value()
                : absent;
    }

    private void settle(boolean accepted, Answer answer, String refusal, int code) {
        if (accepted) {
            answer(answer);
        } else {
            fail(Reasons.refusal(refusal, code));
        }
    }

    private static int idOf(MqttMessage message) {
        return ((MqttMessageIdVariableHeader) message.variableHeader()).messageId();
    }

    private static int reasonOf(MqttMessage message) {
        if (message instanceof MqttConnAckMessage connack) {
            return Byte.toUnsignedInt(
                    connack.variableHeader().connectReturnCode().byteValue());
        } else if (message instanceof MqttSubAckMessage suback) {
            return suback.payload().reasonCodes().stream().findFirst().orElse(FIRST_ERROR_CODE);
        } else if (message instanceof MqttUnsubAckMessage unsuback && unsuback.payload() != null) {
            return unsuback.payload().unsubscribeReasonCodes().stream()
                    .findFirst()
                    .orElse((short) 0);
        } else if (message.variableHeader() instanceof MqttPubReplyMessageVariableHeader reply) {
            return Byte.toUnsignedInt(reply.reasonCode());
        } else if (message.variableHeader() instanceof MqttReasonCodeAndPropertiesVariableHeader header) {
            return Byte.toUnsignedInt(header.reasonCode());
        }
        return 0;
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (leaving) {
            answer(Answer.CLOSED);
            abort();
        } else {
            fail(new Failure(Failure.Kind.CONNECTION, "connection closed by the broker"));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(Failure.of(cause));
    }

    private void answer(Answer answer) {
        awaited = null;
        if (!over) {
            listener.answered(answer);
        }
    }

    private void fail(Failure failure) {
        if (!over) {
            abort();
            listener.failed(failure);
        }
    }

    private int nextPacketId() {
        packetId = packetId % LAST_PACKET_ID + 1;
        return packetId;
    }

    private void reply(MqttMessageType type, int id) {
        MqttQoS flags = type == MqttMessageType.PUBREL ? MqttQoS.AT_LEAST_ONCE : MqttQoS.AT_MOST_ONCE;
        send(new MqttMessage(new MqttFixedHeader(type, false, flags, false, 0), MqttMessageIdVariableHeader.from(id)));
    }

    private ChannelFuture send(MqttMessage message) {
        return Objects.requireNonNull(channel)
                .writeAndFlush(message)
                .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }
}
