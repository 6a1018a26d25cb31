package org.brokercast.engine.broker;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.Login;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * A broker as the user describes it: in a YAML file, by a name, or by options. Every key may be absent, and exactly one
 * of {@code broker}, {@code url}, {@code image} and (without an image) {@code command} says what it is.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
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
        @Nullable String topicPrefix,
        @Nullable Boolean tls,
        @Nullable Boolean durable,
        @Nullable Boolean topicAliases,
        @Nullable String version,
        @Nullable String alpn,
        @Nullable String clientIdPrefix,
        @Nullable Boolean takeOver) {

    private static final String LEFT_OUT = ConfigurationText.LEFT_OUT;

    /**
     * A broker that can be started or reached, and what it demands of its clients.
     *
     * @param folder where the entry's paths start
     */
    public record Resolved(BrokerSpec spec, Access access, BrokerEntry entry, Path folder) {
        /** One whose paths start at the working directory. */
        public Resolved(BrokerSpec spec, Access access, BrokerEntry entry) {
            this(spec, access, entry, Path.of("").toAbsolutePath());
        }

        /** A digest of what is run and how. It tells nothing of either. */
        public String fingerprint(Progress progress) {
            return new Fingerprint()
                    .text(spec.fingerprint(progress))
                    .text(String.valueOf(entry.command))
                    .text(String.valueOf(entry.env == null ? null : new TreeMap<>(entry.env)))
                    .toString();
        }
    }

    /** The entry of a name, a URL or a file. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static BrokerEntry of(String text) {
        return fromKeys(Documents.toTree(Map.of(text.contains("://") ? "url" : "broker", text)));
    }

    private static BrokerEntry fromKeys(JsonNode keys) {
        return Documents.fromTree(keys, BrokerEntry.class, "The broker's entry");
    }

    /** Reads what was given as {@code --broker}. */
    public static Resolved resolve(String text, Map<String, Object> overrides, Map<String, String> environment) {
        return of(text).resolve(Path.of(""), overrides, environment);
    }

    /**
     * Checks the entry, and reads the files that it names.
     *
     * @param folder where relative paths start
     * @param overrides values for some keys, which win over the entry's. Paths among them must be absolute
     * @param environment where usernames and passwords are looked up
     */
    public Resolved resolve(Path folder, Map<String, Object> overrides, Map<String, String> environment) {
        if (!namesFile()) {
            return with(overrides).build(folder.toAbsolutePath(), environment);
        }
        Path file = folder.resolve(Objects.requireNonNull(broker));
        ObjectNode own = (ObjectNode) Documents.toTree(this);
        own.remove("broker");
        BrokerEntry entry =
                Documents.readYaml(file, BrokerEntry.class).with(own).with(overrides);
        try {
            return entry.build(file.toAbsolutePath().resolveSibling(""), environment);
        } catch (InputException e) {
            throw new InputException(file + ": " + e.getMessage(), e);
        }
    }

    private Resolved build(Path folder, Map<String, String> environment) {
        return new Resolved(new SpecBuilder(this, folder).build(), access(folder, environment), this, folder);
    }

    private boolean namesFile() {
        return broker != null && broker.toLowerCase(Locale.ROOT).matches("(?s).*\\.ya?ml");
    }

    /** The same entry, with the path of its file starting at the working directory wherever it is resolved. */
    public BrokerEntry fromHere() {
        return namesFile()
                ? with(Map.of(
                        "broker",
                        Path.of(Objects.requireNonNull(broker)).toAbsolutePath().toString()))
                : this;
    }

    /** The same, with the broker's own defaults, if it is one whose settings we know and the entry leaves that open. */
    public BrokerEntry withOwnDefaults() {
        return broker == null || namesFile() || defaults != null ? this : with(Map.of("defaults", true));
    }

    /** The entry as results show it: under a name, and without what may hold a secret or has no bearing on them. */
    public BrokerEntry shownAs(String label) {
        ObjectNode keys = (ObjectNode) Documents.toTree(this);
        keys.put("name", label).remove(List.of("pull", "acceptEula", "takeOver"));
        if (command != null && command.size() > 1) {
            keys.putArray("command").add(command.get(0)).add(LEFT_OUT);
        }
        if (env != null) {
            env.keySet().forEach(key -> keys.withObjectProperty("env").put(key, LEFT_OUT));
        }
        if (url != null) {
            keys.put("url", Endpoint.parse(url).toString());
        }
        return fromKeys(keys);
    }

    private BrokerEntry with(Object keys) {
        return fromKeys(((ObjectNode) Documents.toTree(this)).setAll((ObjectNode) Documents.toTree(keys)));
    }

    private Access access(Path folder, Map<String, String> environment) {
        Function<@Nullable String, @Nullable Path> resolve = path -> path == null ? null : folder.resolve(path);
        return new Access(
                logins(folder, environment),
                resolve.apply(caFile),
                resolve.apply(certFile),
                resolve.apply(keyFile),
                Objects.requireNonNullElse(topicPrefix, ""),
                alpn,
                Objects.requireNonNullElse(clientIdPrefix, ""));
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
        return user == null ? List.of() : List.of(new Login(user, password, usernameEnv != null));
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
