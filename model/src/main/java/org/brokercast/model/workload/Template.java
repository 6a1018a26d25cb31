package org.brokercast.model.workload;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.brokercast.model.InputException;

/** Text with placeholders in braces, such as {@code meter-{client:05}}. Any other brace is text, so JSON needs no escapes. */
public final class Template {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([a-zA-Z]++)([+:][^{}\"\\s]{0,40})?}");
    private static final Pattern NUMBER_FORMAT = Pattern.compile("(?:\\+(\\d{1,8}))?(?::0(\\d))?");

    private final List<String> texts = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    private final int textBytes;

    /**
     * A placeholder.
     *
     * @param argument all that follows its name
     * @param offset what is added to a number
     * @param width the least digits of a number
     */
    public record Field(String name, String argument, int offset, int width) {
        private static Field of(String name, String argument) {
            if (!name.equals("client") && !name.equals("n")) {
                return new Field(name, argument, 0, 0);
            }
            Matcher format = NUMBER_FORMAT.matcher(argument);
            InputException.require(
                    format.matches(),
                    "{" + name + argument + "} is not a number's format. Write {" + name + "}, {" + name
                            + ":05} for five digits, or {" + name + "+1:05} to count from 1.");
            return new Field(
                    name,
                    argument,
                    Integer.parseInt(Objects.requireNonNullElse(format.group(1), "0")),
                    Integer.parseInt(Objects.requireNonNullElse(format.group(2), "1")));
        }

        /** Whether it stands for the number of a client or of a topic. */
        public boolean numeric() {
            return width > 0;
        }

        public String format(int number) {
            String digits = Integer.toString(number + offset);
            return "0".repeat(Math.max(0, width - digits.length())) + digits;
        }

        @Override
        public String toString() {
            return "{" + name + argument + "}";
        }
    }

    public Template(String text) {
        int end = 0;
        for (Matcher found = PLACEHOLDER.matcher(text); found.find(); end = found.end()) {
            texts.add(text.substring(end, found.start()));
            fields.add(Field.of(found.group(1), Objects.requireNonNullElse(found.group(2), "")));
        }
        texts.add(text.substring(end));
        textBytes = String.join("", texts).getBytes(StandardCharsets.UTF_8).length;
    }

    /** Refuses a placeholder that the value of {@code key} cannot hold. */
    Template allowing(String key, String... names) {
        for (Field field : fields) {
            InputException.require(
                    List.of(names).contains(field.name),
                    key + " cannot hold " + field + ". It takes {" + String.join("}, {", names) + "}.");
            InputException.require(
                    field.numeric() || field.argument.isEmpty() || field.name.matches("random|text"),
                    "in " + key + ", {" + field.name + "} takes no format. Leave out '" + field.argument + "'.");
        }
        return this;
    }

    /** The same for a name, in which a brace that belongs to no placeholder is a slip. */
    Template naming(String key, String... names) {
        InputException.require(
                String.join("", texts).matches("[^{}\\p{Cntrl}]*"),
                key
                        + " has a control character, or a brace that belongs to no placeholder. Write one such as {client} or {client:05}.");
        return allowing(key, names);
    }

    /** The text before each of the {@link #fields}, and then that after the last. */
    public List<String> texts() {
        return Collections.unmodifiableList(texts);
    }

    public List<Field> fields() {
        return Collections.unmodifiableList(fields);
    }

    public boolean has(String name) {
        return fields.stream().anyMatch(field -> field.name.equals(name));
    }

    public String fill(Function<Field, String> value) {
        StringBuilder text = new StringBuilder(texts.get(0));
        for (int i = 0; i < fields.size(); i++) {
            text.append(value.apply(fields.get(i))).append(texts.get(i + 1));
        }
        return text.toString();
    }

    /** Fills in the numbers, and leaves the other placeholders. */
    public String fill(int number) {
        return fill(field -> field.numeric() ? field.format(number) : field.toString());
    }

    /** The bytes of the text and its numbers. It allocates nothing. */
    int bytes(int number) {
        int bytes = textBytes;
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            int digits = 1;
            for (int rest = number + field.offset; rest >= 10; rest /= 10) {
                digits++;
            }
            bytes += field.numeric() ? Math.max(field.width, digits) : 0;
        }
        return bytes;
    }

    /** The number that gives this name, or -1. */
    int numberOf(String name) {
        Matcher found = Pattern.compile(texts.stream().map(Pattern::quote).collect(Collectors.joining("(\\d{1,9})")))
                .matcher(name);
        int number = found.matches() ? Integer.parseInt(found.group(1)) - fields.get(0).offset : -1;
        return number >= 0 && fill(number).equals(name) ? number : -1;
    }
}
