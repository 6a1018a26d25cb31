package org.brokercast.model.document;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.model.InputException;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Says where a JSON or YAML document is at fault, and how. */
final class DocumentErrors {
    private DocumentErrors() {}

    static String place(String name, int line) {
        return name + (line > 0 ? ", line " + line : "");
    }

    /** The place and the cause of a fault in a text that a user wrote. */
    static String describe(ObjectMapper mapper, String name, String text, JsonProcessingException fault) {
        return pastedMark(name, text)
                .or(() -> misspeltKey(mapper, name, text, fault))
                .orElseGet(() -> place(name, lineOf(mapper, text, fault)) + ": " + explain(fault));
    }

    /** What a text brings along from a web page or a chat. The parser stumbles over it only later, or names another cause. */
    private static Optional<String> pastedMark(String name, String text) {
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).startsWith("```")) {
                return Optional.of(place(name, i + 1)
                        + ": this line is the frame of a Markdown block. Remove it, and the one at the end.");
            }
            if (lines.get(i).matches("[ -]*(\\w+:)?\u00a0.*")) {
                return Optional.of(
                        place(name, i + 1)
                                + ": this line has a no-break space, as text from a web page often does. Type a plain space in its place.");
            }
        }
        return Optional.empty();
    }

    /** Jackson builds a record before it looks at unknown keys, so a misspelt key would be reported as the right one missing. */
    private static Optional<String> misspeltKey(
            ObjectMapper mapper, String name, String text, JsonProcessingException fault) {
        if (!(fault instanceof ValueInstantiationException building)) {
            return Optional.empty();
        }
        BeanDescription type = mapper.getDeserializationConfig().introspect(building.getType());
        // A type that is written as another one is read as that one too, which has other keys.
        if (type.findJsonValueAccessor() != null) {
            return Optional.empty();
        }
        List<String> known = type.findProperties().stream()
                .filter(BeanPropertyDefinition::hasConstructorParameter)
                .map(BeanPropertyDefinition::getName)
                .toList();
        try {
            JsonNode holder = mapper.readTree(text);
            for (JsonMappingException.Reference step : building.getPath()) {
                holder = step.getFieldName() == null
                        ? (holder.isArray() ? holder.path(step.getIndex()) : holder)
                        : holder.propertyStream()
                                .filter(entry -> entry.getKey().equalsIgnoreCase(step.getFieldName()))
                                .map(Map.Entry::getValue)
                                .findFirst()
                                .orElse(holder.path(""));
            }
            String pointer = building.getPath().isEmpty() ? "" : "/" + path(building, "/");
            return holder.propertyStream()
                    .map(Map.Entry::getKey)
                    .filter(key -> !known.isEmpty() && known.stream().noneMatch(key::equalsIgnoreCase))
                    .findFirst()
                    .map(key -> place(name, lineOf(mapper, text, pointer + "/" + key)) + ": " + unknown(key, known));
        } catch (JsonProcessingException laterFault) {
            return Optional.empty();
        }
    }

    private static String unknown(String key, Collection<?> known) {
        return "unknown key '" + key + "'. Did you mean '" + Documents.nearest(key, known) + "'?";
    }

    /** What a key takes, where Jackson tells its type. */
    private static String expected(JsonMappingException fault) {
        Class<?> type = fault instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null
                ? ClassUtils.primitiveToWrapper(mismatch.getTargetType())
                : Object.class;
        if (type.isEnum()) {
            return "must be one of "
                    + Arrays.toString(type.getEnumConstants())
                            .replaceAll("[\\[\\]]", "")
                            .toLowerCase(Locale.ROOT);
        }
        if (type == Integer.class || type == Long.class) {
            return "needs a whole number in plain digits, such as 1000";
        }
        if (type == Double.class) {
            return "needs a number with a decimal point and no unit, such as 0.5";
        }
        if (type == Boolean.class) {
            return "needs true or false";
        }
        if (type == String.class) {
            return "needs one text. Put it in quotes if it begins with { or [";
        }
        if (Collection.class.isAssignableFrom(type)) {
            return "needs a list, as in [a, b]";
        }
        return type.isRecord() || Map.class.isAssignableFrom(type)
                ? "needs keys and values below it, as in {key: value}"
                : "is missing, or has a value that it does not take";
    }

    /** Jackson reports most faults of a record at the end of its object, so the key is looked up again. */
    private static int lineOf(ObjectMapper mapper, String text, JsonProcessingException fault) {
        if (fault instanceof JsonMappingException mapping && !(fault.getCause() instanceof JsonProcessingException)) {
            return lineOf(mapper, text, "/" + path(mapping, "/"));
        }
        return lineOf(fault);
    }

    static int lineOf(JsonProcessingException fault) {
        // Jackson's own location is that of the last token that it could read.
        MarkedYAMLException yaml = ExceptionUtils.throwableOfType(fault, MarkedYAMLException.class);
        if (yaml != null && yaml.getProblemMark() != null) {
            return yaml.getProblemMark().getLine() + 1;
        }
        return fault.getLocation() == null ? 0 : fault.getLocation().getLineNr();
    }

    /** The line of the value at a pointer or, if that is absent, of the nearest one that holds it; else 0. */
    static int lineOf(ObjectMapper mapper, String text, String pointer) {
        String wanted = pointer.toLowerCase(Locale.ROOT) + "/";
        int line = 0;
        int longest = 1;
        try (JsonParser parser = mapper.createParser(text)) {
            while (parser.nextToken() != null) {
                String here =
                        parser.getParsingContext().pathAsPointer().toString().toLowerCase(Locale.ROOT) + "/";
                if (here.length() > longest && wanted.startsWith(here)) {
                    longest = here.length();
                    line = parser.currentTokenLocation().getLineNr();
                }
            }
        } catch (IOException e) {
            return line;
        }
        return line;
    }

    private static String path(JsonMappingException fault, String separator) {
        return fault.getPath().stream()
                .map(part -> part.getFieldName() == null ? String.valueOf(part.getIndex()) : part.getFieldName())
                .collect(Collectors.joining(separator));
    }

    static String explain(JsonProcessingException e) {
        if (e instanceof UnrecognizedPropertyException unknown) {
            return unknown(unknown.getPropertyName(), unknown.getKnownPropertyIds());
        }
        if (e.getCause() instanceof InputException cause) {
            return String.valueOf(cause.getMessage());
        }
        if (e instanceof InvalidFormatException invalid
                && invalid.getValue() instanceof String text
                && text.matches("[-+]?\\d+,\\d+")) {
            return Commas.question(text, "write [" + text.replace(",", ", ") + "] if the key takes a list");
        }
        if (e instanceof JsonMappingException mapping && !(e.getCause() instanceof JsonProcessingException)) {
            String key = path(mapping, ".");
            return key.isEmpty()
                    ? "expected one document of keys and values, with every required key."
                    : "'" + key + "' " + expected(mapping) + ".";
        }
        MarkedYAMLException yaml = ExceptionUtils.throwableOfType(e, MarkedYAMLException.class);
        if (yaml != null && yaml.getProblem().contains("(TAB)")) {
            return "this line has a tab, and YAML takes only spaces. Replace the tab with spaces.";
        }
        if (yaml != null) {
            return yaml.getProblem() + ". Correct the syntax there or just above, and use plain spaces.";
        }
        // Later lines of a parser's message quote the file, which may hold a secret. Its advice is for programmers.
        return e.getOriginalMessage()
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replaceAll("\\s*(\\(start marker|: enable `|\\(not recognized as one).*", "")
                + ". Correct the syntax there.";
    }
}
