package org.brokercast.bench.run;

import java.lang.management.ManagementFactory;
import java.util.Objects;
import java.util.Optional;
import org.brokercast.bench.broker.Broker;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Traffic;
import org.brokercast.model.session.Phase;
import org.jspecify.annotations.Nullable;

/** Watches the recorder's and the broker's use of the machine over the measured stretch of a case. */
final class Gauges {
    private final long threadId;
    private @Nullable Reading first;
    private @Nullable Reading firstMeasuring;
    private @Nullable Reading lastMeasuring;
    private @Nullable Reading last;
    private long mostMemoryBytes;
    private double latencyMs;
    private double lagMs;

    private record Reading(
            double wallMs, double recorderCpuMs, @Nullable Double brokerCpuMs) {}

    Gauges(long threadId) {
        this.threadId = threadId;
    }

    void read(Optional<Broker.Usage> usage, boolean measuring) {
        last = new Reading(
                System.nanoTime() / 1e6,
                ManagementFactory.getThreadMXBean().getThreadCpuTime(threadId) / 1e6,
                usage.map(Broker.Usage::cpuMs).orElse(null));
        mostMemoryBytes =
                Math.max(mostMemoryBytes, usage.map(Broker.Usage::memoryBytes).orElse(0L));
        first = Objects.requireNonNullElse(first, last);
        if (measuring && firstMeasuring == null) {
            firstMeasuring = last;
        } else if (measuring) {
            lastMeasuring = last;
        }
    }

    void add(Row row) {
        if (row.place().phase() == Phase.MEASURE) {
            latencyMs += row.outcome().durationMs();
            lagMs += row.outcome().lagMs();
        }
    }

    /** Over the measured stretch; over the whole case where that was too short to be read twice. */
    Case.Result result(Traffic traffic) {
        Reading from = Objects.requireNonNull(lastMeasuring == null ? first : firstMeasuring);
        Reading to = Objects.requireNonNull(lastMeasuring == null ? last : lastMeasuring);
        double wallMs = to.wallMs - from.wallMs;
        return new Case.Result(
                (to.recorderCpuMs - from.recorderCpuMs) / wallMs,
                latencyMs == 0 ? 0 : lagMs / latencyMs,
                from.brokerCpuMs == null || to.brokerCpuMs == null
                        ? null
                        : 100 * (to.brokerCpuMs - from.brokerCpuMs) / wallMs,
                mostMemoryBytes > 0 ? mostMemoryBytes : null,
                traffic);
    }
}
