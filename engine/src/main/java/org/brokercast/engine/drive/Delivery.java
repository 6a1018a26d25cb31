package org.brokercast.engine.drive;

import org.brokercast.engine.tally.Lanes;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/**
 * A message that has reached a client for the first time.
 *
 * @param latencyMs without the time for which the load itself kept the client away
 * @param asked the stream of the request, where this is its answer and the round trip is timed along with it
 */
record Delivery(
        MessageStream stream,
        int client,
        double plannedMs,
        double arrivedMs,
        double latencyMs,
        @Nullable MessageStream asked,
        double askedMs) {
    /** So many like it may have taken any time. */
    void untimed(LoadLoop loop, long count) {
        Roster roster = loop.shared.plan.roster();
        if (Lanes.timed(roster.group(client))) {
            loop.count(stream, roster.place(client), Tally.Count.UNTIMED, count, 0);
        }
        if (latencyMs > loop.shared.deadlineMs) {
            loop.count(stream, roster.place(client), Tally.Count.MAYBE_LATE, count, 0);
        }
        if (asked != null) {
            loop.count(asked, Tally.Count.ANSWERED_UNTIMED, count);
        }
    }
}
