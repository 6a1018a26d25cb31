package org.brokercast.bench.client;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;

/**
 * What a broker demands of its clients.
 *
 * @param logins client i takes login i, and they start over where there are more clients
 * @param caFile the certificates to trust, in PEM; without it, the JVM's
 * @param topicPrefix goes before every topic
 */
public record Access(
        List<Login> logins,
        @Nullable Path caFile,
        @Nullable Path certFile,
        @Nullable Path keyFile,
        String topicPrefix) {
    public static final Access OPEN = new Access(List.of(), null, null, null, "");

    private static final int LONGEST_PREFIX = 1000;

    public Access {
        logins = List.copyOf(logins);
        if ((certFile == null) != (keyFile == null)) {
            throw new InputException("A client certificate needs both --cert and --key.");
        }
        if (topicPrefix.length() > LONGEST_PREFIX || topicPrefix.matches("(?s).*[+#\\p{Cntrl}].*")) {
            throw new InputException("A topic prefix holds no wildcard or control character, and at most "
                    + LONGEST_PREFIX + " characters.");
        }
        topicPrefix = topicPrefix.isEmpty() || topicPrefix.endsWith("/") ? topicPrefix : topicPrefix + "/";
    }

    /** The same, trusting this certificate alone. */
    public Access trusting(Path certificate) {
        return new Access(logins, certificate, certFile, keyFile, topicPrefix);
    }

    Optional<Login> login(int client) {
        return logins.isEmpty() ? Optional.empty() : Optional.of(logins.get(client % logins.size()));
    }

    /** The TLS settings for an endpoint, if it is a secure one. */
    @Nullable
    JdkSslContext tls(Endpoint endpoint) {
        List<Path> files =
                Stream.of(caFile, certFile, keyFile).filter(Objects::nonNull).toList();
        if (!endpoint.scheme().secure()) {
            if (!files.isEmpty()) {
                throw new InputException(
                        "--ca and --cert are for TLS. Use an mqtts:// or wss:// URL, or leave them out.");
            }
            return null;
        }
        SslContextBuilder builder =
                SslContextBuilder.forClient().sslProvider(SslProvider.JDK).endpointIdentificationAlgorithm("HTTPS");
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
