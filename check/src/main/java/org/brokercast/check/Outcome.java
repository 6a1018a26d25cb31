package org.brokercast.check;

import com.fasterxml.jackson.annotation.JsonValue;

/** What a check says of one rule or one area. An area has the first of its rules' outcomes, in this order. */
public enum Outcome {
    FAILS,
    UNDECIDED,
    HOLDS,
    SKIPPED,
    /** The broker declares or is configured to lack it. */
    NOT_OFFERED,
    /** It was not asked for. */
    LEFT_OUT;

    @JsonValue
    @Override
    public String toString() {
        return Labels.of(this).replace('-', ' ');
    }
}
