package org.brokercast.engine.tally;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.jspecify.annotations.Nullable;

/** Follows a load, on the thread that runs it. */
public interface LoadWatcher {
    /**
     * One second of a load. A latency is that of deliveries or, where nobody subscribes, of acknowledgements or connects.
     *
     * @param seconds its end, since the load began
     * @param length in seconds; the last of a phase is shorter
     */
    record Second(
            double seconds,
            double length,
            Phase phase,
            int connected,
            long sent,
            long received,
            @Nullable Double p50Ms,
            @Nullable Double p99Ms,
            long errors,
            @Nullable Double brokerCpuPercent) {
        public static Second of(
                double seconds,
                double length,
                Phase phase,
                int connected,
                Tally tally,
                LoadPlan plan,
                @Nullable Double brokerCpuPercent) {
            Histogram shown = tally.of(LoadLatency.shownFor(plan.profile()));
            return new Second(
                    seconds,
                    length,
                    phase,
                    connected,
                    tally.get(Tally.Count.SENT),
                    tally.arrived(),
                    Timeline.percentileMs(shown, 50),
                    Timeline.percentileMs(shown, 99),
                    tally.get(Tally.Count.ERRORS),
                    brokerCpuPercent);
        }
    }

    /** What a load is doing. Messages count from {@link #MEASURING} on; connects and errors always do. */
    enum Phase {
        CONNECTING,
        WARMING_UP,
        MEASURING,
        DRAINING;

        public boolean counts() {
            return this == MEASURING || this == DRAINING;
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** One acknowledgement, delivery or connect, with the client that saw it end. Only a message has a stream. */
    record Timing(
            LoadLatency kind,
            int client,
            Group group,
            @Nullable MessageStream stream,
            double plannedMs,
            double latencyMs) {}

    /** The histograms are in µs, and valid during the call alone. */
    default void second(Second second, Function<LoadLatency, Histogram> histograms) {}

    default boolean wantsRows() {
        return false;
    }

    default void row(Timing timing) {}
}
