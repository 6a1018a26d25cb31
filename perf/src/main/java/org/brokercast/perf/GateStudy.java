package org.brokercast.perf;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.brokercast.bench.verify.LiveComparison;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;

/** How often {@code compare --live} is right, at a tolerance of 5 %. */
final class GateStudy {
    private static final int RUNS = 20;

    private GateStudy() {}

    static void same(Path folder, PrintStream out) {
        count("mosquitto", "mosquitto", folder, out);
    }

    static void dearer(Path folder, PrintStream out) throws IOException, InterruptedException {
        Path library = new Tools(folder).compile("dearer", "-shared", "-fPIC");
        Files.writeString(
                folder.resolve("own.conf"),
                "listener {port} {bind}\nallow_anonymous true\nset_tcp_nodelay true\nconnection_messages false\n");
        String entry = "{command: [env, 'LD_PRELOAD=%s', /usr/sbin/mosquitto, -c, '{config}'], config: own.conf}";
        count(
                Files.writeString(folder.resolve("old.yaml"), entry.replace("%s", ""))
                        .toString(),
                Files.writeString(folder.resolve("new.yaml"), entry.replace("%s", library.toString()))
                        .toString(),
                folder,
                out);
    }

    private static void count(String older, String newer, Path folder, PrintStream out) {
        Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
        DescriptiveStatistics ratios = new DescriptiveStatistics();
        Countdown clock = new Countdown(Duration.ZERO);
        for (int seed = 1; seed <= RUNS; seed++) {
            Settings settings = new Settings(
                    Cap.NONE,
                    Protocol.V5,
                    Driver.NETTY,
                    Access.OPEN,
                    LiveComparison.PROFILE,
                    Defaults.DEADLINE,
                    Settings.MOST_WARMUP,
                    seed);
            LiveComparison run = LiveComparison.run(
                    BrokerEntry.resolve(older, Map.of(), Map.of()),
                    BrokerEntry.resolve(newer, Map.of(), Map.of()),
                    new LiveComparison.Trial(settings, LiveComparison.CLIENTS, 0.05, Duration.ofMinutes(3)),
                    folder.resolve("run-" + seed),
                    Progress.SILENT);
            verdicts.merge(run.verdict(), 1, Integer::sum);
            ratios.addValue(Objects.requireNonNull(run.cpuRatio()).value());
            out.println(Units.format(
                    "%s at %.3f, after %d rounds. Latencies: %s",
                    run.verdict(),
                    run.cpuRatio().value(),
                    run.pairs(),
                    run.latencyRatios().entrySet().stream()
                            .map(ratio -> Units.format(
                                    "%s %.3f (%.3f to %.3f)",
                                    ratio.getKey(),
                                    ratio.getValue().value(),
                                    Objects.requireNonNullElse(ratio.getValue().low(), Double.NaN),
                                    Objects.requireNonNullElse(ratio.getValue().high(), Double.NaN)))
                            .toList()));
        }
        out.println(Units.format(
                "%s, with ratios from %.3f to %.3f, in %.0f s a run.",
                verdicts, ratios.getMin(), ratios.getMax(), Units.toMs(clock.spent()) / 1000 / RUNS));
    }
}
