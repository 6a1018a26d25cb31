package org.brokercast.engine.workers;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;
import org.jspecify.annotations.Nullable;

/**
 * Compares a worker's clock with the first worker's, through the broker and before the load. The first one's answer was
 * made between the question and its return, so the quickest exchange bounds the error, whichever way was the slower.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the connection, and that ends the comparison.
public final class ClockComparison implements MqttChannel.Listener, AutoCloseable {
    private static final int EXCHANGES = 100;

    private final String stem;
    private final int worker;
    private final CompletableFuture<MqttChannel> channel = new CompletableFuture<>();
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();
    private volatile @Nullable Offset best;
    private int exchanges;

    /** How far the first worker's clock is ahead, in µs. */
    public record Offset(long micros, long errorMicros) {}

    /** The first worker answers until it is closed. Any other begins to ask. */
    public ClockComparison(Dialer dialer, String runName, int worker) {
        this.stem = dialer.access().topicPrefix() + runName + "-clock/";
        this.worker = worker;
        dialer.thread()
                .execute(() -> channel.complete(dialer.channel(
                        0, Packets.connect(dialer.protocol(), dialer.access().newClientId(), true, 0, 0), null, this)));
    }

    /** Waits until it can answer, or has asked enough. Nothing comes of it where the broker's rules forbid the topics. */
    public Optional<Offset> await(Duration patience) {
        over.completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        return Optional.ofNullable(best);
    }

    @Override
    public void connack(MqttConnAckMessage connack) {
        channel.join().subscribe(stem + worker, 0, (type, reason) -> {
            if (worker == 0) {
                over.complete(true);
            } else {
                send(0, worker, SteadyClock.now());
            }
        });
    }

    /** A question holds the asker's number and its clock. An answer holds that clock, and the first worker's. */
    @Override
    public void message(MqttPublishMessage message) {
        long now = SteadyClock.now();
        if (message.payload().readableBytes() != 2 * Long.BYTES) {
            return;
        }
        long first = message.payload().readLong();
        long second = message.payload().readLong();
        if (worker == 0) {
            send(first, second, now);
            return;
        }
        Offset offset = new Offset(second - (first + now) / 2, (now - first + 1) / 2);
        Offset before = best;
        best = before == null || offset.errorMicros < before.errorMicros ? offset : before;
        if (++exchanges < EXCHANGES && !over.isDone()) {
            send(0, worker, SteadyClock.now());
        } else {
            over.complete(true);
        }
    }

    private void send(long to, long first, long second) {
        channel.join()
                .publishAtMostOnce(
                        stem + to,
                        ByteBuffer.allocate(2 * Long.BYTES)
                                .putLong(first)
                                .putLong(second)
                                .array(),
                        false);
    }

    @Override
    public void disconnected(int reason, String why) {
        over.complete(false);
    }

    @Override
    public void unexpected(@Nullable MqttMessageType type) {
        over.complete(false);
    }

    @Override
    public void ended(Failure failure) {
        over.complete(false);
    }

    @Override
    public void close() {
        channel.join().abort();
    }
}
