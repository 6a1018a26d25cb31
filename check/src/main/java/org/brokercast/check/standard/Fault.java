package org.brokercast.check.standard;

import org.jspecify.annotations.Nullable;

/**
 * A breach of a rule, as one play saw it, and the statement of the standard that it goes against.
 *
 * @param came absent where nothing came in time
 */
public record Fault(
        Rule rule,
        Certainty certainty,
        String expected,
        @Nullable String came,
        Statement statement) {
    /** How much one sighting says. */
    public enum Certainty {
        /** No timing explains it. */
        PROVEN,
        /** A broker that was held up past the deadline would look the same. */
        LIKELY,
        /** A broker that was still busy with an earlier step would look the same. */
        RACY
    }

    /** A breach of the rule's first statement. */
    public Fault(Rule rule, Certainty certainty, String expected, @Nullable Object came) {
        this(
                rule,
                certainty,
                expected,
                came == null ? null : came.toString(),
                rule.statements().get(0));
    }

    public static Fault proven(Rule rule, String expected, Object came) {
        return new Fault(rule, Certainty.PROVEN, expected, came);
    }

    /** Nothing came in time. */
    public static Fault missing(Rule rule, String expected) {
        return new Fault(rule, Certainty.LIKELY, expected, null);
    }

    /** The same breach of another of the rule's statements, given by its number in MQTT 5, or by both where that is not enough. */
    public Fault citing(String number) {
        Statement cited = rule.statements().stream()
                .filter(other ->
                        other.in5().equals(number) || (number.contains("/") && other.equals(Statement.parse(number))))
                .findFirst()
                .orElseThrow();
        return new Fault(rule, certainty, expected, came, cited);
    }
}
