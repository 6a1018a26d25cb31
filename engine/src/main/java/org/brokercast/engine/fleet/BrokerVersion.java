package org.brokercast.engine.fleet;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;

/** Asks a broker for its version, on the topics where Mosquitto and EMQX publish it. */
public final class BrokerVersion implements MqttChannel.Listener {
    private static final List<String> FILTERS = List.of("$SYS/broker/version", "$SYS/brokers/+/version");
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private final CompletableFuture<MqttChannel> channel = new CompletableFuture<>();
    private final CompletableFuture<String> version = new CompletableFuture<>();

    private BrokerVersion() {}

    public static Optional<String> ask(Dialer dialer) {
        BrokerVersion question = new BrokerVersion();
        dialer.thread()
                .execute(() -> question.channel.complete(dialer.channel(
                        0,
                        Packets.connect(dialer.protocol(), dialer.access().newClientId(), true, 0, 0),
                        null,
                        question)));
        String answer = question.version
                .completeOnTimeout("", PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        question.channel.join().abort();
        Matcher number = Pattern.compile("\\d+(\\.\\d+){1,3}[\\w.+-]{0,20}").matcher(answer);
        return number.find() ? Optional.of(number.group()) : Optional.empty();
    }

    @Override
    public void connack(MqttConnAckMessage connack) {
        FILTERS.forEach(filter -> channel.join().subscribe(filter, 0, (type, reason) -> {}));
    }

    @Override
    public void message(MqttPublishMessage message) {
        version.complete(message.payload().toString(StandardCharsets.UTF_8));
    }

    @Override
    public void ended(Failure failure) {
        version.complete("");
    }
}
