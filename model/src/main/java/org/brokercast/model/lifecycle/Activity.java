package org.brokercast.model.lifecycle;

/** What a {@link ClientLifecycle} is doing. */
enum Activity {
    STARTING,
    /** It has lost its connection, and waits before it connects again. */
    AWAY,
    PAUSING,
    /** A publish is due, and the window is full. */
    BLOCKED,
    /** It does nothing until all its calls have ended. */
    WAITING,
    LISTENING,
    RETIRED;

    /** Whether its next operation is chosen, and not yet sent. */
    boolean planning() {
        return this == PAUSING || this == BLOCKED;
    }
}
