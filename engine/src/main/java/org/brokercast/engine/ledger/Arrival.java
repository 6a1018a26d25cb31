package org.brokercast.engine.ledger;

/** What a copy of a message is to the inbox that it reached. */
public enum Arrival {
    IN_ORDER,
    /** A later message of its lane came first. */
    OUT_OF_ORDER,
    DUPLICATE,
    /** Its number is one that no message can have. */
    DAMAGED,
    /** The inbox never asked for its topic. */
    MISDELIVERED;

    /** Whether this copy is the message's delivery. */
    public boolean delivers() {
        return this == IN_ORDER || this == OUT_OF_ORDER;
    }
}
