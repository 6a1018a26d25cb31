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
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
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
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.brokercast.model.session.Answer;
import org.jspecify.annotations.Nullable;

/** A connection on Netty's MQTT codec. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, and that is reported.
final class NettyConnection extends SimpleChannelInboundHandler<MqttMessage> implements Connection {
    private static final int LAST_PACKET_ID = 0xFFFF;

    private final Transport transport;
    private final Hello hello;
    private final Listener listener;
    private final EventLoop loop;
    private @Nullable Channel channel;
    private @Nullable Future<?> pings;
    private @Nullable MqttMessageType awaited = MqttMessageType.CONNACK;
    private int packetId;
    private boolean over;
    private boolean leaving;

    NettyConnection(Transport transport, Hello hello, Listener listener, EventLoop loop) {
        this.transport = transport;
        this.hello = hello;
        this.listener = listener;
        this.loop = loop;
    }

    void open(Bootstrap bootstrap) {
        ChannelFuture connecting = bootstrap
                .clone()
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel created) {
                        transport.install(created);
                        created.pipeline().addLast(NettyConnection.this);
                        channel = created;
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
        if (!transport.endpoint().scheme().webSocket()) {
            sayHello();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event == WebSocketClientProtocolHandler.ClientHandshakeStateEvent.HANDSHAKE_COMPLETE) {
            sayHello();
        } else if (event instanceof SslHandshakeCompletionEvent handshake
                && handshake.cause() instanceof SSLException cause) {
            fail(Failure.of(cause));
        }
    }

    private void sayHello() {
        MqttProperties properties = new MqttProperties();
        properties.add(
                new IntegerProperty(MqttPropertyType.SESSION_EXPIRY_INTERVAL.value(), hello.sessionExpirySeconds()));
        MqttMessageBuilders.ConnectBuilder connect = MqttMessageBuilders.connect()
                .protocolVersion(hello.protocol() == Protocol.V5 ? MqttVersion.MQTT_5 : MqttVersion.MQTT_3_1_1)
                .clientId(hello.clientId())
                .cleanSession(hello.clean())
                .keepAlive(hello.keepAliveSeconds())
                .properties(properties);
        hello.login().ifPresent(login -> connect.username(login.username()).password(login.passwordBytes()));
        send(connect.build());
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
            fail(new Failure(Failure.Kind.BROKER, "the answer is not valid MQTT " + hello.protocol()));
            return;
        }
        switch (message.fixedHeader().messageType()) {
            case PUBLISH -> onPublish((MqttPublishMessage) message);
            case PUBREL -> reply(MqttMessageType.PUBCOMP, idOf(message));
            case PINGRESP -> {}
            case DISCONNECT -> fail(Reasons.ofDisconnect(reasonOf(message)));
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
            case SUBACK -> settle(Answer.SUBSCRIBED, code);
            case UNSUBACK -> settle(Answer.UNSUBSCRIBED, code);
            default -> {
                if (type == MqttMessageType.PUBREC && code < Reasons.FIRST_ERROR) {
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
            fail(Reasons.ofConnect(hello, code));
            return;
        }
        int keepAlive = property(connack, MqttPropertyType.SERVER_KEEP_ALIVE, hello.keepAliveSeconds());
        if (keepAlive > 0) {
            long everyMs = keepAlive * 750L;
            pings = loop.scheduleAtFixedRate(() -> send(MqttMessage.PINGREQ), everyMs, everyMs, TimeUnit.MILLISECONDS);
        }
        listener.limits(new Limits(
                property(connack, MqttPropertyType.MAXIMUM_QOS, Limits.NONE.maximumQos()),
                Integer.toUnsignedLong(property(connack, MqttPropertyType.MAXIMUM_PACKET_SIZE, Integer.MAX_VALUE))));
        answer(connack.variableHeader().isSessionPresent() ? Answer.RESUMED_SESSION : Answer.NEW_SESSION);
    }

    private static int property(MqttConnAckMessage connack, MqttPropertyType type, int absent) {
        return connack.variableHeader().properties().getProperty(type.value()) instanceof IntegerProperty found
                ? found.value()
                : absent;
    }

    private void settle(Answer answer, int code) {
        Reasons.ofAnswer(answer, code).ifPresentOrElse(this::fail, () -> answer(answer));
    }

    private static int idOf(MqttMessage message) {
        return ((MqttMessageIdVariableHeader) message.variableHeader()).messageId();
    }

    private static int reasonOf(MqttMessage message) {
        if (message instanceof MqttConnAckMessage connack) {
            return Byte.toUnsignedInt(
                    connack.variableHeader().connectReturnCode().byteValue());
        } else if (message instanceof MqttSubAckMessage suback) {
            return suback.payload().reasonCodes().stream().findFirst().orElse(Reasons.FIRST_ERROR);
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
