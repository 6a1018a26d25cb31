package org.brokercast.model.document;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.MapperBuilder;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;

/** Reads and writes JSON and YAML files, and turns their faults into messages that name the file and the line. */
public final class Documents {
    private static final int MAX_YAML_BYTES = 1 << 20;

    private static final ObjectMapper JSON = configure(JsonMapper.builder())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(SerializationFeature.INDENT_OUTPUT)
            .build();

    private Documents() {}

    private static <M extends ObjectMapper, B extends MapperBuilder<M, B>> B configure(B builder) {
        return builder.enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
                .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .addModule(new SimpleModule()
                        .addSerializer(Duration.class, new TimeWriter())
                        .addDeserializer(Duration.class, new TimeReader()))
                .defaultLocale(Locale.ROOT);
    }

    private static final class TimeWriter extends JsonSerializer<Duration> {
        @Override
        public void serialize(Duration time, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeString(time.toNanosPart() == 0 ? time.toSeconds() + "s" : Units.plain(Units.toMs(time)) + "ms");
        }
    }

    private static final class TimeReader extends JsonDeserializer<Duration> {
        @Override
        public Duration deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return Units.parseTime(in.getText());
        }
    }

    /** Reads a file that a user wrote. Keys match in any letter case; an unknown key is an error. */
    public static <T> T readYaml(Path file, Class<T> type) {
        return read(file.toString(), readText(file, MAX_YAML_BYTES), type);
    }

    /** Reads a YAML file that ships beside a class. */
    public static <T> T readYamlResource(Class<?> owner, String name, Class<T> type) {
        return read(name, resource(owner, name), type);
    }

    /** The text of a file that ships beside a class. */
    public static String resource(Class<?> owner, String name) {
        try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Names a YAML file and the line of the value at a JSON pointer, such as {@code /brokers/2}. */
    public static String place(Path file, String pointer) {
        return DocumentErrors.place(
                file.toString(), DocumentErrors.lineOf(Yaml.MAPPER, readText(file, MAX_YAML_BYTES), pointer));
    }

    /** Loaded only where YAML is needed. */
    private static final class Yaml {
        static final ObjectMapper MAPPER = configure(YAMLMapper.builder())
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
                .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
                .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
                .build();
    }

    /** Reads a file that Brokercast wrote, of any size. It migrates an older version, and refuses another format or a newer version by name. */
    public static <T> T readVersioned(Path file, String format, int newestVersion, Class<T> type) {
        return readVersioned(file, format, newestVersion, type, Migration.ALL);
    }

    static <T> T readVersioned(Path file, String format, int newestVersion, Class<T> type, List<Migration> migrations) {
        JsonNode tree = readTree(file);
        if (!format.equals(tree.path("format").asText()) || tree.path("version").asInt() < 1) {
            throw new InputException(file + " is not a " + format + " file. Check the path.");
        }
        int version = tree.path("version").asInt();
        if (version > newestVersion) {
            throw new InputException(file + " is a " + format + " of version " + version
                    + ", and this Brokercast reads up to version " + newestVersion + ". Upgrade Brokercast.");
        }
        Migration.apply(migrations, tree);
        if (tree.path("version").asInt() < newestVersion) {
            throw new IllegalStateException(
                    "No migration leads from version " + tree.path("version") + " of " + format + ".");
        }
        return fromTree(tree, type, file.toString());
    }

    private static JsonNode readTree(Path file) {
        try (Reader reader = openText(file)) {
            JsonNode tree = JSON.readTree(reader);
            if (tree.isMissingNode()) {
                throw empty(file.toString());
            }
            return tree;
        } catch (JsonProcessingException e) {
            throw new InputException(
                    DocumentErrors.place(file.toString(), DocumentErrors.lineOf(e)) + ": " + DocumentErrors.explain(e),
                    e);
        } catch (IOException e) {
            throw InputException.unreadable(file, e);
        }
    }

    private static InputException empty(String name) {
        return new InputException(name + " is empty. Check the path.");
    }

    /** Binds a part of a stored document; {@code place} names it in an error. */
    public static <T> T fromTree(JsonNode tree, Class<T> type, String place) {
        try {
            return Objects.requireNonNull(JSON.treeToValue(tree, type));
        } catch (JsonProcessingException e) {
            throw new InputException(
                    place + " is damaged: " + DocumentErrors.explain(e) + " Restore it, or make it again.", e);
        }
    }

    /** Binds a document that Brokercast wrote, and that came in another way than as a file. */
    public static <T> T fromJson(String json, Class<T> type, String place) {
        try {
            return fromTree(JSON.readTree(json), type, place);
        } catch (JsonProcessingException e) {
            throw new InputException(place + " is damaged: " + DocumentErrors.explain(e), e);
        }
    }

    public static JsonNode toTree(Object value) {
        return JSON.valueToTree(value);
    }

    public static String toJson(Object value) {
        return toText(JSON, value);
    }

    public static String toYaml(Object value) {
        return toText(Yaml.MAPPER, value);
    }

    private static String toText(ObjectMapper mapper, Object value) {
        try {
            return mapper.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Writes a value as JSON, as {@link #writeText} does. */
    public static void write(Path file, Object value) {
        writeText(file, toJson(value) + "\n");
    }

    /** Replaces the file in one step, so that a crash leaves the old content or the new. */
    public static void writeText(Path file, String text) {
        Path draft = file.resolveSibling(
                file.getFileName() + "." + ProcessHandle.current().pid() + ".part");
        try {
            Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
            Files.writeString(draft, text);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            FileUtils.deleteQuietly(draft.toFile());
            throw MachineException.unwritable(file, e);
        }
    }

    /** Opens a UTF-8 text file, with or without a byte order mark. */
    public static Reader openText(Path file) throws IOException {
        return new InputStreamReader(BOMInputStream.builder().setPath(file).get(), StandardCharsets.UTF_8.newDecoder());
    }

    /** The candidate that a misspelt word most likely meant. */
    public static String nearest(String word, Collection<?> candidates) {
        LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
        return candidates.stream()
                .map(String::valueOf)
                .sorted()
                .min(Comparator.comparing(
                        candidate -> distance.apply(word.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT))))
                .orElse("");
    }

    /** Reads a whole text file, as {@link #openText} opens it. */
    public static String readText(Path file, int mostBytes) {
        try (Reader reader = openText(file)) {
            // A pipe or a device tells no size, so the limit is applied while reading.
            StringWriter text = new StringWriter();
            if (IOUtils.copyLarge(reader, text, 0, mostBytes + 1L) > mostBytes) {
                throw new InputException(file + " is larger than the limit of " + (mostBytes >> 20) + " MB.");
            }
            return text.toString();
        } catch (IOException e) {
            throw InputException.unreadable(file, e);
        }
    }

    private static <T> T read(String name, String written, Class<T> type) {
        String text = YamlText.asMeant(name, written);
        T value;
        try {
            value = text.isBlank() ? null : Yaml.MAPPER.readValue(text, type);
        } catch (JsonProcessingException e) {
            throw new InputException(DocumentErrors.describe(Yaml.MAPPER, name, text, e), e);
        } catch (InputException e) {
            throw new InputException(name + ": " + e.getMessage(), e);
        }
        if (value == null) {
            throw empty(name);
        }
        return value;
    }
}
