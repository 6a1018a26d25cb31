package org.brokercast.model;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import java.io.IOException;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Says where a JSON or YAML document is at fault, and how. */
final class DocumentErrors {
    private DocumentErrors() {}

    static String place(String name, int line) {
        return name + (line > 0 ? ", line " + line : "");
    }

    /** Jackson reports most faults of a record at the end of its object, so the key is looked up again. */
    static int lineOf(ObjectMapper mapper, String text, JsonProcessingException fault) {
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
            return "unknown key '" + unknown.getPropertyName() + "'. Did you mean '"
                    + Documents.nearest(unknown.getPropertyName(), unknown.getKnownPropertyIds()) + "'?";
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
                    : "'" + key + "' is missing, or its value is of the wrong kind.";
        }
        MarkedYAMLException yaml = ExceptionUtils.throwableOfType(e, MarkedYAMLException.class);
        if (yaml != null) {
            return yaml.getProblem() + ". Correct the syntax there or just above, and use plain spaces.";
        }
        // Later lines of a parser's message quote the file, which may hold a secret.
        return e.getOriginalMessage().lines().findFirst().orElse("").replaceAll("\\s*\\(start marker.*", "")
                + ". Correct the syntax there.";
    }
}
