package org.brokercast.engine.ledger;

/** Why a message has not reached an inbox whose filter matches it. */
public enum Absence {
    /** The broker refused it. */
    REFUSED,
    /** Nobody knows whether the broker got it. */
    UNKNOWN,
    /** It was published outside the subscription's lifetime. */
    NOT_DUE,
    /** The subscriber left while it may still have been on its way. */
    EXCUSED,
    /** The subscriber left without it, long after it should have come. */
    LOST,
    /** The subscriber still listens for it. */
    AWAITED,
    /** The subscriber is away, and the broker may hold it in the kept session. */
    STORED;

    /** Whether the subscription can still get the message. */
    boolean open() {
        return this == AWAITED || this == STORED;
    }
}
