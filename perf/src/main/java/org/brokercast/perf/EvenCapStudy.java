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

    /** Takes turns between a quota and an even cap. */
    static Study cost(String broker) {
        return (folder, out) -> {
            for (Cap cap : List.of(new Cap(5), new Cap(20))) {
                double[] quota = new double[ROUNDS];
                double[] even = new double[ROUNDS];
                for (int round = 0; round < ROUNDS; round++) {
                    quota[round] = microsPerOperation(broker, cap, folder);
                    even[round] = microsPerOperation(broker, cap.as(CapKind.EVEN), folder);
                }
                out.println(Units.format(
                        "%s at %s %%: %.0f µs an operation under a quota, and %.2f times that under an even cap",
                        broker, cap, StatUtils.mean(quota), StatUtils.mean(even) / StatUtils.mean(quota)));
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
        for (int percent : PERCENTS) {
            out.println(Units.format(
                    "%d %% asked, %.2f %% got",
                    percent, EvenTrial.percentOfSpinner(new Cap(percent).as(CapKind.EVEN), TRIAL)));
        }
    }
}
