package org.brokercast.check.oracle;

import org.brokercast.check.standard.Fault;
import org.jspecify.annotations.Nullable;

/** Ends a play before its last step. */
public final class PlayEnded extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final transient @Nullable Fault fault;

    /** What the broker turned down, as it may. */
    public final @Nullable String refusal;

    private PlayEnded(@Nullable Fault fault, @Nullable String refusal) {
        super(fault == null ? refusal : fault.toString(), null, false, false);
        this.fault = fault;
        this.refusal = refusal;
    }

    public PlayEnded(Fault fault) {
        this(fault, null);
    }

    public static PlayEnded refused(String refusal) {
        return new PlayEnded(null, refusal);
    }

    /** The steps took so long that a timer may have run out among them, so what follows cannot be judged. */
    public static PlayEnded tooSlow() {
        return new PlayEnded(null, null);
    }
}
