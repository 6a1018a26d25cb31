package org.brokercast.model.requirement;

/** What a run counts. A requirement may limit those up to {@link #ERRORS}. The names are stored in a campaign's cells. */
public enum Counted {
    LOST("were lost"),
    LATE("came only after the deadline"),
    DUPLICATED("came twice"),
    OUT_OF_ORDER("came out of order"),
    REFUSED("met a refusal"),
    UNKNOWN("got no answer"),
    ERRORS(""),
    UNCONNECTED("had no working connection"),
    UNSENT("could not be sent"),
    DAMAGED("came damaged"),
    MISDELIVERED("came on another topic, or to another subscriber"),
    DOWNGRADED("came at a lower QoS than was granted"),
    /** Connections that ended unplanned. */
    BROKEN("broke"),
    /** Deliveries of which it is not known whether they would have come. */
    OPEN(""),
    /** The deliveries that the broker owed. */
    DUE(""),
    SENT(""),
    CLIENTS(""),
    /** The sessions or operations that missed a percentile's limit. */
    SLOW("");

    final String happened;

    Counted(String happened) {
        this.happened = happened;
    }

    /** Whether it counts deliveries, and not publishes or errors. */
    public boolean ofDeliveries() {
        return compareTo(OUT_OF_ORDER) <= 0;
    }
}
