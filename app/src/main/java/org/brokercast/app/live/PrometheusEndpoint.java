package org.brokercast.app.live;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Objects;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.jspecify.annotations.Nullable;

/** Serves the live figures at {@code /metrics} on loopback. */
final class PrometheusEndpoint implements AutoCloseable {
    private static final int LAST_PORT = 65_535;

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Gauge connected = gauge("connected_clients", "Clients that are connected and subscribed.");
    private final Gauge measuring = gauge("measuring", "1 while the messages count, and 0 during the warm-up.");
    private final Counter sent = counter("sent_messages_total", "Messages published, with those of a load's warm-up.");
    private final Counter received =
            counter("received_messages_total", "Messages that subscribers got, with those of a load's warm-up.");
    private final Counter errors = counter("errors_total", "Failed connects, lost connections and refused publishes.");
    private final Gauge p50 = gauge("latency_p50_seconds", "The median latency of the last second.");
    private final Gauge p99 = gauge("latency_p99_seconds", "The 99th percentile of the last second.");
    private final HTTPServer server;

    PrometheusEndpoint(int port) {
        InputException.require(
                port >= 0 && port <= LAST_PORT,
                "--prometheus takes a port from 1 to " + LAST_PORT + ", or 0 for any free one.");
        p50.set(Double.NaN);
        p99.set(Double.NaN);
        try {
            server = HTTPServer.builder()
                    .inetAddress(InetAddress.getLoopbackAddress())
                    .port(port)
                    .registry(registry)
                    .buildAndStart();
        } catch (IOException e) {
            throw new MachineException(
                    "Cannot listen on port " + port + " (" + e.getMessage() + "). Choose another for --prometheus.", e);
        }
    }

    private Gauge gauge(String name, String help) {
        return Gauge.builder()
                .name("brokercast_" + name)
                .help(help)
                .withoutExemplars()
                .register(registry);
    }

    private Counter counter(String name, String help) {
        return Counter.builder()
                .name("brokercast_" + name)
                .help(help)
                .withoutExemplars()
                .register(registry);
    }

    String url() {
        return "http://127.0.0.1:" + server.getPort() + "/metrics";
    }

    /** Counts one second of one broker. The other arguments are of all brokers that are being measured. */
    void add(LoadWatcher.Second second, int clients, @Nullable Double p50Ms, @Nullable Double p99Ms) {
        connected.set(clients);
        sent.inc(second.sent());
        received.inc(second.received());
        errors.inc(second.errors());
        p50.set(Objects.requireNonNullElse(p50Ms, Double.NaN) / 1000);
        p99.set(Objects.requireNonNullElse(p99Ms, Double.NaN) / 1000);
        measuring.set(second.phase().counts() ? 1 : 0);
    }

    @Override
    public void close() {
        server.close();
    }
}
