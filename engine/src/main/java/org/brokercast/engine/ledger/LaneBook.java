package org.brokercast.engine.ledger;

/** What a ledger must know of each lane. Unless it says otherwise, all belong to one stream whose messages do not expire. */
public interface LaneBook {
    /** The address of its topic. */
    int topicOf(int lane);

    /** The index of its stream. */
    default int streamIndexOf(int lane) {
        return 0;
    }

    default double expiryMsOf(int lane) {
        return Double.POSITIVE_INFINITY;
    }
}
