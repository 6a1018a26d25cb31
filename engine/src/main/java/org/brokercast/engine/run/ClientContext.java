package org.brokercast.engine.run;

import java.util.concurrent.Future;
import org.brokercast.model.lifecycle.FeatureTracker;

/** What the clients of one thread share. */
record ClientContext(
        CaseControl control,
        ClientThread thread,
        Naming naming,
        FeatureTracker load,
        Deliveries deliveries,
        LagClock lag,
        CaseMessages messages) {
    /** Runs a task later, unless the case has ended. */
    Future<?> after(long delayNanos, Runnable task) {
        return thread.after(delayNanos, () -> control.guarded(task));
    }

    double elapsedMs() {
        return control.elapsedMs(thread.nanos());
    }
}
