package org.brokercast.app.option;

import java.nio.file.Path;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a broker demands of its clients. Each option sets one key of the broker's entry. None takes a password itself. */
final class AccessOptions {
    @Option(names = "--username", paramLabel = "NAME", description = "The username.")
    @Nullable
    String username;

    @Option(names = "--username-env", paramLabel = "VARIABLE", description = "The environment variable that holds it.")
    @Nullable
    String usernameEnv;

    @Option(
            names = "--password-env",
            paramLabel = "VARIABLE",
            description = "The environment variable that holds the password.")
    @Nullable
    String passwordEnv;

    @Option(names = "--password-file", paramLabel = "FILE", description = "A file that holds the password.")
    @Nullable
    Path passwordFile;

    @Option(names = "--logins", paramLabel = "FILE", description = "One username:password a line, one for each client.")
    @Nullable
    Path logins;

    @Option(names = "--ca", paramLabel = "FILE", description = "The certificates to trust, in PEM (default: Java's).")
    @Nullable
    Path ca;

    @Option(names = "--cert", paramLabel = "FILE", description = "The client certificate, in PEM.")
    @Nullable
    Path cert;

    @Option(names = "--key", paramLabel = "FILE", description = "Its private key, in PEM.")
    @Nullable
    Path privateKey;

    @Option(names = "--topic-prefix", paramLabel = "LEVELS", description = "Goes before every topic.")
    @Nullable
    String topicPrefix;

    @Option(
            names = "--client-id-prefix",
            paramLabel = "TEXT",
            description = "Goes before every client id that Brokercast makes up.")
    @Nullable
    String clientIdPrefix;

    @Option(
            names = "--alpn",
            paramLabel = "NAME",
            description = "The protocol to name in the TLS handshake, such as x-amzn-mqtt-ca.")
    @Nullable
    String alpn;

    void forEach(BiConsumer<String, @Nullable Object> key) {
        key.accept("clientIdPrefix", clientIdPrefix);
        key.accept("alpn", alpn);
        key.accept("username", username);
        key.accept("usernameEnv", usernameEnv);
        key.accept("passwordEnv", passwordEnv);
        key.accept("passwordFile", passwordFile);
        key.accept("loginsFile", logins);
        key.accept("caFile", ca);
        key.accept("certFile", cert);
        key.accept("keyFile", privateKey);
        key.accept("topicPrefix", topicPrefix);
    }
}
