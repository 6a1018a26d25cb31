package org.brokercast.check.result;

import com.fasterxml.jackson.annotation.JsonValue;
import org.brokercast.check.standard.Labels;

/** What a check says of one rule or one area. An area has the first of its rules' statuses, in this order. */
public enum RuleStatus {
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
        return Labels.words(this);
    }
}
