package org.brokercast.bench.load;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.AbstractChannel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelConfig;
import io.netty.channel.EventLoop;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.local.LocalAddress;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.Queue;

/** A client's socket, and the network between it and its broker. What is on it when it breaks is lost. */
final class VirtualLink extends AbstractChannel {
    final int client;

    private final VirtualTime time;
    private final Peer broker;
    private final double delayMs;
    private final ChannelConfig config =
            new DefaultChannelConfig(this).setAllocator(new UnpooledByteBufAllocator(false, true));
    private final EmbeddedChannel codec = new EmbeddedChannel(new MqttDecoder(), MqttEncoder.INSTANCE);
    private final Queue<Runnable> unread = new ArrayDeque<>();
    private Runnable halfRead;
    private boolean open = true;
    private boolean active;
    private boolean broken;

    /** What is at the other end. */
    interface Peer {
        /** A packet has come or, where there is none, the connection has ended. */
        void hear(VirtualLink link, MqttMessage packet);

        default boolean down() {
            return false;
        }

        /** The client has just written a packet or, where there is none, closed its socket. */
        default void leaves(VirtualLink link, MqttMessage packet) {}

        default void broke(VirtualLink link) {}
    }

    VirtualLink(int client, VirtualTime time, Peer broker, double delayMs) {
        super(null);
        this.client = client;
        this.time = time;
        this.broker = broker;

        this.delayMs = delayMs;
        codec.config().setAllocator(config.getAllocator());
    }

    /** Sends the client a packet. {@code read} runs once it has taken a message, and just before it takes any other packet. */
    void send(MqttMessage packet, Runnable read) {
        codec.writeOutbound(packet);
        ByteBuf bytes = codec.readOutbound();
        toClient(() -> {
            if (packet instanceof MqttPublishMessage) {
                pipeline().fireChannelRead(bytes);
                halfRead = read;
            } else {
                read.run();
                pipeline().fireChannelRead(bytes);
            }
        });
    }

    /** The broker closes it, after what it has sent. */
    void hangUp() {
        toClient(this::closeUnasked);
    }

    /** The network fails, and both ends notice. */
    void breakDown() {
        broken = true;
        time.execute(this::closeUnasked);
        broker.hear(this, null);
    }

    private void closeUnasked() {
        if (open) {
            broker.broke(this);
            close();
        }
    }

    private void toClient(Runnable arrival) {
        time.at(time.nowMs() + delayMs, () -> {
            if (!broken) {
                unread.add(arrival);
                time.execute(this::readOn);
            }
        });
    }

    private void readOn() {
        while (open && config.isAutoRead() && !unread.isEmpty()) {
            finishReading();
            unread.remove().run();
            finishReading();
        }
    }

    /** A slow consumer has taken a packet only once it asks for the next. */
    private void finishReading() {
        if (open && halfRead != null && config.isAutoRead()) {
            halfRead.run();
            halfRead = null;
        }
    }

    @Override
    protected void doBeginRead() {
        finishReading();
        time.execute(this::readOn);
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer out) {
        for (Object bytes = out.current(); bytes != null; bytes = out.current()) {
            codec.writeInbound(Unpooled.wrappedBuffer(ByteBufUtil.getBytes((ByteBuf) bytes)));
            out.remove();
        }
        for (MqttMessage packet = codec.readInbound(); packet != null; packet = codec.readInbound()) {

            toBroker(packet);
        }
    }

    private void toBroker(MqttMessage packet) {
        broker.leaves(this, packet);
        time.at(time.nowMs() + delayMs, () -> {
            if (!broken) {
                broker.hear(this, packet);
            }
        });
    }

    @Override
    protected void doClose() {
        open = false;

        toBroker(null);
    }

    @Override
    protected AbstractUnsafe newUnsafe() {
        return new AbstractUnsafe() {
            @Override
            public void connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
                if (broker.down()) {
                    promise.setFailure(new ConnectException("Connection refused"));
                } else {
                    active = true;
                    promise.setSuccess();
                    pipeline().fireChannelActive();
                }
            }
        };
    }

    @Override
    protected boolean isCompatible(EventLoop loop) {
        return true;
    }

    @Override
    protected SocketAddress localAddress0() {
        return LocalAddress.ANY;
    }

    @Override
    protected SocketAddress remoteAddress0() {
        return LocalAddress.ANY;
    }

    @Override
    protected void doBind(SocketAddress address) {}

    @Override
    protected void doDisconnect() {
        doClose();
    }

    @Override
    public ChannelConfig config() {
        return config;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public boolean isActive() {
        return open && active;
    }

    @Override
    public ChannelMetadata metadata() {
        return new ChannelMetadata(false);
    }
}
