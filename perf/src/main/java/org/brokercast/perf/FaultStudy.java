package org.brokercast.perf;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.brokercast.bench.FaultyNetwork;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.Settings;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Weights;

/** Compares what a load and the recorder report with what a faulty network really did. */
final class FaultStudy {
    private static final double SHARE = 0.0005;
    private static final String FLEET = """
        groups:
          - {name: devices, stay: true, think: 0..2ms, topic: "d/{client}", payload: 16, length: 2}
          - {name: listeners, count: 2, listen: true, qos: 0, filters: ["d/+"]}
        """;

    private FaultStudy() {}

    static void run(Path folder, PrintStream out) throws IOException {
        out.println("A load:");
        boolean right = LoadFaultStudy.run(folder, out);
        out.println("A recording whose listeners stay:");
        right &= record(
                Profile.read(Files.writeString(folder.resolve("fleet.yaml"), FLEET)),
                1_000_000,
                folder.resolve("stay"),
                out);
        out.println("A recording whose subscribers come and go:");
        right &= record(Benches.profile(20, Weights.DEFAULT, 20, 1, 10), 100_000, folder.resolve("leave"), out);
        if (!right) {
            throw new IllegalStateException("Brokercast and the proxy disagree.");
        }
    }

    private static boolean record(Profile profile, long publishes, Path folder, PrintStream out) throws IOException {
        Settings settings = Benches.settings(Cap.NONE, Protocol.V5, profile, FaultyNetwork.DEADLINE);
        try (Bench broker = Benches.start("mosquitto", profile, folder);
                Proxy proxy = new Proxy(broker.broker().endpoint());
                Bench bench =
                        Bench.open(Benches.spec(proxy.url()), settings, Preparation.WARM, folder, Progress.SILENT)) {
            FaultyNetwork network = new FaultyNetwork(proxy, SHARE);
            Recording recording = network.record(bench, 100, publishes, folder.resolve("recording"));
            Map<String, Long> counts = new TreeMap<>();
            recording.forEachRow(
                    row -> kindsOf(row, network).forEach((kind, is) -> counts.merge(kind, is ? 1L : 0L, Long::sum)));
            out.println("  Rows: " + counts);
            boolean right = counts.getOrDefault("too fast", 1L) == 0;
            if (profile.main().habit() == Group.Habit.STAY) {
                Messages reported = recording.observations().get(0).result().messages();
                long missing = network.acknowledgements(FaultyNetwork.Fate.DROPPED)
                        + network.acknowledgements(FaultyNetwork.Fate.LATE);
                long doubled = network.acknowledgements(FaultyNetwork.Fate.DOUBLED);
                out.println("  Recorder: " + reported.phrase() + "\n  Proxy:    "
                        + network.messages().phrase());
                out.println("  The proxy dropped or outwaited " + missing + " acknowledgements, and doubled " + doubled
                        + ".");
                right &= reported.phrase().startsWith(network.messages().phrase())
                        && counts.getOrDefault("unacknowledged", 0L) == missing
                        && counts.getOrDefault("acknowledged twice", 0L) == doubled;
            }
            return right;
        }
    }

    private static Map<String, Boolean> kindsOf(Row row, FaultyNetwork network) {
        String message = row.outcome().message();
        return Map.of(
                "all",
                true,
                "held back or dropped",
                network.leastMs(row) > 0,
                "censored",
                row.outcome().censored(),
                "too fast",
                network.tooFast(row),
                "unacknowledged",
                message.equals(Failure.LATE.message()),
                "acknowledged twice",
                message.startsWith("unasked-for PUBACK"));
    }
}
