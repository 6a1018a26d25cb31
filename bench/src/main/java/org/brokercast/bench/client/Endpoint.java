package org.brokercast.bench.client;

import java.net.URI;
import java.net.URISyntaxException;
import org.brokercast.model.InputException;

/** Where a broker listens. */
public record Endpoint(String host, int port) {
    private static final int DEFAULT_PORT = 1883;
    private static final int LAST_PORT = 65_535;

    public static Endpoint loopback(int port) {
        return new Endpoint("127.0.0.1", port);
    }

    /** Reads an {@code mqtt://} URL. No message repeats it, since it might hold a password. */
    public static Endpoint parse(String url) {
        URI uri;
        try {
            uri = new URI(url.strip());
        } catch (URISyntaxException e) {
            throw malformed();
        }
        if (!"mqtt".equalsIgnoreCase(uri.getScheme())
                || uri.getHost() == null
                || uri.getUserInfo() != null
                || uri.getPort() == 0
                || uri.getPort() > LAST_PORT) {
            throw malformed();
        }
        return new Endpoint(uri.getHost(), uri.getPort() < 0 ? DEFAULT_PORT : uri.getPort());
    }

    private static InputException malformed() {
        return new InputException("The broker's URL must have the form mqtt://HOST or mqtt://HOST:PORT.");
    }

    @Override
    public String toString() {
        return "mqtt://" + host + ":" + port;
    }
}
