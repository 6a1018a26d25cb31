package org.brokercast.engine.mqtt;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.MessageToMessageCodec;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The layers between a socket and MQTT's packets: TLS and WebSocket, where the endpoint has them. */
record Transport(Endpoint endpoint, @Nullable JdkSslContext tls, List<Header> headers) {

    private static final int LARGEST_HTTP_ANSWER = 1 << 16;

    /** Handshakes have no time-out of their own: the operation's deadline covers them. */
    void install(Channel channel, ChannelHandler... beforeCodec) {
        ChannelPipeline pipeline = channel.pipeline();
        if (tls != null) {
            // Without a port the JDK caches no TLS session, so every client pays for a whole handshake, as a device
            // would.
            SslHandler handler = tls.newHandler(channel.alloc(), endpoint.bareHost(), -1);
            handler.setHandshakeTimeoutMillis(0);
            pipeline.addLast(handler);
        }
        if (endpoint.scheme().webSocket()) {
            pipeline.addLast(
                    new HttpClientCodec(),
                    new HttpObjectAggregator(LARGEST_HTTP_ANSWER),
                    new WebSocketClientProtocolHandler(WebSocketClientProtocolConfig.newBuilder()
                            .webSocketUri(endpoint.uri())
                            .subprotocol("mqtt")
                            .customHeaders(httpHeaders())
                            .maxFramePayloadLength(Packets.LARGEST_BYTES)
                            .handshakeTimeoutMillis(Integer.MAX_VALUE)
                            .build()),
                    new Frames());
        }
        pipeline.addLast(beforeCodec).addLast(new MqttDecoder(Packets.LARGEST_BYTES), MqttEncoder.INSTANCE);
    }

    private HttpHeaders httpHeaders() {
        HttpHeaders all = new DefaultHttpHeaders();
        headers.forEach(header -> all.add(header.name(), header.value()));
        return all;
    }

    private static final class Frames extends MessageToMessageCodec<WebSocketFrame, ByteBuf> {
        @Override
        protected void encode(ChannelHandlerContext context, ByteBuf bytes, List<Object> out) {
            out.add(new BinaryWebSocketFrame(bytes.retain()));
        }

        @Override
        protected void decode(ChannelHandlerContext context, WebSocketFrame frame, List<Object> out) {
            out.add(frame.content().retain());
        }
    }
}
