package org.brokercast.bench.check;

/** A breach of a rule, as one play saw it. */
record Fault(Rule rule, Certainty certainty, String expected, String came) {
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
