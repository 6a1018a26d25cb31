package org.brokercast.app.live;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.brokercast.app.console.Console;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that measures a broker. */
public final class LiveOptions {
    @Option(
            names = "--prometheus",
            paramLabel = "PORT",
            description = "Serve the live figures at /metrics on loopback.")
    @Nullable
    Integer port;

    /**
     * Starts and warms up a broker, with its output in {@code folder}, and stops it after some work on it, which is watched.
     *
     * @param out where the histograms go, if anywhere
     */
    public <T> T measure(
            BrokerEntry.Resolved broker,
            Settings settings,
            Path folder,
            @Nullable Path out,
            Console console,
            Function<Bench, T> work) {
        try (Live live = open(console);
                LatencyLog log = live.logging(out);
                Bench bench = Bench.open(broker.spec(), settings, Preparation.WARM, folder, console)) {
            bench.observe(log);
            return work.apply(bench);
        }
    }

    /** For work that tells of its own progress, beside which the figures are shown. */
    public Live open(Console console) {
        return open(console, console::figures);
    }

    /** For work whose figures are all its progress, so that each second is shown. */
    public Live openEverySecond(Console console) {
        return open(console, console::status);
    }

    private Live open(Console console, Consumer<String> screen) {
        Optional<PrometheusEndpoint> metrics = Optional.ofNullable(port).map(PrometheusEndpoint::new);
        metrics.ifPresent(served -> console.note("The live figures are at " + served.url() + "."));
        return new Live(screen, metrics);
    }
}
