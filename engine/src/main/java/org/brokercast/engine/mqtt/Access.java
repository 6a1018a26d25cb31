package org.brokercast.engine.mqtt;

import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import javax.net.ssl.SSLException;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.jspecify.annotations.Nullable;

/**
 * What a broker demands of its clients.
 *
 * @param logins client i takes login i, and they start over where there are more clients
 * @param caFile the certificates to trust; without it, the JVM's
 * @param keyFile absent where {@code certFile} holds the key too
 * @param keyPassword also opens the keys of a profile's clients that have no password of their own
 * @param headers go into a WebSocket's opening request
 * @param topicPrefix goes before every topic
 * @param alpn the protocol to name in the TLS handshake
 * @param clientIdPrefix goes before every client id that we make up
 */
@RecordBuilder
public record Access(
        List<Login> logins,
        @Nullable Path caFile,
        @Nullable Secret caPassword,
        @Nullable Path certFile,
        @Nullable Path keyFile,
        @Nullable Secret keyPassword,
        List<Header> headers,
        String topicPrefix,
        @Nullable String alpn,
        String clientIdPrefix)
        implements AccessBuilder.With {
    public static final Access OPEN = new Access(List.of(), null, null, null, null, null, List.of(), "", null, "");

    /** The settings that give the password of a key, as a message names them. */
    public static final String KEY_PASSWORD = Setting.KEY_PASSWORD_ENV + " or " + Setting.KEY_PASSWORD_FILE;

    /** The same for the password of the certificates to trust. */
    public static final String CA_PASSWORD = Setting.CA_PASSWORD_ENV + " or " + Setting.CA_PASSWORD_FILE;

    static final String HEADERS = Setting.HEADER_ENV + " or " + Setting.HEADERS_FILE;

    private static final int LONGEST_PREFIX = 1000;

    public Access {
        logins = List.copyOf(logins);
        headers = List.copyOf(headers);
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Header header : headers) {
            InputException.require(
                    names.add(header.name()), "The header " + header.name() + " is given twice. Leave one out.");
        }
        if (certFile == null && keyFile != null) {
            throw new InputException("A client certificate needs both " + Setting.CERT + " and " + Setting.KEY + ".");
        }
        if (topicPrefix.length() > LONGEST_PREFIX || topicPrefix.matches("(?s).*[+#\\p{Cntrl}].*")) {
            throw new InputException("A topic prefix holds no wildcard or control character, and at most "
                    + LONGEST_PREFIX + " characters.");
        }
        topicPrefix = topicPrefix.isEmpty() || topicPrefix.endsWith("/") ? topicPrefix : topicPrefix + "/";
        InputException.require(
                alpn == null || alpn.matches("\\p{Graph}{1,255}"),
                Setting.ALPN + " is one word of ASCII, such as x-amzn-mqtt-ca.");
        InputException.require(
                clientIdPrefix.matches("\\p{Graph}{0,100}"),
                "A prefix of client ids is at most 100 characters of ASCII, without spaces.");
    }

    /** A client id that no other client has. */
    public String newClientId() {
        return clientIdPrefix + "bc" + RunName.random();
    }

    /** The same with the first login alone. */
    public Access withFirstLogin() {
        return withLogins(logins.stream().limit(1).toList());
    }

    Access showing(Device.Certificate own) {
        return with(access -> access.certFile(own.cert()).keyFile(own.key()).keyPassword(passwordOf(own)));
    }

    /** Refuses a client's certificate that does not open. Its connections then find it open. */
    public void open(Device.Certificate own) {
        KeyRing.client(
                own.cert(), own.key(), passwordOf(own), "keyPasswordEnv or keyPasswordFile in the profile's identity");
    }

    private @Nullable Secret passwordOf(Device.Certificate own) {
        return own.password() == null ? keyPassword : own.password();
    }

    public Optional<Login> login(int client) {
        return logins.isEmpty() ? Optional.empty() : Optional.of(logins.get(client % logins.size()));
    }

    /** Refuses a wrong password or a damaged file at once. A file that is not there yet is refused by a {@link Dialer}. */
    public void openFiles() {
        if (caFile != null && Files.isRegularFile(caFile)) {
            KeyRing.authorities(caFile, caPassword, CA_PASSWORD);
        }
        if (certFile != null && Files.isRegularFile(certFile) && (keyFile == null || Files.isRegularFile(keyFile))) {
            KeyRing.client(certFile, keyFile, keyPassword, KEY_PASSWORD);
        }
    }

    /** The layers that lead to an endpoint. It refuses the settings that the endpoint has no use for. */
    Transport transport(Endpoint endpoint) {
        InputException.require(
                headers.isEmpty() || endpoint.scheme().webSocket(),
                "Headers are for a WebSocket. Use a ws:// or wss:// URL, or leave out " + HEADERS + ".");
        return new Transport(endpoint, tls(endpoint), headers);
    }

    /** The TLS settings for an endpoint, if it is a secure one. */
    private @Nullable JdkSslContext tls(Endpoint endpoint) {
        if (!endpoint.scheme().secure()) {
            if (caFile != null || certFile != null || alpn != null) {
                throw new InputException(Setting.ALPN + ", " + Setting.CA + " and " + Setting.CERT
                        + " are for TLS. Use an mqtts:// or wss:// URL, or leave them out.");
            }
            InputException.require(
                    keyPassword == null,
                    "A key's password is for TLS. Use an mqtts:// or wss:// URL, or leave out " + KEY_PASSWORD + ".");
            return null;
        }
        SslContextBuilder builder =
                SslContextBuilder.forClient().sslProvider(SslProvider.JDK).endpointIdentificationAlgorithm("HTTPS");
        if (alpn != null) {
            builder.applicationProtocolConfig(new ApplicationProtocolConfig(
                    ApplicationProtocolConfig.Protocol.ALPN,
                    ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                    ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                    alpn));
        }
        if (caFile != null) {
            builder.trustManager(KeyRing.authorities(caFile, caPassword, CA_PASSWORD));
        }
        if (certFile != null) {
            builder.keyManager(KeyRing.client(certFile, keyFile, keyPassword, KEY_PASSWORD));
        }
        try {
            return (JdkSslContext) builder.build();
        } catch (SSLException e) {
            throw new InputException("TLS cannot be set up (" + e.getMessage() + "). Check the certificates.", e);
        }
    }
}
