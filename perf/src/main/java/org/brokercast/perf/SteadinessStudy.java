package org.brokercast.perf;

import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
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

/** Whether the canary follows a broker's cost, whether the load moves it, and what it costs itself. */
final class SteadinessStudy {
    private static final Profile PROFILE = Profile.DEFAULT.withThink(new Think(0, 50));
    private static final List<Integer> CLIENTS = List.of(10, 20, 40);
    private static final int ROUNDS = 8;
    private static final double MEASURE_MS = 2500;

    private SteadinessStudy() {}

    static Study of(String broker) {
        return (folder, out) -> run(broker, folder, out);
    }

    private static void run(String broker, Path folder, PrintStream out) {
        Settings settings = new Settings(
                Cap.NONE, Protocol.V5, Driver.NETTY, Access.OPEN, PROFILE, Defaults.DEADLINE, Settings.MOST_WARMUP, 1);
        double[][] costs = new double[CLIENTS.size()][ROUNDS];
        double[][] canary = new double[CLIENTS.size()][ROUNDS];
        try (Bench bench = Bench.open(Benches.spec(broker), settings, Preparation.WARM, folder, Progress.SILENT)) {
            Countdown clock = new Countdown(Duration.ZERO);
            double beforeMs = canaryCpuMs();
            for (int round = 0; round < ROUNDS; round++) {
                for (int load = 0; load < CLIENTS.size(); load++) {
                    Case.Result result = bench.newRunner()
                            .run(
                                    new Case(round, Role.TRAIN, CLIENTS.get(load), PROFILE, MEASURE_MS, null),
                                    new Watcher() {});
                    costs[load][round] = Math.log(Objects.requireNonNull(result.cpuPercent())
                            / Objects.requireNonNull(result.traffic()).operationsPerSecond());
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
        double[] ofBroker = aroundTheirMeans(costs);
        double[] ofCanary = aroundTheirMeans(canary);
        out.println(Units.format(
                "It followed the broker's CPU time per operation with r = %.2f. That scattered by %.3f, and by %.3f once corrected.",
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
