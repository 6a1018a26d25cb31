package org.brokercast.app.option;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a broker demands of its clients. Each option sets one key of the broker's entry. None takes a password or a token itself. */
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

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            description = "The certificates to trust, in PEM, PKCS#12 or JKS (default: Java's).")
    @Nullable
    Path ca;

    @Option(
            names = "--ca-password-env",
            paramLabel = "VARIABLE",
            description = "The environment variable that holds that store's password.")
    @Nullable
    String caPasswordEnv;

    @Option(names = "--ca-password-file", paramLabel = "FILE", description = "A file that holds that store's password.")
    @Nullable
    Path caPasswordFile;

    @Option(
            names = "--cert",
            paramLabel = "FILE",
            description = "The client certificate, in PEM, or with its key in PKCS#12 (.p12, .pfx) or JKS.")
    @Nullable
    Path cert;

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "Its private key, in PEM, unless the certificate's file holds it.")
    @Nullable
    Path privateKey;

    @Option(
            names = "--key-password-env",
            paramLabel = "VARIABLE",
            description = "The environment variable that holds the password of the key or its store.")
    @Nullable
    String keyPasswordEnv;

    @Option(
            names = "--key-password-file",
            paramLabel = "FILE",
            description = "A file that holds the password of the key or its store.")
    @Nullable
    Path keyPasswordFile;

    @Option(
            names = "--header-env",
            paramLabel = "NAME=VARIABLE",
            description =
                    "A WebSocket's HTTP header, and the environment variable that holds its value. Repeat it for more.")
    @Nullable
    List<String> headerEnv;

    @Option(
            names = "--headers-file",
            paramLabel = "FILE",
            description = "A WebSocket's HTTP headers, one Name: value a line.")
    @Nullable
    Path headersFile;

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
        key.accept("caPasswordEnv", caPasswordEnv);
        key.accept("caPasswordFile", caPasswordFile);
        key.accept("keyPasswordEnv", keyPasswordEnv);
        key.accept("keyPasswordFile", keyPasswordFile);
        key.accept("headerEnv", headerEnv == null ? null : variablesByHeader(headerEnv));
        key.accept("headersFile", headersFile);
        key.accept("topicPrefix", topicPrefix);
    }

    /** picocli could split the pairs, but would quote a malformed one, which may be a token. */
    private static Map<String, String> variablesByHeader(List<String> pairs) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String pair : pairs) {
            String[] parts = pair.split("=", -1);
            InputException.require(
                    parts.length == 2 && !parts[1].isEmpty(),
                    "--header-env takes a header's name and a variable's name, as in Authorization=MQTT_TOKEN.");
            InputException.require(
                    variables.put(parts[0], parts[1]) == null, "--header-env names a header twice. Leave one out.");
        }
        return variables;
    }
}
