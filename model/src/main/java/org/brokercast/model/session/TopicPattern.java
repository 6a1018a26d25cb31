package org.brokercast.model.session;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.brokercast.model.InputException;

/**
 * The names of a group's topics, below the run's own level. {@code {n}} stands for a number chosen for each operation,
 * and {@code {client}} for the client's number in its group.
 */
public record TopicPattern(String text) {
    public static final TopicPattern NUMBERED = new TopicPattern("{n}");

    /** What {@link #matchedBy} says of a filter that matches every topic, or none. */
    static final int ALL = -1;

    static final int NONE = -2;

    private static final String NUMBER = "{n}";
    private static final String CLIENT = "{client}";
    private static final int MOST_CHARACTERS = 1000;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public TopicPattern {
        if (text.length() > MOST_CHARACTERS
                || !text.matches("(?=.)[^{}+#\\p{Cntrl}]*(\\{n}|\\{client})?[^{}+#\\p{Cntrl}]*")) {
            throw new InputException(
                    "topic must be a name of at most " + MOST_CHARACTERS
                            + " characters, without wildcards and with at most one {n} or {client}, such as \"sensors/{n}/heat\".");
        }
    }

    /** Refuses what is no MQTT topic filter. */
    public static void checkFilter(String filter) {
        if (filter.isEmpty()
                || filter.length() > MOST_CHARACTERS
                || !filter.matches("(([^/+#\\p{Cntrl}]*+|\\+)/)*+([^/+#\\p{Cntrl}]*+|\\+|#)")) {
            throw new InputException(
                    "'" + filter
                            + "' is not a topic filter. A + fills a whole level, and a # the last one, as in \"sensors/+/heat\" or \"sensors/#\".");
        }
    }

    /** Whether each client has a topic of its own. */
    boolean personal() {
        return text.contains(CLIENT);
    }

    /** Whether it names more than one topic. */
    boolean numbered() {
        return text.indexOf('{') >= 0;
    }

    String name(int number) {
        return common().replace(NUMBER, Integer.toString(number));
    }

    /** The same for two patterns that name the same topics. */
    String common() {
        return text.replace(CLIENT, NUMBER);
    }

    /** The number of the one topic that a filter matches, or {@link #ALL} or {@link #NONE}. */
    int matchedBy(String filter) {
        String[] wanted = filter.split("/", -1);
        String[] levels = common().split("/", -1);
        int matched = ALL;
        for (int i = 0; i < wanted.length; i++) {
            if (wanted[i].equals("#")) {
                return matched;
            }
            int number = i >= levels.length ? NONE : wanted[i].equals("+") ? ALL : numberIn(levels[i], wanted[i]);
            if (number == NONE) {
                return NONE;
            }
            matched = Math.max(matched, number);
        }
        return wanted.length == levels.length ? matched : NONE;
    }

    private static int numberIn(String level, String name) {
        int at = level.indexOf(NUMBER);
        if (at < 0) {
            return level.equals(name) ? ALL : NONE;
        }
        Matcher number = Pattern.compile(Pattern.quote(level.substring(0, at)) + "(0|[1-9]\\d{0,8})"
                        + Pattern.quote(level.substring(at + NUMBER.length())))
                .matcher(name);
        return number.matches() ? Integer.parseInt(number.group(1)) : NONE;
    }

    /** Whether two different patterns might name one topic: they differ in nothing but their numbers. */
    boolean clashesWith(TopicPattern other) {
        return !common().equals(other.common())
                && (numbered() || other.numbered())
                && outline().equals(other.outline());
    }

    private String outline() {
        return name(0).replaceAll("\\d+", "0");
    }

    @JsonValue
    @Override
    public String toString() {
        return text;
    }
}
