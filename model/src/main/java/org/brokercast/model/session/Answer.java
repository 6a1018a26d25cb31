package org.brokercast.model.session;

/** The outputs of the EFSM: what a correct broker answers to an operation. */
public enum Answer {
    /** A CONNACK that accepts, with no session present. */
    NEW_SESSION,
    /** A CONNACK that accepts, with the session present. */
    RESUMED_SESSION,
    /** A SUBACK that grants the subscription. */
    SUBSCRIBED,
    /** The acknowledgement that the QoS calls for. */
    PUBLISHED,
    /** An UNSUBACK that reports success. */
    UNSUBSCRIBED,
    /** Nothing: the socket is closed. */
    CLOSED
}
