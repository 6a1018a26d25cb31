package org.brokercast.engine.mqtt;

import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.jspecify.annotations.Nullable;

/**
 * What a broker demands of its clients.
 *
 * @param logins client i takes login i, and they start over where there are more clients
 * @param caFile the certificates to trust, in PEM; without it, the JVM's
 * @param topicPrefix goes before every topic
 * @param alpn the protocol to name in the TLS handshake
 * @param clientIdPrefix goes before every client id that we make up
 */
@RecordBuilder
public record Access(
        List<Login> logins,
        @Nullable Path caFile,
        @Nullable Path certFile,
        @Nullable Path keyFile,
        String topicPrefix,
        @Nullable String alpn,
        String clientIdPrefix)
        implements AccessBuilder.With {
    public static final Access OPEN = new Access(List.of(), null, null, null, "", null, "");

    private static final int LONGEST_PREFIX = 1000;

    public Access {
        logins = List.copyOf(logins);
        if ((certFile == null) != (keyFile == null)) {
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
        return with(access -> access.certFile(own.cert()).keyFile(own.key()));
    }

    public Optional<Login> login(int client) {
        return logins.isEmpty() ? Optional.empty() : Optional.of(logins.get(client % logins.size()));
    }

    /** The TLS settings for an endpoint, if it is a secure one. */
    @Nullable
    JdkSslContext tls(Endpoint endpoint) {
        List<Path> files =
                Stream.of(caFile, certFile, keyFile).filter(Objects::nonNull).toList();
        if (!endpoint.scheme().secure()) {
            if (!files.isEmpty() || alpn != null) {
                throw new InputException(Setting.ALPN + ", " + Setting.CA + " and " + Setting.CERT
                        + " are for TLS. Use an mqtts:// or wss:// URL, or leave them out.");
            }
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
        try {
            if (caFile != null) {
                builder.trustManager(caFile.toFile());
            }
            if (certFile != null && keyFile != null) {
                builder.keyManager(certFile.toFile(), keyFile.toFile());
            }
            return (JdkSslContext) builder.build();
        } catch (IllegalArgumentException | SSLException e) {
            throw new InputException(
                    e.getMessage() + ". Check the path; certificates and keys must be PEM, and a key unencrypted.", e);
        }
    }
}
