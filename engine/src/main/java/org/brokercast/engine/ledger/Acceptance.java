package org.brokercast.engine.ledger;

/** How a publish ended for its publisher. */
public enum Acceptance {
    /** Its PUBACK or PUBCOMP came or, at QoS 0, it was written to the socket. */
    ACCEPTED,
    /** The broker answered with an error. */
    REFUSED,
    /** No answer came, so the broker may have it or not. */
    UNKNOWN
}
