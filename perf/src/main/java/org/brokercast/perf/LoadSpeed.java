package org.brokercast.perf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.Defaults;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;

/** What {@code load} costs, and how much it holds. */
final class LoadSpeed {
    private static final String HEAP = "-Xmx1g";
    private static final int PUBLISHERS = 50;
    /** The most that the broker allows in flight, with the settings that make brokers comparable. */
    private static final int RECEIVE_MAXIMUM = 50;

    private static final int ROUNDS = 9;
    private static final int SECONDS = 2;
    private static final int MANY_CONNECTIONS = 100_000;

    private LoadSpeed() {}

    private static JsonNode load(String heap, String words, Path... paths) throws IOException, InterruptedException {
        return new ObjectMapper()
                .readTree(CommandStudies.brokercast(heap, "load --json " + words, paths)
                        .output());
    }

    /** The generators take short turns on one broker, so that the machine's drift meets both alike. */
    static void cost(Path folder, PrintStream out) throws IOException, InterruptedException {
        Profile profile = Profile.read(Files.writeString(
                folder.resolve("profile.yaml"),
                "{count: 50, stay: true, think: 0..0ms, topic: '{client}', payload: 64}"));
        try (Bench bench = Benches.start("mosquitto", profile, folder)) {
            Rivals rivals = new Rivals(folder, bench.broker().endpoint().port(), PUBLISHERS);
            // Tsung comes last, so that the other figures stand where it is not installed.
            for (int inFlight : List.of(RECEIVE_MAXIMUM, 1)) {
                DescriptiveStatistics efficiency = new DescriptiveStatistics();
                DescriptiveStatistics rate = new DescriptiveStatistics();
                DescriptiveStatistics ours = new DescriptiveStatistics();
                for (int round = 0; round < ROUNDS; round++) {
                    LoadResult load = LoadResult.of(
                            bench, plan(profile.withInFlight(inFlight), SECONDS), List.of(), new LoadWatcher() {});
                    Rivals.Effort bare = rivals.bare(inFlight, SECONDS);
                    double perCpuSecond = (double) load.messages().acknowledged()
                            / load.usage().generatorCpuSeconds();
                    ours.addValue(perCpuSecond);
                    efficiency.addValue(perCpuSecond / bare.perCpuSecond());
                    rate.addValue(load.messages().sentPerSecond() * SECONDS / bare.acknowledged());
                }
                out.println(Units.format(
                        "%d in flight: %.0f messages per CPU second, which is %s of C's. The broker's rate was %s of that with C.",
                        inFlight, ours.getPercentile(50), spread(efficiency), spread(rate)));
                if (inFlight == 1) {
                    double tsung = rivals.tsung().perCpuSecond();
                    out.println(
                            Units.format("That is %.1f times Tsung's %.0f.", ours.getPercentile(50) / tsung, tsung));
                }
            }
        }
    }

    private static LoadPlan plan(Profile profile, int seconds) {
        return new LoadPlan(
                Roster.scaled(profile, 1),
                1,
                1,
                Duration.ofSeconds(seconds),
                Defaults.LOAD_WARMUP,
                Defaults.DEADLINE,
                1,
                List.of(),
                false,
                1);
    }

    /** The median of the rounds, and their range. */
    private static String spread(DescriptiveStatistics ratios) {
        return Units.format("%.2f (%.2f to %.2f)", ratios.getPercentile(50), ratios.getMin(), ratios.getMax());
    }

    /** One client publishes to nobody every 2 ms, as the bare socket does. */
    static void latency(Path folder, PrintStream out) throws IOException, InterruptedException {
        DescriptiveStatistics ratios = new DescriptiveStatistics();
        try (Bench bench = Benches.start("mosquitto", Profile.DEFAULT, folder)) {
            Endpoint broker = bench.broker().endpoint();
            for (int round = 0; round < ROUNDS; round++) {
                double oursMs = load(
                                HEAP,
                                "--broker " + broker
                                        + " --publishers 1 --subscribers 0 --rate 470/s --payload 12 --duration 3s")
                        .at("/acknowledgement/p50Ms")
                        .asDouble();
                DescriptiveStatistics bare = new DescriptiveStatistics();
                ClientSpeed.publishOnASocket(broker, bare);
                ratios.addValue(oursMs / bare.getPercentile(50));
            }
        }
        out.println("The median acknowledgement took " + spread(ratios) + " times a bare socket's.");
    }

    /** Where there are too few open files, the heap shrinks in step with the connections. */
    static void connections(Path folder, PrintStream out) throws IOException, InterruptedException {
        int clients = Math.min(MANY_CONNECTIONS, ClientLimit.ofFiles().clients() / 1000 * 1000);
        long heapMb = 1024L * clients / MANY_CONNECTIONS;
        Path profile = Files.writeString(
                folder.resolve("profile.yaml"), "{connectRate: 5000/s, stay: true, rate: 1/10s, topic: '{client}'}");
        JsonNode load = load(
                "-Xmx" + heapMb + "m",
                "--broker mosquitto --duration 20s --clients " + clients + " --profile {}",
                profile);
        out.println(Units.format(
                "In a heap of %d MB, %d of %d clients were connected, and %d of their %d messages were acknowledged.",
                heapMb,
                load.get("connected").asInt(),
                clients,
                load.get("acknowledged").asLong(),
                load.get("sent").asLong()));
    }

    /** The subscriber cannot keep up, so messages are lost all the time, which is the hardest case for the account. */
    static void memory(Path folder, PrintStream out) throws IOException {
        Profile profile = Profile.read(
                Files.writeString(
                        folder.resolve("profile.yaml"),
                        "groups: [{name: out, count: 50, stay: true, think: 0..0ms, topic: '{client}'}, {name: in, count: 1, listen: true, filters: ['#']}]"));

        try (Bench bench = Benches.start("mosquitto", profile, folder)) {
            LoadResult.of(bench, plan(profile, 602), List.of(), new LoadWatcher() {
                private int seconds;
                private long messages;
                private long allocatedBefore;

                @Override
                public void second(Second second, Function<LoadLatency, Histogram> histograms) {
                    if (second.phase() != Phase.MEASURING) {
                        allocatedBefore = allocatedBytes();
                        return;
                    }
                    messages += second.sent();
                    if (++seconds == 60 || seconds == 600) {
                        ManagementFactory.getMemoryMXBean().gc();
                        out.println(Units.format(
                                "After %d s and %d messages: %.1f MB of live heap, and %.2f bytes allocated for each message.",
                                seconds,
                                messages,
                                ManagementFactory.getMemoryMXBean()
                                                .getHeapMemoryUsage()
                                                .getUsed()
                                        / 1e6,
                                (double) (allocatedBytes() - allocatedBefore) / (double) messages));
                    }
                }
            });
        }
    }

    private static long allocatedBytes() {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("brokercast-load"))
                .mapToLong(thread -> threads.getThreadAllocatedBytes(thread.getId()))
                .sum();
    }
}
