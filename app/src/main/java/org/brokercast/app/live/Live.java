package org.brokercast.app.live;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.brokercast.app.render.Table;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.LoadLatency;
import org.jspecify.annotations.Nullable;

/** Shows each second of a command's measurements on the screen and, if that was asked for, to Prometheus. */
public final class Live implements LoadWatcher, AutoCloseable {
    /** Shows nothing. */
    public static final Live UNSEEN = new Live(line -> {}, Optional.empty());

    private static final double SHORTEST_SHOWN_SECONDS = 0.3;

    private static final Duration FRESH = Duration.ofMillis(1200);

    private record Seen(Second second, Countdown fresh) {}

    private final Map<LoadWatcher, Seen> latest = new HashMap<>();
    private final Consumer<String> screen;
    private final Optional<PrometheusEndpoint> metrics;

    Live(Consumer<String> screen, Optional<PrometheusEndpoint> metrics) {
        this.screen = screen;
        this.metrics = metrics;
    }

    /** A watcher that also logs the histograms in a folder. Without a folder, it writes nothing. */
    public LatencyLog logging(@Nullable Path folder) {
        return logging(folder, false);
    }

    /** The same, which may log every single latency too. */
    public LatencyLog logging(@Nullable Path folder, boolean withRows) {
        LoadWatcher source = new LoadWatcher() {
            @Override
            public void second(Second second, Function<LoadLatency, Histogram> histograms) {
                show(this, second);
            }
        };
        return new LatencyLog(source, Optional.ofNullable(folder), withRows);
    }

    @Override
    public void second(Second second, Function<LoadLatency, Histogram> histograms) {
        show(this, second);
    }

    /** Where several brokers are measured at a time, it shows their sums, and the latencies of the slowest. */
    private synchronized void show(LoadWatcher source, Second second) {
        latest.values().removeIf(seen -> seen.fresh.expired());
        latest.put(source, new Seen(second, new Countdown(FRESH)));
        List<Second> all = latest.values().stream().map(Seen::second).toList();
        int connected = all.stream().mapToInt(Second::connected).sum();
        Double p50Ms = slowest(all, Second::p50Ms);
        Double p99Ms = slowest(all, Second::p99Ms);
        metrics.ifPresent(served -> served.add(second, connected, p50Ms, p99Ms));
        if (second.length() >= SHORTEST_SHOWN_SECONDS) {
            ToDoubleFunction<ToLongFunction<Second>> rate = count -> all.stream()
                    .filter(each -> each.length() >= SHORTEST_SHOWN_SECONDS)
                    .mapToDouble(each -> (double) count.applyAsLong(each) / each.length())
                    .sum();
            screen.accept(Units.format(
                    "%4.0fs %-10s %d clients  out %.0f/s  in %.0f/s  p50 %s  p99 %s ms  errors %d",
                    second.seconds(),
                    second.phase(),
                    connected,
                    rate.applyAsDouble(Second::sent),
                    rate.applyAsDouble(Second::received),
                    Table.brief(p50Ms),
                    Table.brief(p99Ms),
                    all.stream().mapToLong(Second::errors).sum()));
        }
    }

    private static @Nullable Double slowest(List<Second> seconds, Function<Second, @Nullable Double> latency) {
        return seconds.stream()
                .flatMap(second -> Stream.ofNullable(latency.apply(second)))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    @Override
    public void close() {
        metrics.ifPresent(PrometheusEndpoint::close);
    }
}
