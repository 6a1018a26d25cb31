package org.brokercast.model.session;

/** What is known about an operation and the broker's load when the operation starts. */
public enum Feature {
    /** Other operations under way. */
    ACTIVE_REQUESTS,
    /** Subscriptions of connected clients. */
    TOTAL_SUBSCRIPTIONS,
    /** Connected subscribers of a publish's topic. */
    SUBSCRIBERS,
    /** Bytes of the operation's topic. */
    TOPIC_SIZE,
    /** Bytes of a publish's payload. */
    MSG_SIZE,
    /** Clients in the case. */
    CLIENTS,
    /** Bytes of the topics of all subscriptions of connected clients. */
    CUMULATIVE_TOPIC_SIZE,
    /** Bytes of the payloads of all publishes under way, this one included. */
    CUMULATIVE_MSG_SIZE,
    /** Subscribers that got a publish. It alone is known only afterwards, so only the thesis's way of learning uses it. */
    RECEIVERS
}
