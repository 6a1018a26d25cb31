package org.brokercast.engine.broker.catalog;

import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.TlsListener;
import org.brokercast.engine.broker.Tuning;
import org.brokercast.engine.broker.container.ImageStart;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * How a known broker is run, as the {@code broker.yaml} of its folder in {@code docker/} says. Each such folder makes a broker
 * known. Any key may be left out, and texts may hold {@link Placeholders}.
 *
 * @param name that of its folder
 * @param place where it stands in lists of brokers; without one, it comes last
 * @param image empty where it has none
 * @param user the number of the user that the image runs its broker as
 * @param command see {@link ImageStart}, as for {@code rewritten}
 * @param version finds the version in the broker's output, as its first group
 * @param ready see {@link BrokerSpec#readyText}
 * @param eula the line of configuration that accepts its licence, without which its image may not run; empty where it has none
 * @param warmup the least warm-up
 * @param config where in the container a user's own configuration goes
 * @param files the name in its folder of each file to put into the container, by its path there
 * @param fair the lines that stand for {@code {fair}} in those files, unless the user wants the broker's defaults
 * @param fairEnv the same as environment variables
 * @param tls the lines that stand for {@code {tls}}, where the broker is to have a TLS listener
 * @param durable what makes it keep its state over a restart
 * @param topicAliases what leaves its topic aliases on
 * @param program how an installed one is started; absent where that is not known
 */
record Recipe(
        String name,
        @Nullable Integer place,
        String image,
        long user,
        List<String> command,
        List<String> rewritten,
        String version,
        String ready,
        String eula,
        String warmup,
        String config,
        Map<String, String> files,
        Map<String, String> env,
        List<String> fair,
        Map<String, String> fairEnv,
        List<String> tls,
        @Nullable Change durable,
        @Nullable Change topicAliases,
        @Nullable Installation program) {
    /**
     * A departure from the fair settings.
     *
     * @param without the lines of {@code fair} and the keys of {@code fairEnv} that go
     * @param with the lines that come, also on top of the broker's defaults
     * @param env the same as environment variables
     */
    record Change(List<String> without, List<String> with, Map<String, String> env) {}

    /** Finds the version of a broker of which we know nothing. An Erlang release has it in the path of its boot file. */
    static final Pattern ANY_VERSION = Pattern.compile(
            "(?i)(?:\\b(?:version:?|v|starting \\S+|RabbitMQ|EMQ ?X(?: [a-z]+)?)|/releases/)\\s*(\\d+(?:\\.\\d+)+)");

    ImageStart start() {
        return new ImageStart(command, rewritten);
    }

    Pattern versionInOutput() {
        return version.isEmpty() ? ANY_VERSION : Pattern.compile(version);
    }

    Duration leastWarmup() {
        return warmup.isEmpty() ? Duration.ZERO : Units.parseTime(warmup);
    }

    /** For one of {@link Recipes#programs}. */
    Installation installation() {
        return Objects.requireNonNull(program);
    }

    /** The text of a file in its folder. */
    String resource(String file) {
        return Documents.resource(BrokerSpec.class, name + "/" + file);
    }

    /** The files for a tuning, with placeholders still open. */
    Map<String, String> files(Tuning tuning) {
        Map<String, String> chosen = new TreeMap<>(files);
        chosen.replaceAll((path, file) -> resource(file));
        tuning.configText().ifPresent(text -> chosen.put(config, checked(text, tuning)));
        if (tuning.eulaAccepted() && !eula.isEmpty()) {
            chosen.computeIfPresent(config, (path, text) -> text.stripTrailing() + "\n" + eula + "\n");
        }
        chosen.replaceAll((path, text) -> text.replace("{fair}", String.join("\n", settingLines(tuning)))
                .replace("{tls}", tuning.tls() == Tuning.Tls.NONE ? "" : "\n" + String.join("\n", tls)));
        return chosen;
    }

    Map<String, String> env(Tuning tuning) {
        Map<String, String> chosen = new TreeMap<>(env);
        // EMQX's environment would override the user's own configuration.
        if (tuning.config() == null) {
            chosen.putAll(settingVariables(tuning));
        }
        return chosen;
    }

    private List<Change> changes(Tuning tuning) {
        return Stream.of(tuning.durable() ? durable : null, tuning.topicAliases() ? topicAliases : null)
                .filter(Objects::nonNull)
                .toList();
    }

    private List<String> settingLines(Tuning tuning) {
        List<String> lines = new ArrayList<>(tuning.fair() ? fair : List.of());
        for (Change change : changes(tuning)) {
            lines.removeAll(change.without);
            lines.addAll(change.with);
        }
        // A setting that the TLS listener brings must not stand twice.
        lines.removeAll(tuning.tls() == Tuning.Tls.NONE ? List.of() : tls);
        return lines;
    }

    private Map<String, String> settingVariables(Tuning tuning) {
        Map<String, String> variables = new TreeMap<>(tuning.fair() ? fairEnv : Map.of());
        for (Change change : changes(tuning)) {
            change.without.forEach(variables::remove);
            variables.putAll(change.env);
        }
        return variables;
    }

    /** What the manifest says of the settings. They are part of the fingerprint, so their wording is fixed. */
    Map<String, String> settings(Tuning tuning) {
        if (tuning.config() != null) {
            return Map.of("configuration", String.valueOf(tuning.config().getFileName()));
        }
        Stream<String> settings = Stream.concat(
                settingLines(tuning).stream(),
                settingVariables(tuning).entrySet().stream().map(String::valueOf));
        return tuning.fair()
                ? Map.of("configuration", "fair", "fair", settings.collect(Collectors.joining("; ")))
                : Map.of("configuration", "the broker's defaults");
    }

    private String checked(String text, Tuning tuning) {
        if (files.containsKey(config) && !(text.contains(Placeholders.PORT) && text.contains("{bind}"))) {
            throw new InputException(tuning.config() + " must make the broker listen on port {port} of address {bind}. "
                    + "Write those two words in its listener, and Brokercast fills them in.");
        }
        InputException.require(
                tuning.tls() == Tuning.Tls.NONE || text.contains("{tls}") || text.contains(TlsListener.PORT),
                tuning.config() + " has no listener for " + Setting.TLS
                        + ". Write {tls} after its listener, and Brokercast adds one.");
        // HiveMQ only logs a configuration that it cannot parse, and then listens on every address.
        if (config.endsWith(".xml")) {
            try {
                SAXParserFactory parsers = SAXParserFactory.newDefaultInstance();
                parsers.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
                parsers.newSAXParser().parse(new InputSource(new StringReader(text)), new DefaultHandler());
            } catch (SAXException | IOException | ParserConfigurationException e) {
                throw new InputException(
                        tuning.config() + " is not well-formed XML: " + e.getMessage() + " Correct it.", e);
            }
        }
        return text;
    }
}
