package org.brokercast.model.workload;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.stream.IntStream;
import org.brokercast.model.InputException;

/**
 * The names of a group's topics, below the run's own level. {@code {n}} stands for a number chosen for each operation,
 * {@code {client}} for the client's number in its group, and {@code {username}} for a name that only the logins know.
 */
public record TopicPattern(String text) {
    public static final TopicPattern NUMBERED = new TopicPattern("{n}");

    /** What {@link #matchedBy} says of a filter that matches every topic, none, or the one with its client's own number. */
    static final int ALL = -1;

    static final int NONE = -2;
    static final int OWN = -3;

    private static final int UNKNOWN = -4;
    private static final String USERNAME = "{username}";
    private static final String SHARED = "$share/";
    static final int MOST_CHARACTERS = 1000;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public TopicPattern {
        String rule = "topic must be a name of at most " + MOST_CHARACTERS
                + " characters, without wildcards and with at most one of {n} and {client}, such as \"sensors/{n}/heat\".";
        InputException.require(!text.isEmpty() && text.length() <= MOST_CHARACTERS, rule);
        Template template = new Template(text).naming("topic", "n", "client", "id", "username");
        InputException.require(
                String.join("", template.texts()).matches("[^+#]*")
                        && template.fields().stream()
                                        .map(field -> field.name().equals("n"))
                                        .distinct()
                                        .count()
                                <= 1,
                rule);
    }

    /** Refuses what is no MQTT topic filter. */
    public static void checkFilter(String filter) {
        checkFilter(filter, filter);
    }

    private static void checkFilter(String filled, String written) {
        InputException.require(
                !filled.isEmpty()
                        && filled.length() <= MOST_CHARACTERS
                        && filled.matches("(([^/+#\\p{Cntrl}]*+|\\+)/)*+([^/+#\\p{Cntrl}]*+|\\+|#)"),
                "'" + written
                        + "' is not a topic filter. A + fills a whole level, and a # the last one, as in \"sensors/+/heat\" or \"sensors/#\".");
    }

    /** The same for a profile's filter, which may hold placeholders or be shared. */
    static void checkFilterTemplate(String filter) {
        checkFilter(
                filter.length() > MOST_CHARACTERS
                        ? filter
                        : new Template(filter)
                                .allowing("a filter", "client", "id", "username")
                                .fill(field -> "0"),
                filter);
        InputException.require(
                !filter.startsWith(SHARED) || filter.matches("\\$share/[^/+#{]+/[^{]+"),
                "'" + filter
                        + "' is not a shared subscription. Write one without placeholders, such as \"$share/workers/sensors/#\".");
    }

    /** The {@code $share/NAME/} of a shared subscription; else nothing. */
    static String shareOf(String filter) {
        return filter.startsWith(SHARED) ? filter.substring(0, filter.indexOf('/', SHARED.length()) + 1) : "";
    }

    /** Whether each client has a topic of its own. */
    public boolean personal() {
        return numbered() && !text.contains("{n");
    }

    /** Whether a client chooses among its topics. */
    public boolean drawn() {
        return numbered() && !personal();
    }

    /** Whether it names more than one topic. */
    boolean numbered() {
        return text.indexOf('{') >= 0;
    }

    /** The same for two patterns that name the same topics. */
    String common() {
        return common(text);
    }

    static String common(String template) {
        return template.replace("{client", "{n");
    }

    /** The number of the one topic that a filter matches, or {@link #ALL}, {@link #NONE} or {@link #OWN}. */
    int matchedBy(String filter) {
        int matched = compare(filter);
        InputException.require(
                matched != UNKNOWN,
                "whether the filter '" + filter + "' matches the topic '" + text
                        + "' depends on the logins. Put a + in that level, or give a username such as \"meter-{client}\".");
        return matched;
    }

    /** The same, with {@link #NONE} where it depends on the logins. */
    int surelyMatchedBy(String filter) {
        int matched = compare(filter);
        return matched == UNKNOWN ? NONE : matched;
    }

    private int compare(String filter) {
        String[] wanted = common(filter.substring(shareOf(filter).length())).split("/", -1);
        String[] levels = common().split("/", -1);
        boolean open = wanted[wanted.length - 1].equals("#");
        int compared = open ? wanted.length - 1 : wanted.length;
        if (open ? levels.length < compared : levels.length != compared) {
            return NONE;
        }
        int matched = ALL;
        boolean unknown = false;
        for (int i = 0; i < compared; i++) {
            boolean named = !wanted[i].equals("+") && (levels[i] + wanted[i]).contains(USERNAME);
            int number = named || wanted[i].equals("+") ? ALL : numberIn(levels[i], wanted[i]);
            if (number == NONE || (number != ALL && matched != ALL && number != matched)) {
                return NONE;
            }
            matched = number == ALL ? matched : number;
            unknown |= named;
        }
        return unknown ? UNKNOWN : matched;
    }

    private static int numberIn(String level, String name) {
        if (!level.contains("{")) {
            return level.equals(name) ? ALL : NONE;
        }
        int number = new Template(level).numberOf(name);
        return level.equals(name) ? OWN : number < 0 ? NONE : number;
    }

    /** Whether two different patterns might name one topic: they differ in nothing but numbers that a placeholder could give. */
    boolean clashesWith(TopicPattern other) {
        String[] levels = text.split("/", -1);
        String[] others = other.text.split("/", -1);
        return levels.length == others.length
                && !common().equals(other.common())
                && IntStream.range(0, levels.length)
                        .allMatch(i -> (levels[i] + others[i]).contains("{")
                                ? outline(levels[i]).equals(outline(others[i]))
                                : levels[i].equals(others[i]));
    }

    private static String outline(String level) {
        return new Template(level).fill(0).replaceAll("\\d+", "0");
    }

    @JsonValue
    @Override
    public String toString() {
        return text;
    }

    /** Whether a filter matches a topic, by section 4.7 of the standard. */
    public static boolean matches(String filter, String topic) {
        if (topic.startsWith("$") && (filter.startsWith("+") || filter.startsWith("#"))) {
            return false;
        }
        List<String> wanted = List.of(filter.split("/", -1));
        List<String> levels = List.of(topic.split("/", -1));
        for (int i = 0; i < wanted.size(); i++) {
            if (wanted.get(i).equals("#")) {
                return true;
            }
            if (i >= levels.size()
                    || !(wanted.get(i).equals("+") || wanted.get(i).equals(levels.get(i)))) {
                return false;
            }
        }
        return wanted.size() == levels.size();
    }
}
