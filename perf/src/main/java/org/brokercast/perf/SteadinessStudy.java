package org.brokercast.perf;

import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.correlation.PearsonsCorrelation;
import org.apache.commons.math3.util.MathArrays;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Role;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.jspecify.annotations.Nullable;

/** Whether the canary follows a broker's cost, whether the load moves it, and what it costs itself. */
final class SteadinessStudy {
    private static final Profile PROFILE = Profile.DEFAULT.withThink(new Think(0, 50));
    private static final List<Integer> CLIENTS = List.of(10, 20, 40);
    private static final int TWIN_CLIENTS = 3;
    private static final int ROUNDS = 8;
    private static final double MEASURE_MS = 2500;

    private SteadinessStudy() {}

    static Study of(String broker) {
        return (folder, out) -> run(broker, null, folder, out);
    }

    /** The same beside a second process of the broker under a small fixed load, whose cost is tried as a canary too. */
    static Study withTwin(String broker) {
        return (folder, out) -> {
            try (Bench twin = open(broker, folder.resolve("twin"))) {
                run(broker, twin, folder, out);
            }
        };
    }

    private static Bench open(String broker, Path folder) {
        Settings settings = new Settings(
                Cap.NONE, Protocol.V5, Driver.NETTY, Access.OPEN, PROFILE, Defaults.DEADLINE, Settings.MOST_WARMUP, 1);
        return Bench.open(Benches.spec(broker), settings, Preparation.WARM, folder, Progress.SILENT);
    }

    private static Case.Result measure(Bench bench, int round, int clients) {
        return bench.newRunner().run(new Case(round, Role.TRAIN, clients, PROFILE, MEASURE_MS, null), new Watcher() {});
    }

    private static double logCost(Case.Result result) {
        return Math.log(Objects.requireNonNull(result.cpuPercent())
                / Objects.requireNonNull(result.traffic()).operationsPerSecond());
    }

    private static void run(String broker, @Nullable Bench twin, Path folder, PrintStream out) {
        double[][] twins = new double[CLIENTS.size()][ROUNDS];
        double[][] costs = new double[CLIENTS.size()][ROUNDS];
        double[][] canary = new double[CLIENTS.size()][ROUNDS];
        try (Bench bench = open(broker, folder)) {
            Countdown clock = new Countdown(Duration.ZERO);
            double beforeMs = canaryCpuMs();
            for (int round = 0; round < ROUNDS; round++) {
                for (int load = 0; load < CLIENTS.size(); load++) {
                    int id = round;
                    CompletableFuture<Double> ofTwin = CompletableFuture.supplyAsync(
                            () -> twin == null ? 0 : logCost(measure(twin, id, TWIN_CLIENTS)));
                    Case.Result result = measure(bench, round, CLIENTS.get(load));
                    costs[load][round] = logCost(result);
                    twins[load][round] = ofTwin.join();
                    canary[load][round] = Math.log(result.slowness());
                }
            }
            out.println(Units.format(
                    "The canary used %.1f %% of a core.",
                    100 * (canaryCpuMs() - beforeMs) / Units.toMs(clock.spent())));
        }
        for (int load = 0; load < CLIENTS.size(); load++) {
            out.println(Units.format(
                    "With %d clients its mean slowness was %.3f.",
                    CLIENTS.get(load), Math.exp(StatUtils.mean(canary[load]))));
        }
        compare("The canary", costs, canary, out);
        if (twin != null) {
            compare("The twin", costs, twins, out);
        }
    }

    private static void compare(String name, double[][] costs, double[][] canary, PrintStream out) {
        double[] ofBroker = aroundTheirMeans(costs);
        double[] ofCanary = aroundTheirMeans(canary);
        out.println(Units.format(
                "%s followed the broker's CPU time per operation with r = %.2f. That scattered by %.3f, and by %.3f once corrected.",
                name,
                new PearsonsCorrelation().correlation(ofBroker, ofCanary),
                Math.sqrt(StatUtils.variance(ofBroker)),
                Math.sqrt(StatUtils.variance(MathArrays.ebeSubtract(ofBroker, ofCanary)))));
    }

    /** A busy broker is cheaper per operation, so each load is taken by itself. */
    private static double[] aroundTheirMeans(double[][] byLoad) {
        return Arrays.stream(byLoad)
                .flatMapToDouble(values -> Arrays.stream(values).map(value -> value - StatUtils.mean(values)))
                .toArray();
    }

    private static double canaryCpuMs() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("brokercast-canary"))
                .mapToDouble(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()) / 1e6)
                .sum();
    }
}
