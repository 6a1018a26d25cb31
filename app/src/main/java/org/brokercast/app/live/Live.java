package org.brokercast.app.live;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.brokercast.app.render.Table;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.LoadLatency;
import org.jspecify.annotations.Nullable;

/** Shows each second of a command's measurements on the screen and, if that was asked for, to Prometheus. */
public final class Live implements LoadWatcher, AutoCloseable {
    /** Shows nothing. */
    public static final Live UNSEEN = new Live(line -> {}, Optional.empty());

    private static final double SHORTEST_SHOWN_SECONDS = 0.3;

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
        return new LatencyLog(this, Optional.ofNullable(folder), withRows);
    }

    @Override
    public void second(Second second, Function<LoadLatency, Histogram> histograms) {
        metrics.ifPresent(served -> served.add(second));
        if (second.length() >= SHORTEST_SHOWN_SECONDS) {
            screen.accept(Units.format(
                    "%4.0fs %-10s %d clients  out %.0f/s  in %.0f/s  p50 %s  p99 %s ms  errors %d",
                    second.seconds(),
                    second.phase(),
                    second.connected(),
                    (double) second.sent() / second.length(),
                    (double) second.received() / second.length(),
                    Table.brief(second.p50Ms()),
                    Table.brief(second.p99Ms()),
                    second.errors()));
        }
    }

    @Override
    public void close() {
        metrics.ifPresent(PrometheusEndpoint::close);
    }
}
