package org.brokercast.bench.check;

import org.jspecify.annotations.Nullable;

/** Ends a play before its last step. */
final class PlayEnded extends RuntimeException {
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

    @Nullable
    Fault fault() {
        return fault;
    }
}
