package org.brokercast.model.document;

import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.brokercast.model.InputException;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;

/** Mends, or asks about, the places where a user's YAML would be read as something that the user did not mean. */
final class YamlText {
    private static final int DEEPEST = 50;
    private static final Pattern LEADING_ZERO = Pattern.compile("[-+]?0[0-9_]+");
    private static final Pattern ENDS_IN_A_NUMBER = Pattern.compile("(.*\\.\\.\\s*)?[-+]?\\d+");

    private final String name;
    private final int[] characters;

    /** A list or map that has begun, with the first event of each of its items. */
    private record Level(boolean map, List<Event> items) {}

    private YamlText(String name, String text) {
        this.name = name;
        // The parser counts code points.
        characters = text.codePoints().toArray();
    }

    /** The text with the same lines, in which {@code 010} is quoted, since YAML 1.1 reads it as the octal 8. */
    static String asMeant(String name, String text) {
        try {
            return new YamlText(name, text).mend(new Yaml().parse(new StringReader(text)));
        } catch (YAMLException e) {
            // The reader meets the same fault of syntax, and explains it.
            return text;
        }
    }

    private String mend(Iterable<Event> events) {
        StringBuilder mended = new StringBuilder();
        int copied = 0;
        Deque<Level> open = new ArrayDeque<>(List.of(new Level(false, new ArrayList<>())));
        for (Event event : events) {
            if (open.size() > DEEPEST) {
                throw fault(event, "lists and maps are nested more than " + DEEPEST + " deep. Check the brackets.");
            }
            if (event instanceof AliasEvent) {
                // Jackson would take the alias's name for its value.
                throw fault(
                        event,
                        "an alias (*name) is not supported. Write the value out, or put a text that starts with * in quotes.");
            } else if (event instanceof CollectionStartEvent) {
                open.element().items.add(event);
                open.push(new Level(event instanceof MappingStartEvent, new ArrayList<>()));
            } else if (event instanceof CollectionEndEvent) {
                checkCommas(open.pop());
            } else if (event instanceof ScalarEvent scalar) {
                open.element().items.add(event);
                if (LEADING_ZERO.matcher(plain(scalar)).matches()) {
                    int start = end(scalar) - scalar.getValue().length();
                    mended.append(between(copied, start) + '"' + scalar.getValue() + '"');
                    copied = end(scalar);
                }
            }
        }
        return mended.append(between(copied, characters.length)).toString();
    }

    /** Within brackets or braces a comma ends an item, even where it was meant as part of a number. */
    private void checkCommas(Level level) {
        List<Event> items = level.items;
        List<String> values = items.stream().map(YamlText::plain).toList();
        boolean spaced = IntStream.range(1, items.size()).anyMatch(i -> !tight(items.get(i - 1), items.get(i)));
        for (int i = 1; i < items.size(); i++) {
            if (tight(items.get(i - 1), items.get(i))
                    && ENDS_IN_A_NUMBER.matcher(values.get(i - 1)).matches()
                    && values.get(i).matches("\\d.*")
                    && (level.map ? hasNoValue(items, i) : spaced || Commas.mayGroupDigits(values, i))) {
                String text = values.get(i - 1) + "," + values.get(i);
                throw fault(items.get(i), Commas.question(text, "put a space after the comma"));
            }
        }
    }

    private static boolean hasNoValue(List<Event> items, int key) {
        return key + 1 < items.size()
                && items.get(key + 1) instanceof ScalarEvent value
                && value.isPlain()
                && value.getValue().isEmpty();
    }

    private boolean tight(Event left, Event right) {
        return right.getStartMark().getIndex() == end(left) + 1 && characters[end(left)] == ',';
    }

    private static String plain(Event event) {
        return event instanceof ScalarEvent scalar && scalar.isPlain() ? scalar.getValue() : "";
    }

    private static int end(Event event) {
        return event.getEndMark().getIndex();
    }

    private String between(int start, int end) {
        return new String(characters, start, end - start);
    }

    private InputException fault(Event event, String message) {
        return new InputException(
                DocumentErrors.place(name, event.getStartMark().getLine() + 1) + ": " + message);
    }
}
