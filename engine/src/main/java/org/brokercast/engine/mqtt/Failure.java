package org.brokercast.engine.mqtt;

import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import java.io.IOException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.function.Predicate;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.model.Setting;
import org.eclipse.paho.mqttv5.common.MqttException;

/** Why an operation or a connection failed. The message starts with our own words, never with the broker's. */
public record Failure(Kind kind, Cause cause, String message) {

    public static final Failure OUT_OF_MEMORY = new Failure(
            Kind.MACHINE,
            "Brokercast ran out of memory. Give Java more, as with JAVA_OPTS=-Xmx8g, or use fewer clients or smaller payloads");

    public static final Failure LATE = new Failure(Kind.CONNECTION, Cause.TIMED_OUT, "timed out");

    public static final Failure CLOSED = new Failure(Kind.CONNECTION, Cause.HUNG_UP, "connection closed by the broker");

    /** What a network or a broker can cause. Anything else that is thrown is our own doing. */
    private static final List<Class<? extends Throwable>> FROM_OUTSIDE =
            List.of(IOException.class, DecoderException.class, WebSocketHandshakeException.class, MqttException.class);

    /** Who or what is to blame. */
    public enum Kind {
        /** Nothing accepted the connection, or it broke. */
        CONNECTION,
        /** The broker answered, with a refusal or with nonsense. */
        BROKER,
        /** The broker is still busy with this client's last connection, and a retry will do. */
        THROTTLED,
        /** This machine ran out of files, ports or memory, or Brokercast itself went wrong. */
        MACHINE
    }

    /** What happened, where some decision depends on it. No decision depends on the message. */
    public enum Cause {
        /** The other side closed or reset the connection. */
        HUNG_UP,
        /** The operation missed its deadline. */
        TIMED_OUT,
        /** The broker refused the version of MQTT, or answered with something that is not of that version. */
        OTHER_PROTOCOL,
        /** The broker refused the login or the client id. */
        IDENTITY_REFUSED,
        OTHER
    }

    public Failure(Kind kind, String message) {
        this(kind, Cause.OTHER, message);
    }

    /** Classifies what a socket threw. The system tells some of its errors by their words alone. */
    public static Failure of(Throwable thrown) {
        String text = String.valueOf(ExceptionUtils.getRootCause(thrown).getMessage());
        Predicate<Class<? extends Throwable>> causedBy = type -> ExceptionUtils.indexOfType(thrown, type) >= 0;
        Cause cause = text.matches("(?s).*(closed|reset|pipe).*") ? Cause.HUNG_UP : Cause.OTHER;
        if (causedBy.test(OutOfMemoryError.class)) {
            return OUT_OF_MEMORY;
        } else if (text.contains("No buffer space") || text.contains("Cannot allocate memory")) {
            return new Failure(
                    Kind.MACHINE,
                    "this machine has run out of memory for sockets. Use fewer clients or smaller payloads");
        } else if (text.contains("Too many open files")) {
            return new Failure(
                    Kind.MACHINE, "this process may open no more files. Raise 'ulimit -n', or use fewer clients");
        } else if (text.contains("assign requested address")) {
            return new Failure(
                    Kind.MACHINE, "this machine has run out of local ports. Use fewer clients or longer think times");
        } else if (causedBy.test(CertPathBuilderException.class) || causedBy.test(CertPathValidatorException.class)) {
            return new Failure(
                    Kind.BROKER,
                    "the broker's certificate is not trusted (" + text + "). Give the CA that signed it with "
                            + Setting.CA + ", and check its dates");
        } else if (causedBy.test(CertificateException.class)) {
            return new Failure(
                    Kind.BROKER,
                    "the broker's certificate is not valid for this host (" + text
                            + "). Use a host name that it lists");
        } else if (text.matches("(?s).*alert.*(certificate|unknown_ca).*")) {
            return new Failure(
                    Kind.BROKER,
                    "the broker refused the client certificate (" + text + "). Give one that it trusts with "
                            + Setting.CERT + " and " + Setting.KEY);
        } else if (causedBy.test(WebSocketHandshakeException.class)) {
            String remedy = text.matches("(?s).*\\b40[13]\\b.*")
                    ? "Give the token that it wants with " + Access.HEADERS + ", and check that it has not expired"
                    : "Check the URL's path and port";
            return new Failure(Kind.BROKER, "the WebSocket handshake failed (" + text + "). " + remedy);
        } else if (causedBy.test(SSLException.class)) {
            return new Failure(
                    Kind.CONNECTION,
                    cause,
                    "TLS failed, so check that this port speaks it: " + text.replaceAll(": \\p{XDigit}{8,}.*", ""));
        }
        if (FROM_OUTSIDE.stream().noneMatch(causedBy)) {
            return new Failure(
                    Kind.MACHINE,
                    "Brokercast itself went wrong (" + ExceptionUtils.getRootCause(thrown) + "). Please report it");
        }
        return new Failure(
                Kind.CONNECTION, cause, text.contains("refused") ? "connection refused" : "connection failed: " + text);
    }
}
