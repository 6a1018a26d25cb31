package org.brokercast.model;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.MapperBuilder;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Reads and writes JSON and YAML files, and turns their faults into messages that name the file and the line. */
public final class Documents {
    private static final int MAX_YAML_BYTES = 1 << 20;
    private static final int MAX_JSON_BYTES = 64 << 20;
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
                .defaultLocale(Locale.ROOT);
    }

    /** Reads a file that a user wrote. Keys match in any letter case; an unknown key is an error. */
    public static <T> T readYaml(Path file, Class<T> type) {
        ObjectMapper yaml = configure(YAMLMapper.builder())
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
                .build();
        return read(yaml, file, type, MAX_YAML_BYTES);
    }

    /** Reads a file that Brokercast wrote, and refuses another format or a newer version by name. */
    public static <T> T readVersioned(Path file, String format, int newestVersion, Class<T> type) {
        JsonNode tree = read(JSON, file, JsonNode.class, MAX_JSON_BYTES);
        if (!format.equals(tree.path("format").asText()) || tree.path("version").asInt() < 1) {
            throw new InputException(file + " is not a " + format + " file. Check the path.");
        }
        int version = tree.path("version").asInt();
        if (version > newestVersion) {
            throw new InputException(file + " is a " + format + " of version " + version
                    + ", and this Brokercast reads up to version " + newestVersion + ". Upgrade Brokercast.");
        }
        return fromTree(tree, type, file.toString());
    }

    /** Binds a part of a stored document; {@code place} names it in an error. */
    public static <T> T fromTree(JsonNode tree, Class<T> type, String place) {
        try {
            return Objects.requireNonNull(JSON.treeToValue(tree, type));
        } catch (JsonProcessingException e) {
            throw new InputException(place + " is damaged: " + explain(e) + " Restore it, or make it again.", e);
        }
    }

    public static JsonNode toTree(Object value) {
        return JSON.valueToTree(value);
    }

    public static String toJson(Object value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Replaces the file in one step, so that a crash leaves the old content or the new. */
    public static void write(Path file, Object value) {
        Path draft = file.resolveSibling(
                file.getFileName() + "." + ProcessHandle.current().pid() + ".part");
        try {
            Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
            Files.writeString(draft, toJson(value) + "\n");
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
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
                .min(Comparator.comparing(candidate -> distance.apply(word.toLowerCase(Locale.ROOT), candidate)))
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

    private static <T> T read(ObjectMapper mapper, Path file, Class<T> type, int mostBytes) {
        String text = readText(file, mostBytes);
        try {
            T value = text.isBlank() ? null : mapper.readValue(text, type);
            if (value == null) {
                throw new InputException(file + " is empty. Check the path.");
            }
            return value;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            int line = e instanceof UnrecognizedPropertyException unknown
                    ? lineOfKey(mapper, text, unknown.getPropertyName())
                    : at == null ? 0 : at.getLineNr();
            throw new InputException(file + (line > 0 ? ", line " + line : "") + ": " + explain(e), e);
        }
    }

    /** Jackson reports a record's unknown key at the end of its object, so the key is looked up again. */
    private static int lineOfKey(ObjectMapper mapper, String text, String key) {
        try (JsonParser parser = mapper.createParser(text)) {
            while (parser.nextToken() != null) {
                if (key.equals(parser.currentName())) {
                    return parser.currentTokenLocation().getLineNr();
                }
            }
            return 0;
        } catch (IOException e) {
            return 0;
        }
    }

    private static String explain(JsonProcessingException e) {
        if (e instanceof UnrecognizedPropertyException unknown) {
            return "unknown key '" + unknown.getPropertyName() + "'. Did you mean '"
                    + nearest(unknown.getPropertyName(), unknown.getKnownPropertyIds()) + "'?";
        }
        if (e.getCause() instanceof InputException cause) {
            return String.valueOf(cause.getMessage());
        }
        if (e instanceof JsonMappingException mapping && !(e.getCause() instanceof JsonProcessingException)) {
            String key = mapping.getPath().stream()
                    .map(part -> part.getFieldName() == null ? String.valueOf(part.getIndex()) : part.getFieldName())
                    .collect(Collectors.joining("."));
            return key.isEmpty()
                    ? "expected one document of keys and values, with every required key."
                    : "'" + key + "' is missing, or its value is of the wrong kind.";
        }
        // Later lines of a parser's message quote the file, which may hold a secret.
        return e.getOriginalMessage().lines().findFirst().orElse("").replaceAll("\\s*\\(start marker.*", "")
                + ". Correct the syntax there.";
    }
}
