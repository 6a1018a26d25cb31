package org.brokercast.engine.broker.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.ConfigurationText;
import org.brokercast.engine.broker.Fingerprint;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * A broker as the user describes it: in a YAML file, by a name, or by options. Every key may be absent, and exactly one
 * of {@code broker}, {@code url}, {@code image} and (without an image) {@code command} says what it is. In a file, the keys
 * of its two parts stand beside its own.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonDeserialize(using = EntryReader.class)
@RecordBuilder
public record BrokerEntry(
        @Nullable String name,
        @Nullable String broker,
        @Nullable String url,
        @Nullable String image,
        @Nullable List<String> command,
        @Nullable String version,
        @Nullable Boolean takeOver,
        @Nullable ThesisBroker thesis,
        @JsonUnwrapped LaunchKeys launch,
        @JsonUnwrapped ClientKeys clients)
        implements BrokerEntryBuilder.With {

    private static final String LEFT_OUT = ConfigurationText.LEFT_OUT;

    /**
     * A broker that can be started or reached, and what it demands of its clients.
     *
     * @param folder where the entry's paths start
     */
    public record Resolved(BrokerSpec spec, Access access, BrokerEntry entry, Path folder) {
        /** A digest of what is run and how. It tells nothing of either. */
        public String fingerprint(Progress progress) {
            return new Fingerprint()
                    .text(spec.fingerprint(progress))
                    .text(String.valueOf(entry.command))
                    .text(String.valueOf(entry.launch.env() == null ? null : new TreeMap<>(entry.launch.variables())))
                    .toString();
        }
    }

    /** The entry of a name, a URL or a file. */
    public static BrokerEntry of(String text) {
        return fromKeys(Documents.toTree(Map.of(text.contains("://") ? "url" : "broker", text)));
    }

    private static BrokerEntry fromKeys(JsonNode keys) {
        return Documents.fromTree(keys, BrokerEntry.class, "The broker's entry");
    }

    /** Reads a name, a URL or a file, whose path starts at the working directory. */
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
            return overridden(overrides).build(folder.toAbsolutePath(), environment);
        }
        Path file = folder.resolve(Objects.requireNonNull(broker));
        BrokerEntry entry = Documents.readYaml(file, BrokerEntry.class)
                .overridden(withBroker(null))
                .overridden(overrides);
        try {
            return entry.build(file.toAbsolutePath().resolveSibling(""), environment);
        } catch (InputException e) {
            throw new InputException(file + ": " + e.getMessage(), e);
        }
    }

    private Resolved build(Path folder, Map<String, String> environment) {
        return new Resolved(new SpecBuilder(this, folder).build(), clients.access(folder, environment), this, folder);
    }

    private boolean namesFile() {
        return broker != null && broker.toLowerCase(Locale.ROOT).matches("(?s).*\\.ya?ml");
    }

    /** The same entry, with the path of its file starting at the working directory wherever it is resolved. */
    public BrokerEntry fromHere() {
        return namesFile()
                ? withBroker(
                        Path.of(Objects.requireNonNull(broker)).toAbsolutePath().toString())
                : this;
    }

    /** The same, with the broker's own defaults, if it is one whose settings we know and the entry leaves that open. */
    public BrokerEntry withOwnDefaults() {
        return broker == null || namesFile() || launch.defaults() != null
                ? this
                : withLaunch(launch.withDefaults(true));
    }

    /** The entry as results show it: under a name, and without what may hold a secret or has no bearing on them. */
    public BrokerEntry shownAs(String label) {
        Map<String, String> hidden = new TreeMap<>(launch.variables());
        hidden.replaceAll((variable, value) -> LEFT_OUT);
        return with(shown -> shown.name(label)
                .url(url == null ? null : Endpoint.parse(url).toString())
                .command(command == null || command.size() < 2 ? command : List.of(command.get(0), LEFT_OUT))
                .takeOver(null)
                .launch(launch.withEnv(launch.env() == null ? null : hidden)
                        .withPull(null)
                        .withAcceptEula(null)));
    }

    private BrokerEntry overridden(Object keys) {
        return fromKeys(((ObjectNode) Documents.toTree(this)).setAll((ObjectNode) Documents.toTree(keys)));
    }
}
