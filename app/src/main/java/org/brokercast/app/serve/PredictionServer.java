package org.brokercast.app.serve;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.brokercast.model.MachineException;
import org.brokercast.smc.forecast.Estimator;

/** Answers {@code GET /predict} until it is closed. */
public final class PredictionServer implements AutoCloseable {
    private static final int MOST_THREADS = 32;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(MOST_THREADS);
    private final Estimator estimator;

    public PredictionServer(Estimator estimator, InetSocketAddress address) {
        this.estimator = estimator;
        // Without the first, every answer on a kept connection waits 40 ms. The second frees the thread of a stalled
        // request.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new MachineException(
                    "Cannot listen on " + address.getHostString() + ":" + address.getPort() + " (" + e.getMessage()
                            + "). Choose another --port or --host.",
                    e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    public int port() {
        return server.getAddress().getPort();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            URI uri = exchange.getRequestURI();
            if (!"/predict".equals(uri.getPath())) {
                send(exchange, HttpURLConnection.HTTP_NOT_FOUND, Reply.refusal("the only route is /predict."));
            } else if (!exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET");
                send(exchange, HttpURLConnection.HTTP_BAD_METHOD, Reply.refusal("use GET."));
            } else {
                Reply reply = Reply.to("?" + Objects.toString(uri.getRawQuery(), ""), estimator);
                send(exchange, reply.success() ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_BAD_REQUEST, reply);
            }
        }
    }

    private static void send(HttpExchange exchange, int status, Reply reply) throws IOException {
        byte[] body = (reply.line() + "\n").getBytes(StandardCharsets.UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
