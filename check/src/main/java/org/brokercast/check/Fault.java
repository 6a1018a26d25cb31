package org.brokercast.check;

/** A breach of a rule, as one play saw it, and the statement of the standard that it goes against. */
record Fault(Rule rule, Certainty certainty, String expected, String came, Statement statement) {
    /** A breach of the rule's first statement. */
    Fault(Rule rule, Certainty certainty, String expected, String came) {
        this(rule, certainty, expected, came, rule.statements().get(0));
    }

    /** The same breach of another of the rule's statements, given by its number in MQTT 5, or by both where that is not enough. */
    Fault citing(String number) {
        return new Fault(
                rule,
                certainty,
                expected,
                came,
                rule.statements().stream()
                        .filter(other -> number.contains("/")
                                ? other.equals(Statement.parse(number))
                                : other.in5().equals(number))
                        .findFirst()
                        .orElseThrow());
    }

    /** How much one sighting says. */
    enum Certainty {
        /** No timing explains it. */
        PROVEN,
        /** A broker that was held up past the deadline would look the same. */
        LIKELY,
        /** A broker that was still busy with an earlier step would look the same. */
        RACY
    }
}
