package org.brokercast.engine.mqtt;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.BrokerInfo;

/**
 * Where a broker listens.
 *
 * @param path of a WebSocket, with any query
 */
public record Endpoint(Scheme scheme, String host, int port, String path) {
    private static final int LAST_PORT = 65_535;

    /** The ways to carry MQTT. */
    public enum Scheme {
        MQTT(1883),
        MQTTS(8883),
        WS(80),
        WSS(443);

        private final int defaultPort;

        Scheme(int defaultPort) {
            this.defaultPort = defaultPort;
        }

        /** Takes Paho's names too. */
        private static Scheme named(String name) {
            String upper = name.toUpperCase(Locale.ROOT);
            return switch (upper) {
                case "TCP" -> MQTT;
                case "SSL", "TLS" -> MQTTS;
                default -> valueOf(upper);
            };
        }

        public boolean secure() {
            return this == MQTTS || this == WSS;
        }

        boolean webSocket() {
            return this == WS || this == WSS;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Endpoint loopback(int port) {
        return new Endpoint(Scheme.MQTT, "127.0.0.1", port, "");
    }

    /** Reads a URL. No message repeats it, since it might hold a password. */
    public static Endpoint parse(String url) {
        if (url.matches("(?s)[^/]*//[^?]*@.*")) {
            throw new InputException("The broker's URL must hold no username or password, which would show in logs. "
                    + "Use " + Setting.USERNAME + " with " + Setting.PASSWORD_ENV + " or " + Setting.PASSWORD_FILE
                    + ".");
        }
        try {
            URI uri = new URI(url.strip());
            Scheme scheme = Scheme.named(String.valueOf(uri.getScheme()));
            if (uri.getHost() != null && uri.getPort() != 0 && uri.getPort() <= LAST_PORT) {
                String path = (uri.getRawPath().isEmpty() ? "/mqtt" : uri.getRawPath())
                        + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
                return new Endpoint(
                        scheme,
                        uri.getHost(),
                        uri.getPort() < 0 ? scheme.defaultPort : uri.getPort(),
                        scheme.webSocket() ? path : "");
            }
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw malformed();
        }
        throw malformed();
    }

    private static InputException malformed() {
        return new InputException(
                "The broker's URL must be mqtt://, mqtts://, ws://, wss://, tcp:// or ssl://, then HOST or HOST:PORT.");
    }

    /** The host as a certificate names it: an IPv6 address has no brackets. */
    String bareHost() {
        return host.replaceAll("^\\[|]$", "");
    }

    /** The kind of path to it, in the words of {@link BrokerInfo#network()}. */
    public String network() {
        return scheme + (onLoopback() ? " on loopback" : " to another host");
    }

    /** Goes by the host's spelling, and looks nothing up. */
    public boolean onLoopback() {
        return host.matches("(?i)localhost|127(\\.\\d+){3}|\\[::1]");
    }

    /** The whole URL, with a query that may hold a token. */
    URI uri() {
        return URI.create(scheme + "://" + host + ":" + port + path);
    }

    /** The URL without its query. */
    @Override
    public String toString() {
        return scheme + "://" + host + ":" + port + path.replaceAll("\\?.*", "");
    }
}
