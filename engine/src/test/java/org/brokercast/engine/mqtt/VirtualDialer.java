package org.brokercast.engine.mqtt;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import java.net.InetSocketAddress;
import java.util.List;

/** Opens our real {@link MqttChannel} on a channel that a test makes. */
public final class VirtualDialer {
    private static final Transport PLAIN = new Transport(Endpoint.parse("mqtt://127.0.0.1:1"), null, List.of());

    private VirtualDialer() {}

    public static MqttChannel open(
            Channel socket,
            Protocol protocol,
            Device device,
            Connection.Start start,
            Dialer.Route route,
            MqttChannel.Listener listener) {
        MqttChannel channel = new MqttChannel(
                PLAIN, new ConnectRequest(protocol, device, start).packet(), route.loop(), null, listener);
        ChannelFactory<Channel> factory = () -> socket;
        channel.wire()
                .open(
                        new Bootstrap().channelFactory(factory).disableResolver(),
                        InetSocketAddress.createUnresolved("nowhere", 1),
                        route.loop(),
                        route.beforeCodec());
        return channel;
    }
}
