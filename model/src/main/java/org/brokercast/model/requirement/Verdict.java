package org.brokercast.model.requirement;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether a requirement is met. A pass needs evidence, and so does a failure; all else is undecided. */
public enum Verdict {
    HOLDS,
    FAILS,
    UNDECIDED;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The verdict on several claims together: one that fails outweighs one that is open. Empty for no claim. */
    public static Optional<Verdict> ofAll(Collection<Verdict> verdicts) {
        return Stream.of(FAILS, UNDECIDED, HOLDS).filter(verdicts::contains).findFirst();
    }

    /**
     * Whether this verdict of a live test may be the recorder's doing, so that it does not stand.
     *
     * @param withoutLag the verdict on the same samples with the recorder's own lag taken off
     * @param lagged whether the recorder made much of the latency
     * @param saturated whether the recorder had no time to spare
     */
    public boolean mayBeTheRecorders(Verdict withoutLag, boolean lagged, boolean saturated) {
        return saturated || (this == FAILS && (withoutLag != FAILS || lagged));
    }
}
