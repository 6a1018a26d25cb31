package org.brokercast.perf;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.document.Documents;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.queue.QueueModel;
import org.brokercast.smc.sim.Simulator;
import org.brokercast.smc.stats.Precision;

/** The simulator's speed, with the {@code queue} model of a capped Mosquitto that the tests keep. */
final class SimulationSpeed {
    static final Path MODEL = Path.of("smc/src/test/resources/queue-v1.json");

    private static final double HOUR_MS = 3.6e6;
    private static final int ROUNDS = 5;

    private SimulationSpeed() {}

    private record Cost(double wallMs, long operations, long bytes) {
        double nanosEach() {
            return 1e6 * wallMs / (double) operations;
        }
    }

    static void run(Path folder, PrintStream out) throws Exception {
        QueueModel model = Documents.fromTree(StoredModel.read(MODEL).parameters(), QueueModel.class, MODEL.toString());
        Cost hour = best(model, 100, roster -> Schedule.timed(roster, HOUR_MS));
        Cost twoHours = best(model, 100, roster -> Schedule.timed(roster, 2 * HOUR_MS));
        out.println(Units.format(
                "100 clients: %.0f times faster than the simulated time; %.0f ns and %.1f bytes for each further operation",
                HOUR_MS / hour.wallMs,
                hour.nanosEach(),
                (double) (twoHours.bytes - hour.bytes) / (double) (twoHours.operations - hour.operations)));

        DoubleSummaryStatistics one = new DoubleSummaryStatistics();
        DoubleSummaryStatistics two = new DoubleSummaryStatistics();
        for (int round = 0; round < ROUNDS; round++) {
            one.accept(forecastMs(1));
            two.accept(forecastMs(2));
        }
        out.println(Units.format(
                "A forecast on two threads: %.2f times as fast as on one (%.0f and %.0f ms)",
                one.getMin() / two.getMin(), two.getMin(), one.getMin()));

        QueueModel uncapped = model.under(Cap.NONE);
        double few = best(uncapped, 1000, roster -> Schedule.counted(roster, 300_000))
                .nanosEach();
        double many = best(uncapped, 100_000, roster -> Schedule.counted(roster, 300_000))
                .nanosEach();
        out.println(Units.format(
                "100,000 clients: %.2f times the cost per operation of 1,000 (%.0f and %.0f ns)",
                many / few, many, few));
    }

    /** Forecasts of a million clients: one that overloads the broker, and one whose rate is so low that it nearly does. */
    static void large(Path folder, PrintStream out) throws IOException, InterruptedException {
        Path slow = Files.writeString(folder.resolve("slow.yaml"), "{stay: true, rate: 1/30s, topic: '{client}'}");
        String forecast = "forecast {} --clients 1000000 --within 50ms";
        String calm = forecast + " --cpu 100 --profile {}";
        double twoThreads =
                CommandStudies.brokercast("-Xmx256m", calm, MODEL, slow).seconds();
        out.println(Units.format(
                "1,000,000 clients in a heap of 256 MB: %.1f s near the limit, and %.1f s in overload. One thread takes %.1f times as long.",
                twoThreads,
                CommandStudies.brokercast("-Xmx256m", forecast, MODEL).seconds(),
                CommandStudies.brokercast("-Djava.util.concurrent.ForkJoinPool.common.parallelism=0", calm, MODEL, slow)
                                .seconds()
                        / twoThreads));
    }

    private static Cost best(QueueModel model, int clients, Function<Roster, Schedule> schedule) {
        com.sun.management.ThreadMXBean thread = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        // Without a deadline, an overloaded broker still serves whole sessions, so every run has the same mix of
        // operations.
        Simulator simulator = new Simulator(model, Double.POSITIVE_INFINITY, 0, 11);
        return Stream.generate(() -> {
                    long[] operations = new long[1];
                    long before = thread.getCurrentThreadAllocatedBytes();
                    Countdown time = new Countdown(Duration.ZERO);
                    simulator.run(
                            new Simulator.Task(schedule.apply(new Roster(Profile.DEFAULT, clients)), 1, 1),
                            Scope.SESSIONS,
                            new Latencies(),
                            (operation, active, ms) -> operations[0]++);
                    return new Cost(
                            Units.toMs(time.spent()), operations[0], thread.getCurrentThreadAllocatedBytes() - before);
                })
                .limit(ROUNDS)
                .min(Comparator.comparingDouble(Cost::wallMs))
                .orElseThrow();
    }

    private static double forecastMs(int threads) throws Exception {
        Forecaster forecaster = Forecaster.read(MODEL);
        ForkJoinPool pool = new ForkJoinPool(threads);
        try {
            Countdown time = new Countdown(Duration.ZERO);
            pool.submit(() -> forecaster.forecast(
                            100, Profile.DEFAULT, List.of(50.0), Precision.DEFAULT, 1, Progress.SILENT))
                    .get();
            return Units.toMs(time.spent());
        } finally {
            pool.shutdown();
        }
    }
}
