package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How a {@link Cap} slows a broker. */
public enum CapKind {
    /** The kernel lets it run at full speed, and stops it for the rest of a period whose share is spent. */
    QUOTA,
    /** It runs for a thin slice of every short period, as it would on slower hardware. */
    EVEN;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
