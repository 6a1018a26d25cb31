package org.brokercast.model.session;

import java.util.Locale;

/** What an operation was run for. */
public enum Phase {
    /** Load that does not count: sessions begun before the measured stretch, or after it while its sessions finish. */
    WARMUP,
    /** Part of a session that counts. */
    MEASURE,
    /** Removes what a session left on the broker. */
    TIDY;

    private final String label = name().toLowerCase(Locale.ROOT);

    @Override
    public String toString() {
        return label;
    }
}
