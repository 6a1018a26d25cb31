package org.brokercast.engine.mqtt;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.net.InetSocketAddress;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.brokercast.model.workload.Payload;
import org.jspecify.annotations.Nullable;

/** A network connection that carries MQTT packets, and knows nothing of their meaning but that a CONNECT goes first. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, and that is reported.
public final class Wire extends SimpleChannelInboundHandler<MqttMessage> {
    /** More than the largest packet. Netty counts its own overhead for each packet too. */
    private static final long MOST_UNSENT_BYTES = 2L * Payload.MOST_BYTES;

    private final Transport transport;
    private final MqttMessage connect;
    private final Listener listener;
    private final ChannelFutureListener onWritten = this::written;
    private volatile @Nullable Channel channel;
    private volatile boolean over;

    /** Hears a wire, on the {@link Dialer}'s thread, until it has ended or been aborted. */
    public interface Listener {
        /** The packet's buffer is valid during the call alone. Its decoding may have failed. */
        void packet(MqttMessage packet);

        void closed();

        void broke(Failure failure);
    }

    Wire(Transport transport, MqttMessage connect, Listener listener) {
        this.transport = transport;
        this.connect = connect;
        this.listener = listener;
    }

    void open(Bootstrap bootstrap, InetSocketAddress address, EventLoop loop, ChannelHandler... beforeCodec) {
        ChannelFuture connecting = bootstrap
                .clone(loop)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel created) {
                        transport.install(created, beforeCodec);
                        created.pipeline().addLast(Wire.this);
                        channel = created;
                    }
                })
                .connect(address);
        channel = connecting.channel();
        connecting.addListener(done -> {
            if (!done.isSuccess()) {
                loop.execute(() -> breakBy(done.cause()));
            }
        });
    }

    /** May be called on any thread. */
    ChannelFuture write(MqttMessage packet) {
        return Objects.requireNonNull(channel).writeAndFlush(packet).addListener(onWritten);
    }

    /** A write that our own lack of memory failed must not pass for the broker's closing the connection. */
    private void written(ChannelFuture write) {
        if (write.isSuccess()) {
            return;
        }
        if (Failure.of(write.cause()).kind() == Failure.Kind.MACHINE) {
            write.channel().eventLoop().execute(() -> breakBy(write.cause()));
        } else {
            write.channel().close();
        }
    }

    /** May be called on any thread. */
    public void send(MqttMessage packet) {
        write(packet);
    }

    /** False while the broker is far behind with reading. */
    public boolean writable() {
        return Objects.requireNonNull(channel).bytesBeforeWritable() < MOST_UNSENT_BYTES / 2;
    }

    /** Closes the socket without a word, after what has been sent. May be called on any thread. */
    public void abort() {
        over = true;
        Channel open = channel;
        if (open != null && open.isRegistered()) {
            open.close();
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        if (!transport.endpoint().scheme().webSocket()) {
            send(connect);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event == WebSocketClientProtocolHandler.ClientHandshakeStateEvent.HANDSHAKE_COMPLETE) {
            send(connect);
        } else if (event instanceof SslHandshakeCompletionEvent handshake
                && handshake.cause() instanceof SSLException cause) {
            breakBy(cause);
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, MqttMessage packet) {
        if (!over) {
            listener.packet(packet);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (!over && context.channel().isActive() && context.channel().bytesBeforeWritable() > MOST_UNSENT_BYTES) {
            abort();
            listener.broke(new Failure(Failure.Kind.BROKER, "the broker keeps sending, and does not read the answers"));
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (!over) {
            over = true;
            listener.closed();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        breakBy(cause);
    }

    private void breakBy(Throwable cause) {
        if (!over) {
            abort();
            listener.broke(Failure.of(cause));
        }
    }
}
