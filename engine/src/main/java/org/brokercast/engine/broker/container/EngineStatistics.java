package org.brokercast.engine.broker.container;

import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.model.CpuStatsConfig;
import com.github.dockerjava.api.model.CpuUsageConfig;
import com.github.dockerjava.api.model.MemoryStatsConfig;
import com.github.dockerjava.api.model.Statistics;
import java.util.Optional;
import org.brokercast.engine.broker.Broker;
import org.jspecify.annotations.Nullable;

/** A container's usage as the engine streams it, once a second. For containers whose cgroup we cannot read ourselves. */
final class EngineStatistics extends ResultCallback.Adapter<Statistics> {
    private volatile @Nullable Reading latest;

    private record Reading(
            long atNanos,
            double cpuMs,
            double cpuMsPerNano,
            @Nullable Long memoryBytes) {}

    @Override
    public void onNext(Statistics statistics) {
        Optional.ofNullable(statistics.getCpuStats())
                .map(CpuStatsConfig::getCpuUsage)
                .map(CpuUsageConfig::getTotalUsage)
                .ifPresent(nanos -> {
                    Reading before = latest;
                    long now = System.nanoTime();
                    double cpuMs = nanos / 1e6;
                    latest = new Reading(
                            now,
                            cpuMs,
                            before == null ? 0 : Math.max(0, cpuMs - before.cpuMs) / (now - before.atNanos),
                            Optional.ofNullable(statistics.getMemoryStats())
                                    .map(MemoryStatsConfig::getUsage)
                                    .orElse(null));
                });
    }

    /** The stream ends with an error when the container goes, which its owner learns in another way. */
    @Override
    public void onError(Throwable ignored) {}

    /** The last reading, carried forward to now at the last rate. */
    Optional<Broker.Usage> usage() {
        return Optional.ofNullable(latest)
                .map(last -> new Broker.Usage(
                        last.cpuMs + last.cpuMsPerNano * (System.nanoTime() - last.atNanos), last.memoryBytes));
    }
}
