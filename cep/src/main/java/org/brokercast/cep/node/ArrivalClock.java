package org.brokercast.cep.node;

/**
 * Works out when events reached a node, which a stalled node cannot see. It adds the shortest transit yet to the time of
 * sending, which also cancels the difference between two machines' clocks. An event that is dated in the future seems
 * to have a very short transit, and must not make all later ones seem to have waited.
 */
final class ArrivalClock {
    private long leastTransit = Long.MAX_VALUE;
    /** The same among the transits that need no clock to be ahead of ours. */
    private long leastPossibleTransit = Long.MAX_VALUE;

    private long lastTransit = Long.MAX_VALUE;
    private long secondLastTransit = Long.MAX_VALUE;
    private long lastSent;
    private long lastArrival;

    /** Takes the events in the order in which they are read. All times are in microseconds. */
    long arrival(long sent, long now) {
        // The dates of one clock never go back, so the events before this one came from a clock that is ahead.
        if (sent < lastSent) {
            leastTransit = leastPossibleTransit;
        }
        long transit = now - sent;
        // A transit is believed once three events in a row were as quick.
        long believed = Math.max(transit, Math.max(lastTransit, secondLastTransit));
        leastTransit = Math.min(leastTransit, believed);
        if (believed >= 0) {
            leastPossibleTransit = Math.min(leastPossibleTransit, believed);
        }
        secondLastTransit = lastTransit;
        lastTransit = transit;
        lastSent = sent;
        if (transit < leastTransit) {
            return now;
        }
        // Events share one connection, so none arrives before the one ahead of it, however old its date is.
        lastArrival = Math.max(lastArrival, sent + leastTransit);
        return lastArrival;
    }
}
