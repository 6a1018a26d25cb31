package org.brokercast.app.load;

import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.brokercast.app.console.Console;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.LoadLatency;

/** Shows each second of a load: on a terminal as one line that is redrawn, and elsewhere as a line of its own. */
public final class LiveView implements LoadWatcher {
    private static final double SHORTEST_SHOWN_SECONDS = 0.5;

    private final Console console;

    public LiveView(Console console) {
        this.console = console;
    }

    @Override
    public void second(Second second, Function<LoadLatency, Histogram> histograms) {
        if (second.length() >= SHORTEST_SHOWN_SECONDS) {
            console.status(Units.format(
                    "%4.0fs %-10s %d clients  out %.0f/s  in %.0f/s  p50 %s  p99 %s ms  errors %d",
                    second.seconds(),
                    second.phase(),
                    second.connected(),
                    (double) second.sent() / second.length(),
                    (double) second.received() / second.length(),
                    LoadSummary.ms(second.p50Ms()),
                    LoadSummary.ms(second.p99Ms()),
                    second.errors()));
        }
    }
}
