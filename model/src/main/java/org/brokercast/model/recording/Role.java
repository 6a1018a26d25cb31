package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a case may be used for. */
public enum Role {
    /** Fitting a cost model. */
    TRAIN,
    /** Scoring and choosing among fitted models. */
    SELECT,
    /** The final test of forecasts, and nothing else. */
    TEST,
    /** A step of the search for the real capacity, and nothing else. */
    CAPACITY;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
