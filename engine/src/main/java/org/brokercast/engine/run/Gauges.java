package org.brokercast.engine.run;

import java.lang.management.ManagementFactory;
import java.util.DoubleSummaryStatistics;
import java.util.Objects;
import java.util.Optional;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.cap.Governor;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.MachineSpeed;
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
    private final Speeds speeds = new Speeds();
    private final Speeds speedsMeasuring = new Speeds();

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
        usage.map(Broker.Usage::speed).ifPresent(speed -> {
            speeds.add(speed);
            if (measuring) {
                speedsMeasuring.add(speed);
            }
        });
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
                traffic,
                (lastMeasuring == null ? speeds : speedsMeasuring).summary());
    }

    private static final class Speeds {
        private final DoubleSummaryStatistics slowness = new DoubleSummaryStatistics();
        private final DoubleSummaryStatistics quotas = new DoubleSummaryStatistics();
        private double outOfRange;

        void add(Broker.Speed speed) {
            slowness.accept(speed.slowness());
            Governor.Quota quota = speed.quota();
            if (quota != null) {
                quotas.accept(quota.percent());
                outOfRange += quota.outOfRange() ? 1 : 0;
            }
        }

        @Nullable
        MachineSpeed summary() {
            return slowness.getCount() == 0
                    ? null
                    : new MachineSpeed(
                            slowness.getAverage(),
                            quotas.getCount() == 0
                                    ? null
                                    : new MachineSpeed.Quotas(
                                            quotas.getAverage(),
                                            quotas.getMin(),
                                            quotas.getMax(),
                                            outOfRange / (double) quotas.getCount()));
        }
    }
}
