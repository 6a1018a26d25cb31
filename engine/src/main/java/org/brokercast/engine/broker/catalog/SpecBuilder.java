package org.brokercast.engine.broker.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.RemoteBroker;
import org.brokercast.engine.broker.Tuning;
import org.brokercast.engine.broker.container.ContainerSpec;
import org.brokercast.engine.broker.container.ImageStart;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/** Turns an entry into the kind of broker that it describes, and refuses keys that would have no effect on that kind. */
record SpecBuilder(BrokerEntry entry, Path folder) {
    private static final Pattern DOCKER = Pattern.compile("(?i)docker:([a-z0-9-]*)(?:=(.*))?");

    private static final int LAST_PORT = 65_535;

    BrokerSpec build() {
        if (Stream.of(entry.broker(), entry.url(), entry.image() != null ? entry.image() : entry.command())
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw new InputException("A broker's entry needs exactly one of the keys broker, url, command and image.");
        }
        if (Stream.concat(command().stream(), env().values().stream()).anyMatch(Objects::isNull)) {
            throw new InputException("An item of 'command' or 'env' is empty. Put it in quotes.");
        }
        if (entry.url() != null) {
            refuse("a broker given by URL", "config defaults memory network env port leastWarmup tls durable");
            Endpoint endpoint = Endpoint.parse(entry.url());
            return new RemoteBroker(
                    named(endpoint.toString()), version(), endpoint, Boolean.TRUE.equals(entry.takeOver()));
        }
        if (entry.image() != null) {
            return anyImage(entry.image());
        }
        if (entry.command() != null) {
            refuse("a command", "network port");
            return new UserProgram(
                    named(command().isEmpty() ? "" : command().get(0)),
                    version(),
                    command(),
                    env(),
                    folder,
                    entry.launch().warmup(),
                    tuning());
        }
        return known(Objects.requireNonNull(entry.broker()).strip());
    }

    private BrokerSpec known(String broker) {
        refuse(broker, "port leastWarmup");
        Matcher docker = DOCKER.matcher(broker);
        if (docker.matches() && Recipes.images().contains(docker.group(1).toLowerCase(Locale.ROOT))) {
            return knownImage(docker.group(1).toLowerCase(Locale.ROOT), docker.group(2));
        }
        String word = broker.toLowerCase(Locale.ROOT);
        if (!word.equals("embedded") && !Recipes.programs().contains(word)) {
            throw new InputException("'" + broker.replaceAll(".*@", "...@") + "' is not a broker. Use embedded, "
                    + String.join(", ", Recipes.programs()) + ", docker:" + String.join("|", Recipes.images())
                    + ", a URL such as mqtt://localhost:1883, or a .yaml file.");
        }
        refuse(broker, "network env version");
        return word.equals("embedded")
                ? new EmbeddedHiveMq(named("embedded HiveMQ"), Recipes.named(Recipes.EMBEDDED), tuning())
                : new InstalledProgram(named(word), Recipes.named(word), tuning());
    }

    private ContainerSpec knownImage(String kind, @Nullable String otherImage) {
        refuse("a container", "tls");
        Recipe recipe = Recipes.named(kind);
        Tuning tuning = tuning();
        if (!recipe.eula().isEmpty() && !tuning.eulaAccepted()) {
            throw new InputException("The " + kind
                    + " image is under a EULA, which only you can accept. By accepting it, you promise to pay for a subscription if you use it commercially. Read it at the maker's site, then add "
                    + Setting.ACCEPT_EULA + ".");
        }
        Map<String, String> env = recipe.env(tuning);
        env.putAll(env());
        return new ContainerSpec(
                named("docker:" + kind),
                version(),
                Objects.requireNonNullElse(otherImage, recipe.image()),
                recipe.user(),
                recipe.start(),
                List.of(),
                env,
                recipe.files(tuning),
                entry.launch().hostNetwork(true) ? null : ContainerSpec.MQTT_PORT,
                entry.launch().mayPull(),
                recipe.settings(tuning),
                recipe.versionInOutput(),
                recipe.ready(),
                recipe.leastWarmup(),
                tuning.memoryBytes(),
                tuning.durable());
    }

    /** An image that cannot be told its port would listen on every address of the host, so it gets a mapped port. */
    private ContainerSpec anyImage(String image) {
        refuse("a container", "tls");
        Tuning tuning = tuning();
        String configPath =
                tuning.config() == null ? "" : "/brokercast/" + tuning.config().getFileName();
        Map<String, String> files =
                tuning.configText().map(text -> Map.of(configPath, text)).orElse(Map.of());
        boolean told = Stream.of(command(), env().values(), files.values())
                .flatMap(Collection::stream)
                .anyMatch(text -> text.contains(Placeholders.PORT));
        int port = Objects.requireNonNullElse(entry.launch().port(), ContainerSpec.MQTT_PORT);
        if (port < 1 || port > LAST_PORT) {
            throw new InputException("'port' must lie between 1 and " + LAST_PORT + ".");
        }
        UnaryOperator<String> locate = text -> text.replace("{config}", configPath);
        Map<String, String> env = new TreeMap<>(env());
        env.replaceAll((key, value) -> locate.apply(value));
        return new ContainerSpec(
                named(image),
                version(),
                image,
                0,
                ImageStart.UNKNOWN,
                command().stream().map(locate).toList(),
                env,
                files,
                entry.launch().hostNetwork(told) ? null : port,
                entry.launch().mayPull(),
                Map.of(),
                Recipe.ANY_VERSION,
                "",
                entry.launch().warmup(),
                tuning.memoryBytes(),
                tuning.durable());
    }

    private Tuning tuning() {
        return entry.launch().tuning(folder);
    }

    /** Takes the keys with spaces between them. */
    private void refuse(String kind, String keys) {
        JsonNode given = Documents.toTree(entry);
        for (String key : StringUtils.split(keys)) {
            if (given.hasNonNull(key)) {
                throw new InputException("'" + key + "' does not apply to " + kind + ". Leave it out.");
            }
        }
    }

    private String named(String fallback) {
        return Objects.requireNonNullElse(entry.name(), fallback);
    }

    private Optional<String> version() {
        InputException.require(
                entry.version() == null || entry.version().matches("\\S[^\\p{C}]{0,59}"),
                "'version' is one line of at most 60 characters, such as \"2.0.1\".");
        return Optional.ofNullable(entry.version());
    }

    private List<String> command() {
        return Objects.requireNonNullElse(entry.command(), List.of());
    }

    private Map<String, String> env() {
        return entry.launch().variables();
    }
}
