package org.brokercast.check;

import org.jspecify.annotations.Nullable;

/** Ends a play before its last step. */
final class PlayEnded extends RuntimeException {
    /** Stands in the place of a refusal. */
    static final String TOO_SLOW = "too slow for its timers";

    private static final long serialVersionUID = 1;

    private final transient @Nullable Fault fault;

    PlayEnded(Fault fault) {
        super(fault.came(), null, false, false);
        this.fault = fault;
    }

    /** The broker turned down a request, as it may. */
    PlayEnded(String refusal) {
        super(refusal, null, false, false);
        this.fault = null;
    }

    /** The steps took so long that a timer may have run out among them, so what follows cannot be judged. */
    static PlayEnded tooSlow() {
        return new PlayEnded(TOO_SLOW);
    }

    @Nullable
    Fault fault() {
        return fault;
    }
}
