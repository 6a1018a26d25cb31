package org.brokercast.model.workload;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How the messages of a stream with a rate are spread in time. */
public enum Rhythm {
    /** Each client sends at its own place within the period. */
    EVEN,
    /** The gaps are exponential, as those of events that nobody plans. */
    RANDOM,
    /** All clients send at the same moment. */
    CLOCK;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
