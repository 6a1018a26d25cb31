package org.brokercast.cep.node;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.brokercast.bench.Settings;
import org.brokercast.bench.client.Dialer;
import org.brokercast.bench.client.Failure;
import org.brokercast.bench.client.Packets;
import org.brokercast.bench.client.Protocol;
import org.brokercast.bench.client.RunName;
import org.brokercast.bench.client.Wire;

/** One connection that carries messages at QoS 0. */
public final class Line implements Wire.Listener, AutoCloseable {
    private static final Duration PATIENCE = Settings.DEADLINE;
    private static final int KEEP_ALIVE_SECONDS = 60;

    private final Dialer dialer;
    private final BiConsumer<String, ByteBuf> receiver;
    private final BlockingQueue<MqttMessage> answers = new ArrayBlockingQueue<>(1);
    private final CompletableFuture<String> ended = new CompletableFuture<>();
    private final Wire wire;
    private final Future<?> pings;

    /** Connects and subscribes. The receiver gets each topic and payload on the dialer's thread, and may not keep the payload. */
    public Line(Dialer dialer, Protocol protocol, Collection<String> filters, BiConsumer<String, ByteBuf> receiver) {
        this.dialer = dialer;
        this.receiver = receiver;
        wire = dialer.wire(0, Packets.connect(protocol, "bc" + RunName.random(), true, KEEP_ALIVE_SECONDS, 0), this);
        int keepAlive = Packets.property(
                (MqttConnAckMessage) await(MqttMessageType.CONNACK, "the connection"),
                MqttProperties.MqttPropertyType.SERVER_KEEP_ALIVE,
                KEEP_ALIVE_SECONDS);
        for (String filter : filters) {
            wire.send(Packets.subscribe(1, filter, 0));
            await(MqttMessageType.SUBACK, "the subscription to " + filter);
        }
        long everyMs = 500L * (keepAlive > 0 ? keepAlive : KEEP_ALIVE_SECONDS);
        pings = dialer.thread()
                .scheduleAtFixedRate(() -> wire.send(MqttMessage.PINGREQ), everyMs, everyMs, TimeUnit.MILLISECONDS);
    }

    private MqttMessage await(MqttMessageType type, String subject) {
        try {
            MqttMessage answer = answers.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            if (answer == null || answer.fixedHeader().messageType() != type || Packets.reasonOf(answer) != 0) {
                throw dialer.unusable(ended.getNow(
                        "it did not accept " + subject + ". Check the login, and whether it needs a --topic-prefix"));
            }
            return answer;
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        }
    }

    /** May be called on any thread. A message is dropped, and not piled up, while the broker does not read. */
    public boolean publish(String topic, byte[] payload) {
        boolean sent = wire.writable();
        if (sent) {
            wire.send(Packets.publish(0, topic, payload, 0, false, false));
        }
        return sent;
    }

    /** Completes with the reason when the connection is lost. */
    public CompletableFuture<String> ended() {
        return ended;
    }

    @Override
    public void packet(MqttMessage packet) {
        if (packet.decoderResult().isFailure()) {
            end("it sent a packet that is malformed or too large");
        } else if (packet instanceof MqttPublishMessage message) {
            // A retained message is an old state, and no event.
            if (!message.fixedHeader().isRetain()) {
                receiver.accept(message.variableHeader().topicName(), message.payload());
            }
        } else {
            answers.offer(packet);
        }
    }

    @Override
    public void closed() {
        end("it closed the connection");
    }

    @Override
    public void broke(Failure failure) {
        end(failure.message());
    }

    private void end(String why) {
        ended.complete(why);
        answers.offer(MqttMessage.DISCONNECT);
    }

    @Override
    public void close() {
        pings.cancel(false);
        wire.send(MqttMessage.DISCONNECT);
        wire.abort();
    }
}
