package org.brokercast.engine.tally;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.brokercast.engine.broker.Broker;
import org.jspecify.annotations.Nullable;

/** Cuts a load into seconds, tells the watcher of each, and keeps the totals. Its size does not grow with the duration. */
public final class Timeline {
    private static final int MOST_SECONDS = 2048;
    private static final double SHORTEST_SHOWN_MS = 200;

    /** The second under way. */
    public final Tally current = new Tally();

    public final Tally total = new Tally();

    /** What is known only at the end. It is in the total too. */
    public final Tally last = new Tally();

    public final Recoveries recoveries;

    private final LoadPlan plan;
    private final Broker broker;
    private final LoadWatcher watcher;
    private List<LoadWatcher.Second> kept = new ArrayList<>();
    private int keepEvery = 1;
    private int sinceKept;
    private double startMs;
    private Optional<Broker.Usage> usage;
    private long mostMemoryBytes;
    private double brokerCpuMs;
    private double measuredMs;

    public Timeline(LoadPlan plan, Broker broker, LoadWatcher watcher) {
        this.plan = plan;
        this.recoveries = new Recoveries(plan.profile());
        this.broker = broker;
        this.watcher = watcher;
        this.usage = broker.usage();
    }

    public boolean secondIsOver(double nowMs) {
        return nowMs >= secondEndsMs();
    }

    public double secondStartMs() {
        return startMs;
    }

    public double secondEndsMs() {
        return startMs + 1000;
    }

    /** Starts the next second at a later time, after a pause in which nothing was sent. */
    public void resumeAt(double ms) {
        startMs = ms;
    }

    /** The same at this very time, so that what the broker did in the pause is not counted. */
    public void resumeNow(double ms) {
        resumeAt(ms);
        usage = broker.usage();
    }

    public void endSecond(double nowMs, LoadWatcher.Phase phase, int connected) {
        Optional<Broker.Usage> before = usage;
        usage = broker.usage();
        Optional<Double> cpuMs = usage.flatMap(now -> before.map(then -> now.cpuMs() - then.cpuMs()));
        mostMemoryBytes =
                Math.max(mostMemoryBytes, usage.map(Broker.Usage::memoryBytes).orElse(0L));
        double lengthMs = Math.max(1, nowMs - startMs);
        LoadWatcher.Second second = LoadWatcher.Second.of(
                nowMs / 1000,
                lengthMs / 1000,
                phase,
                connected,
                current,
                plan,
                cpuMs.map(ms -> 100 * ms / lengthMs).orElse(null));
        watcher.second(second, current::of);
        if (lengthMs >= SHORTEST_SHOWN_MS) {
            keep(second);
        }
        addToTotal(current, phase);
        if (phase == LoadWatcher.Phase.MEASURING) {
            brokerCpuMs += cpuMs.orElse(0.0);
            measuredMs += lengthMs;
        }
        recoveries.second(second, current);
        current.clear();
        startMs = nowMs;
    }

    public void addToTotal(Tally counted, LoadWatcher.Phase phase) {
        if (phase.counts()) {
            total.add(counted);
        } else {
            total.addEarly(counted, plan.roster().streams());
        }
        if (phase == LoadWatcher.Phase.CONNECTING && counted.lag.getTotalCount() > 0) {
            total.connectLag.add(counted.lag);
        }
    }

    public static @Nullable Double percentileMs(Histogram micros, double percentile) {
        return micros.getTotalCount() == 0 ? null : Tally.percentileMs(micros, percentile);
    }

    /** Of a long load it keeps the slowest of every few seconds, so that a chart still shows each stall. */
    private void keep(LoadWatcher.Second second) {
        if (sinceKept == 0) {
            kept.add(second);
        } else {
            kept.set(kept.size() - 1, slower(kept.get(kept.size() - 1), second));
        }
        sinceKept = (sinceKept + 1) % keepEvery;
        if (kept.size() == MOST_SECONDS && sinceKept == 0) {
            List<LoadWatcher.Second> all = kept;
            kept = IntStream.range(0, MOST_SECONDS / 2)
                    .mapToObj(i -> slower(all.get(2 * i), all.get(2 * i + 1)))
                    .collect(Collectors.toCollection(ArrayList::new));
            keepEvery *= 2;
        }
    }

    private static LoadWatcher.Second slower(LoadWatcher.Second one, LoadWatcher.Second other) {
        return Objects.requireNonNullElse(other.p99Ms(), 0.0) > Objects.requireNonNullElse(one.p99Ms(), 0.0)
                ? other
                : one;
    }

    public List<LoadWatcher.Second> seconds() {
        return List.copyOf(kept);
    }

    @Nullable
    public Double brokerCpuPercent() {
        return usage.isEmpty() || measuredMs == 0 ? null : 100 * brokerCpuMs / measuredMs;
    }

    @Nullable
    public Long brokerMemoryBytes() {
        return mostMemoryBytes == 0 ? null : mostMemoryBytes;
    }
}
