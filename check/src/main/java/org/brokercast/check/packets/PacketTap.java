package org.brokercast.check.packets;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.codec.mqtt.MqttMessage;
import java.io.ByteArrayOutputStream;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Stands between the MQTT codec and the socket. It logs the bytes, can gather several packets into one write, and can send bytes that are no valid packet. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the connection, and that is reported.
public final class PacketTap extends ChannelDuplexHandler {
    private final PacketLog log;
    private final String connection;
    private final UnaryOperator<byte[]> spoil;
    private final Runnable onOpen;
    private volatile @Nullable Channel channel;

    /** The CONNECT as it is logged, without a login. It is null once that has been written. */
    private byte @Nullable [] anonymous;

    private @Nullable ByteArrayOutputStream gathered;
    private final ByteArrayOutputStream gatheredForLog = new ByteArrayOutputStream();

    /** These pass through the channel like packets, and so keep their place among them. */
    private enum Mark {
        GATHER,
        FLUSH
    }

    /**
     * Taps one connection of a client.
     *
     * @param spoil changes the bytes of the CONNECT
     * @param gathering whether the CONNECT waits for {@link #flush()}
     * @param onOpen runs once further packets may be written
     */
    public PacketTap(
            PacketLog log,
            String client,
            MqttMessage anonymous,
            @Nullable UnaryOperator<byte[]> spoil,
            boolean gathering,
            Runnable onOpen) {
        this.log = log;
        this.connection = log.open(client);
        this.spoil = Objects.requireNonNullElse(spoil, UnaryOperator.identity());
        this.onOpen = onOpen;
        this.gathered = gathering ? new ByteArrayOutputStream() : null;
        EmbeddedChannel encoder = new EmbeddedChannel(MqttEncoder.INSTANCE);
        encoder.writeOutbound(anonymous);
        this.anonymous = take(encoder.readOutbound());
        encoder.close();
    }

    public void gather() {
        send(Mark.GATHER);
    }

    public void flush() {
        send(Mark.FLUSH);
    }

    public void sendRaw(byte[] bytes) {
        send(Unpooled.wrappedBuffer(bytes));
    }

    private void send(Object what) {
        Objects.requireNonNull(channel).writeAndFlush(what);
    }

    private static byte[] take(ByteBuf buffer) {
        byte[] bytes = ByteBufUtil.getBytes(buffer);
        buffer.release();
        return bytes;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        channel = context.channel();
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof ByteBuf buffer) {
            byte[] connect = anonymous;
            anonymous = null;
            byte[] bytes = connect == null ? take(buffer) : spoil.apply(take(buffer));
            pass(context, bytes, connect == null ? bytes : spoil.apply(connect), promise);
            if (connect != null) {
                onOpen.run();
            }
        } else if (message == Mark.FLUSH && gathered != null) {
            log.add(connection, PacketLog.Event.SENDS_AT_ONCE, gatheredForLog.toByteArray());
            context.write(Unpooled.wrappedBuffer(gathered.toByteArray()), promise);
            gatheredForLog.reset();
            gathered = null;
        } else if (message instanceof Mark) {
            gathered = message == Mark.GATHER ? new ByteArrayOutputStream() : gathered;
            promise.setSuccess();
        } else {
            // The handshake and the frames of a WebSocket.
            context.write(message, promise);
        }
    }

    private void pass(ChannelHandlerContext context, byte[] bytes, byte[] logged, ChannelPromise promise) {
        if (gathered == null) {
            log.add(connection, PacketLog.Event.SENDS, logged);
            context.write(Unpooled.wrappedBuffer(bytes), promise);
        } else {
            gathered.writeBytes(bytes);
            gatheredForLog.writeBytes(logged);
            promise.setSuccess();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof ByteBuf buffer) {
            log.add(connection, PacketLog.Event.GETS, ByteBufUtil.getBytes(buffer));
        }
        context.fireChannelRead(message);
    }

    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        log.add(connection, PacketLog.Event.CLOSES);
        context.close(promise);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        log.add(connection, PacketLog.Event.IS_CLOSED);
        context.fireExceptionCaught(cause);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        log.add(connection, PacketLog.Event.IS_CLOSED);
        context.fireChannelInactive();
    }
}
