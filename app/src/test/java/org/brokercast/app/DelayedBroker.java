package org.brokercast.app;

import java.io.IOException;
import java.time.Duration;
import org.brokercast.bench.junit.TestBroker;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.mqtt.Endpoint;

/**
 * Mosquitto behind a known delay, for a test that expects a latency to fail. Mosquitto alone is so quick that on a busy machine the
 * recorder makes much of the latency, and then it is not blamed.
 */
final class DelayedBroker implements AutoCloseable {
    private static final long DELAY_MS = 8;

    private final TestBroker broker = TestBroker.of("mosquitto").warmup(Duration.ZERO);
    private final Proxy proxy;

    DelayedBroker() throws IOException {
        Programs.need("mosquitto");
        proxy = new Proxy(Endpoint.parse(broker.url()));
        proxy.inject(packet -> DELAY_MS);
    }

    String url() {
        return proxy.url();
    }

    @Override
    public void close() throws IOException {
        try (broker) {
            proxy.close();
        }
    }
}
