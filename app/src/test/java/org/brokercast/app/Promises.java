package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The flags, JSON fields and exit codes that scripts rely on: as {@code released.txt} lists them, and as they are now.
 * A field is named by its path, in which {@code []} is any item of a list and {@code *} any key of a map.
 */
final class Promises {
    private static final Path RELEASED = Path.of("src/test/resources/released.txt");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern FLAG =
            Pattern.compile("(?<=^ {2}|^ {6}|^ {2}-\\w, |^ {6}--[\\w-]{1,30}, )--?\\w[\\w-]*", Pattern.MULTILINE);

    private Promises() {}

    /** The headings of the list that start with a word, without that word. */
    static List<String> headings(String word) throws IOException {
        return Files.readAllLines(RELEASED).stream()
                .filter(line -> line.startsWith(word + " "))
                .map(line -> line.substring(word.length() + 1))
                .toList();
    }

    /** The entries under a heading. A line such as {@code a.b. c d} stands for {@code a.b.c} and {@code a.b.d}. */
    static List<String> released(String heading) throws IOException {
        return Files.readAllLines(RELEASED).stream()
                .dropWhile(line -> !line.equals(heading))
                .skip(1)
                .takeWhile(line -> line.startsWith(" "))
                .map(line -> List.of(line.strip().split(" ")))
                .flatMap(words ->
                        words.get(0).endsWith(".") ? words.stream().skip(1).map(words.get(0)::concat) : words.stream())
                .toList();
    }

    /** The flags that a command line's help lists, such as that of {@code brokercast cep run}. */
    static List<String> flagsOf(String command) {
        Invocation help = Invocation.of((command + " --help").replaceFirst("brokercast ", ""));
        assertThat(help.out()).startsWith("Usage: " + command + " ");
        return FLAG.matcher(help.out()).results().map(MatchResult::group).toList();
    }

    /** For a command that adds fields to its document by hand, where no type shows them. */
    static void assertKept(String command, JsonNode document) throws IOException {
        List<String> released = released("live " + command);
        assertThat(released).isNotEmpty();
        assertThat(fieldsIn(List.of(document))).containsAll(released);
    }

    /** The fields that some documents hold. */
    static Set<String> fieldsIn(List<JsonNode> documents) {
        Set<String> fields = new TreeSet<>();
        documents.forEach(document -> collect(document, "", fields));
        return fields;
    }

    private static void collect(JsonNode node, String path, Set<String> fields) {
        if (node.isArray()) {
            node.forEach(item -> collect(item, path + "[]", fields));
        }
        node.forEachEntry((key, value) -> {
            String field = below(path, key.replace(' ', '_'));
            fields.add(field);
            collect(value, field, fields);
        });
    }

    /** The fields that a type can write, the optional ones among them. */
    static Set<String> fieldsOf(Class<?> type) {
        Set<String> fields = new TreeSet<>();
        collect(JSON.constructType(type), "", List.of(), fields);
        return fields;
    }

    private static void collect(JavaType type, String path, List<JavaType> enclosing, Set<String> fields) {
        if (type.isContainerType()) {
            collect(type.getContentType(), type.isMapLikeType() ? below(path, "*") : path + "[]", enclosing, fields);
            return;
        }
        // A profile's groups are profiles, so a type is followed into itself once.
        if (!type.getRawClass().getName().startsWith("org.brokercast.")
                || type.isEnumType()
                || Collections.frequency(enclosing, type) > 1) {
            return;
        }
        List<JavaType> inside =
                Stream.concat(enclosing.stream(), Stream.of(type)).toList();
        BeanDescription bean = JSON.getSerializationConfig().introspect(type);
        if (bean.findJsonValueAccessor() != null) {
            collect(bean.findJsonValueAccessor().getType(), path, inside, fields);
            return;
        }
        JsonSubTypes kinds = type.getRawClass().getDeclaredAnnotation(JsonSubTypes.class);
        if (kinds != null) {
            fields.add(below(
                    path, type.getRawClass().getAnnotation(JsonTypeInfo.class).property()));
            Stream.of(kinds.value()).forEach(kind -> collect(JSON.constructType(kind.value()), path, inside, fields));
        }
        for (BeanPropertyDefinition property : bean.findProperties()) {
            if (property.couldSerialize()) {
                boolean unwrapped = property.getAccessor().hasAnnotation(JsonUnwrapped.class);
                String field = unwrapped ? path : below(path, property.getName());
                if (!unwrapped) {
                    fields.add(field);
                }
                collect(property.getAccessor().getType(), field, inside, fields);
            }
        }
    }

    private static String below(String path, String key) {
        return path.isEmpty() ? key : path + "." + key;
    }
}
