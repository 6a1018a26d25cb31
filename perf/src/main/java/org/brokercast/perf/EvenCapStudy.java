package org.brokercast.perf;

import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.commons.math3.stat.StatUtils;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.process.EvenTrial;
import org.brokercast.engine.even.EvenCap;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CapKind;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;

/** How exactly an even cap holds its share, and what it adds to a broker's cost. */
final class EvenCapStudy {
    private static final List<Integer> PERCENTS = List.of(1, 5, 10, 50);
    private static final Duration TRIAL = Duration.ofSeconds(2);

    private static final Profile BUSY = Profile.DEFAULT.withThink(new Think(0, 1));
    private static final int CLIENTS = 10;
    private static final int ROUNDS = 2;
    private static final double MEASURE_MS = 3000;
    private static final Duration WARMUP = Duration.ofMillis(500);

    private EvenCapStudy() {}

    /** Takes turns between a quota and each way of the even cap, at a load that none of them stalls for long. */
    static Study cost(String broker) {
        return (folder, out) -> {
            for (Cap cap : List.of(new Cap(1), new Cap(5), new Cap(20))) {
                double[][] costs = new double[3][ROUNDS];
                for (int round = 0; round < ROUNDS; round++) {
                    for (int way = 0; way < costs.length; way++) {
                        System.setProperty(EvenCap.BY_SIGNALS, Boolean.toString(way == 2));
                        costs[way][round] = microsPerOperation(broker, way == 0 ? cap : cap.as(CapKind.EVEN), folder);
                    }
                }
                System.clearProperty(EvenCap.BY_SIGNALS);
                double quota = StatUtils.mean(costs[0]);
                out.println(Units.format(
                        "%s at %s %%: %.0f µs an operation under a quota, %.2f times that with a rival, and %.2f times with signals",
                        broker, cap, quota, StatUtils.mean(costs[1]) / quota, StatUtils.mean(costs[2]) / quota));
            }
        };
    }

    /** The broker is kept busy, so that its cap decides how much it gets done. */
    private static double microsPerOperation(String broker, Cap cap, Path folder) {
        Settings settings = new Settings(
                        cap, Protocol.V311, Driver.NETTY, Access.OPEN, BUSY, Defaults.DEADLINE, WARMUP, 1)
                .withSpeed(new SpeedControl(true, 100.0));
        try (Bench bench = Bench.open(Benches.spec(broker), settings, Preparation.WARM, folder, Progress.SILENT)) {
            Case.Result result =
                    bench.newRunner().run(new Case(0, Role.TRAIN, CLIENTS, BUSY, MEASURE_MS, null), new Watcher() {});
            return 1e4
                    * cap.percent()
                    / Objects.requireNonNull(result.traffic()).operationsPerSecond();
        }
    }

    static void shares(Path folder, PrintStream out) {
        for (EvenCap.Way way : EvenCap.Way.values()) {
            for (int percent : PERCENTS) {
                out.println(Units.format(
                        "%s: %d %% asked, %.2f %% got",
                        way, percent, EvenTrial.percentOfSpinner(new Cap(percent).as(CapKind.EVEN), way, TRIAL)));
            }
        }
    }
}
