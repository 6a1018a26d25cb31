package org.brokercast.bench.broker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.bench.client.Access;
import org.brokercast.bench.client.Login;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;

/**
 * A broker as the user describes it: in a YAML file, by a name, or by options. Every key may be absent, and exactly one
 * of {@code broker}, {@code url}, {@code image} and (without an image) {@code command} says what it is.
 */
public record BrokerEntry(
        @Nullable String name,
        @Nullable String broker,
        @Nullable String url,
        @Nullable String image,
        @Nullable List<String> command,
        @Nullable Map<String, String> env,
        @Nullable Integer port,
        @Nullable String config,
        @Nullable Boolean defaults,
        @Nullable String memory,
        @Nullable String network,
        @Nullable Boolean pull,
        @Nullable Boolean acceptEula,
        @Nullable String leastWarmup,
        @Nullable String username,
        @Nullable String usernameEnv,
        @Nullable String passwordEnv,
        @Nullable String passwordFile,
        @Nullable String loginsFile,
        @Nullable String caFile,
        @Nullable String certFile,
        @Nullable String keyFile,
        @Nullable String topicPrefix) {

    /** A broker that can be started or reached, and what it demands of its clients. */
    public record Resolved(BrokerSpec spec, Access access) {}

    /**
     * Reads what was given as {@code --broker}.
     *
     * @param overrides values for some keys, which win over a file's. Paths among them must be absolute
     * @param environment where usernames and passwords are looked up
     */
    public static Resolved resolve(String text, Map<String, Object> overrides, Map<String, String> environment) {
        boolean inFile = !text.contains("://") && text.toLowerCase(Locale.ROOT).matches("(?s).*\\.ya?ml");
        Path file = Path.of(inFile ? text : "here").toAbsolutePath();
        JsonNode given = inFile ? Documents.readYaml(Path.of(text), JsonNode.class) : Documents.toTree(text);
        ObjectNode tree = (ObjectNode) Documents.toTree(
                given.isTextual()
                        ? Map.of(given.asText().contains("://") ? "url" : "broker", given.asText())
                        : Documents.readYaml(Path.of(text), BrokerEntry.class));
        overrides.forEach((key, value) -> tree.set(key, Documents.toTree(value)));
        BrokerEntry entry = Documents.fromTree(tree, BrokerEntry.class, "The broker's entry");
        Path folder = Objects.requireNonNull(file.getParent());
        try {
            return new Resolved(new SpecBuilder(entry, folder).build(), entry.access(folder, environment));
        } catch (InputException e) {
            throw inFile ? new InputException(text + ": " + e.getMessage(), e) : e;
        }
    }

    private Access access(Path folder, Map<String, String> environment) {
        Function<@Nullable String, @Nullable Path> resolve = path -> path == null ? null : folder.resolve(path);
        return new Access(
                logins(folder, environment),
                resolve.apply(caFile),
                resolve.apply(certFile),
                resolve.apply(keyFile),
                Objects.requireNonNullElse(topicPrefix, ""));
    }

    private List<Login> logins(Path folder, Map<String, String> environment) {
        long users = Stream.of(username, usernameEnv, loginsFile)
                .filter(Objects::nonNull)
                .count();
        long passwords = Stream.of(passwordEnv, passwordFile, loginsFile)
                .filter(Objects::nonNull)
                .count();
        if (users > 1 || passwords > users) {
            throw new InputException(
                    "Give one username (--username or --username-env) with at most one password (--password-env or --password-file), or --logins alone.");
        }
        if (loginsFile != null) {
            return Login.readPairs(folder.resolve(loginsFile));
        }
        String password = passwordEnv != null
                ? lookUp(passwordEnv, "password", environment)
                : passwordFile != null ? Login.readPassword(folder.resolve(passwordFile)) : null;
        String user = usernameEnv != null ? lookUp(usernameEnv, "username", environment) : username;
        return user == null ? List.of() : List.of(new Login(user, password));
    }

    /** The message leaves out the variable's name, in case the user gave the secret in its place. */
    private static String lookUp(String variable, String what, Map<String, String> environment) {
        String value = environment.get(variable);
        if (value == null) {
            throw new InputException("The environment variable for the " + what
                    + " is not set. Give its name, without a $, and export it.");
        }
        return value;
    }
}
