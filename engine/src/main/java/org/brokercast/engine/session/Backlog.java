package org.brokercast.engine.session;

import org.brokercast.engine.drive.LoadLoop;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Group;

/** Counts the operations that a client with a rate has left out of a load's stretch, by the gaps between those that it sent. */
final class Backlog {
    private final LoadLoop loop;
    private final int client;
    private final Group group;
    private final Stretch stretch;

    /** When the operation was due that it sent last; NaN before the first. */
    private double lastMs = Double.NaN;

    /** Whether the load itself has taken it away since then. */
    boolean excused;

    Backlog(LoadLoop loop, int client, Stretch stretch) {
        this.loop = loop;
        this.client = client;
        this.group = loop.shared.plan.roster().group(client);
        this.stretch = stretch;
    }

    /** How many were due after the last one, and before a time. */
    long before(double ms) {
        double periods = (stretch.workAt(ms) - (Double.isNaN(lastMs) ? 0 : stretch.workAt(lastMs))) / group.gapMs();
        return excused ? 0 : (long) Math.max(0, periods - 1e-4);
    }

    /** The load takes the client away. What was due before a time should have been sent all the same. */
    void excuseFrom(double ms) {
        if (before(ms) > 0) {
            skipTo(ms);
        }
        excused = true;
    }

    /** Gives those up. The next one that it sends was due at that time. */
    void skipTo(double ms) {
        long publishes = (long) Math.ceil((double) before(ms) * group.weights().share(Operation.PUBLISH));
        if (publishes > 0) {
            loop.unsent(
                    loop.shared.lanes.streamsOf(client).findFirst().orElseThrow(),
                    client,
                    publishes,
                    Double.isNaN(lastMs) ? stretch.startMs() : lastMs,
                    Math.min(ms, stretch.endMs()));
        }
        lastMs = ms;
        excused = false;
    }
}
