package org.brokercast.app.load;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.session.Phase;

/** Serves a load's live figures at {@code /metrics} on loopback, in Prometheus's text format. */
public final class PrometheusEndpoint implements LoadWatcher, AutoCloseable {
    private static final int LAST_PORT = 65_535;
    private static final int THREADS = 4;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private volatile String text = "";
    private long sent;
    private long received;
    private long errors;

    public PrometheusEndpoint(int port) {
        InputException.require(
                port >= 0 && port <= LAST_PORT,
                "--prometheus takes a port from 1 to " + LAST_PORT + ", or 0 for any free one.");
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (IOException e) {
            throw new MachineException(
                    "Cannot listen on port " + port + " (" + e.getMessage() + "). Choose another for --prometheus.", e);
        }
        show(new Second(0, 1, Phase.CONNECTING, 0, 0, 0, null, null, 0, null));
        server.setExecutor(threads);
        server.createContext("/metrics", exchange -> {
            try (exchange) {
                byte[] body = text.getBytes(StandardCharsets.UTF_8);
                exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/metrics";
    }

    @Override
    public void second(Second second, Function<LoadLatency, Histogram> histograms) {
        sent += second.sent();
        received += second.received();
        errors += second.errors();
        show(second);
    }

    private void show(Second second) {
        text = metric("connected_clients", "gauge", "Clients that are connected and subscribed.", second.connected())
                + metric(
                        "measuring",
                        "gauge",
                        "1 while the messages count, and 0 during the warm-up.",
                        second.phase().counts() ? 1 : 0)
                + metric("sent_messages_total", "counter", "Messages published, with those of the warm-up.", (double)
                        sent)
                + metric(
                        "received_messages_total",
                        "counter",
                        "Messages that subscribers got, with those of the warm-up.",
                        (double) received)
                + metric("errors_total", "counter", "Failed connects, lost connections and refused publishes.", (double)
                        errors)
                + metric(
                        "latency_p50_seconds",
                        "gauge",
                        "The median latency of the last second.",
                        Objects.requireNonNullElse(second.p50Ms(), Double.NaN) / 1000)
                + metric(
                        "latency_p99_seconds",
                        "gauge",
                        "The 99th percentile of the last second.",
                        Objects.requireNonNullElse(second.p99Ms(), Double.NaN) / 1000);
    }

    private static String metric(String name, String type, String help, double value) {
        String full = "brokercast_" + name;
        return "# HELP " + full + " " + help + "\n# TYPE " + full + " " + type + "\n" + full + " "
                + (Double.isNaN(value) ? "NaN" : Units.plain(value)) + "\n";
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
