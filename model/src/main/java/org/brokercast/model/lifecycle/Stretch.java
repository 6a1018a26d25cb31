package org.brokercast.model.lifecycle;

/**
 * A stretch of sending. Times are ms since the load began.
 *
 * @param round tells its messages from those of the stretch before
 * @param counts whether the ledger's account is to hold them
 */
public record Stretch(int round, boolean counts, Pace pace, double startMs, double endMs) {
    /** The same, ended by a time. */
    public Stretch endedAt(double ms) {
        return new Stretch(round, counts, pace, startMs, Math.min(endMs, ms));
    }

    /** When the message with this much work before it is due; never, if that is past the end. */
    public double dueMs(double work) {
        double ms = startMs + pace.timeOf(work);
        return ms < endMs ? ms : Double.POSITIVE_INFINITY;
    }

    public double workAt(double ms) {
        return pace.workAt(Math.max(0, Math.min(ms, endMs) - startMs));
    }
}
