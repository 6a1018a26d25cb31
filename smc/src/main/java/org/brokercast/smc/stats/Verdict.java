package org.brokercast.smc.stats;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The outcome of a sequential test. */
public enum Verdict {
    HOLDS,
    FAILS,
    UNDECIDED;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
