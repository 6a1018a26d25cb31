package org.brokercast.bench.broker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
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
import org.apache.commons.io.IOUtils;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * How a known broker is run, as its folder in {@code docker/} says. Texts may hold {@link Placeholders}.
 *
 * @param version finds the version in the broker's output, as its first group
 * @param eula whether the image may run only after the user has accepted its licence
 * @param warmup the least warm-up
 * @param config where in the container a user's own configuration goes
 * @param files the content of each file to put into the container, by its path there
 * @param fair the lines that stand for {@code {fair}} in those files, unless the user wants the broker's defaults
 * @param fairEnv the same as environment variables
 * @param tls the lines that stand for {@code {tls}}, where the broker is to have a TLS listener
 */
record Recipe(
        String image,
        Pattern version,
        boolean eula,
        Duration warmup,
        String config,
        Map<String, String> files,
        Map<String, String> env,
        List<String> fair,
        Map<String, String> fairEnv,
        List<String> tls) {
    static final List<String> NAMES = List.of("mosquitto", "emqx", "vernemq", "hivemq");

    /** Finds the version of a broker of which we know nothing. */
    static final Pattern ANY_VERSION = Pattern.compile("(?i)\\b(?:version:?|v|starting \\S+)\\s*(\\d+(?:\\.\\d+)+)");

    static Recipe load(String name) {
        try {
            JsonNode yaml = new YAMLMapper().readTree(resource(name, "broker.yaml"));
            Map<String, String> files = texts(yaml.path("files"));
            files.replaceAll((path, source) -> resource(name, source));
            return new Recipe(
                    yaml.path("image").asText(),
                    yaml.has("version") ? Pattern.compile(yaml.path("version").asText()) : ANY_VERSION,
                    yaml.path("eula").asBoolean(),
                    Units.parseTime(yaml.path("warmup").asText("0")),
                    yaml.path("config").asText(),
                    files,
                    texts(yaml.path("env")),
                    yaml.path("fair").valueStream().map(JsonNode::asText).toList(),
                    texts(yaml.path("fairEnv")),
                    yaml.path("tls").valueStream().map(JsonNode::asText).toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, String> texts(JsonNode mapping) {
        Map<String, String> texts = new TreeMap<>();
        mapping.forEachEntry((key, value) -> texts.put(key, value.asText()));
        return texts;
    }

    private static String resource(String name, String file) {
        try {
            return IOUtils.toString(
                    Objects.requireNonNull(Recipe.class.getResource(name + "/" + file)), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The files for a tuning, with placeholders still open. */
    Map<String, String> files(Tuning tuning) {
        Map<String, String> chosen = new TreeMap<>(files);
        tuning.configText().ifPresent(text -> chosen.put(config, checked(text, tuning)));
        chosen.replaceAll((path, text) -> text.replace("{fair}", tuning.fair() ? String.join("\n", fair) : "")
                .replace("{tls}", tuning.tls() == Tuning.Tls.NONE ? "" : "\n" + String.join("\n", tls)));
        return chosen;
    }

    Map<String, String> env(Tuning tuning) {
        Map<String, String> chosen = new TreeMap<>(env);
        // EMQX's environment would override the user's own configuration.
        if (tuning.fair() && tuning.config() == null) {
            chosen.putAll(fairEnv);
        }
        return chosen;
    }

    /** What the manifest says of the settings. They are part of the fingerprint, so their wording is fixed. */
    Map<String, String> settings(Tuning tuning) {
        if (tuning.config() != null) {
            return Map.of("configuration", String.valueOf(tuning.config().getFileName()));
        }
        Stream<String> settings =
                Stream.concat(fair.stream(), fairEnv.entrySet().stream().map(String::valueOf));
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
                tuning.config()
                        + " has no listener for --tls. Write {tls} after its listener, and Brokercast adds one.");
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
