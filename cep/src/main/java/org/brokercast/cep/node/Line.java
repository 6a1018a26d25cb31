package org.brokercast.cep.node;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.util.Collection;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.Setting;
import org.jspecify.annotations.Nullable;

/** One connection that carries messages at QoS 0. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, and that is reported.
public final class Line implements AutoCloseable {
    private static final int KEEP_ALIVE_SECONDS = 60;

    private final Dialer dialer;
    private final CompletableFuture<String> ended = new CompletableFuture<>();
    private final CompletableFuture<MqttConnAckMessage> connack = new CompletableFuture<>();
    private final MqttChannel channel;

    /** Connects and subscribes. The receiver gets each topic and payload on the dialer's thread, and may not keep the payload. */
    public Line(Dialer dialer, Protocol protocol, Collection<String> filters, BiConsumer<String, ByteBuf> receiver) {
        this.dialer = dialer;
        channel = dialer.channel(
                0,
                Packets.connect(protocol, dialer.access().newClientId(), true, KEEP_ALIVE_SECONDS, 0),
                null,
                new MqttChannel.Listener() {
                    @Override
                    public void connack(MqttConnAckMessage answer) {
                        connack.complete(answer);
                    }

                    @Override
                    public void message(MqttPublishMessage message) {
                        // A retained message is an old state, and no event.
                        if (!message.fixedHeader().isRetain()) {
                            receiver.accept(message.variableHeader().topicName(), message.payload());
                        }
                    }

                    @Override
                    public void disconnected(int reason, String why) {
                        ended.complete("it closed the connection");
                    }

                    @Override
                    public void unexpected(@Nullable MqttMessageType type) {
                        ended.complete("it sent a packet that is malformed, unasked-for or too large");
                    }

                    @Override
                    public void ended(Failure failure) {
                        ended.complete(failure.message());
                    }
                });
        requireAccepted(connack.thenApply(Packets::reasonOf), "the connection");
        dialer.thread().execute(() -> channel.keepAlive(connack.join(), KEEP_ALIVE_SECONDS));
        for (String filter : filters) {
            CompletableFuture<Integer> suback = new CompletableFuture<>();
            dialer.thread().execute(() -> channel.subscribe(filter, 0, (type, reason) -> suback.complete(reason)));
            requireAccepted(suback, "the subscription to " + filter);
        }
    }

    private void requireAccepted(CompletableFuture<Integer> reason, String subject) {
        try {
            CompletableFuture.anyOf(reason, ended)
                    .completeOnTimeout("", Defaults.DEADLINE.toSeconds(), TimeUnit.SECONDS)
                    .get();
        } catch (InterruptedException | ExecutionException e) {
            throw new CancellationException("interrupted");
        }
        if (reason.getNow(Packets.FIRST_ERROR) != 0) {
            throw dialer.unusable(
                    (reason.isDone() || !ended.isDone())
                            ? "it did not accept " + subject + ". Check the login, and whether it needs a "
                                    + Setting.TOPIC_PREFIX
                            : ended.join());
        }
    }

    /** May be called on any thread. A message is dropped, and not piled up, while the broker does not read. */
    public boolean publish(String topic, byte[] payload) {
        boolean sent = channel.writable();
        if (sent) {
            channel.publishAtMostOnce(topic, payload, false);
        }
        return sent;
    }

    /** Completes with the reason when the connection is lost. */
    public CompletableFuture<String> ended() {
        return ended;
    }

    @Override
    public void close() {
        channel.disconnect();
        channel.abort();
    }
}
