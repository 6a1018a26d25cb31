package org.brokercast.perf;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.brokercast.bench.Recordings;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.model.workload.Weights;

/** What the recorder costs, against a bare socket and against two client libraries. */
final class ClientSpeed {
    private static final int ROUNDS = 5;
    private static final double ROUND_SECONDS = 3;
    private static final int THINK_MS = 2;
    private static final int CLIENTS = 50;
    private static final double CPU_ROUND_SECONDS = 10;

    private ClientSpeed() {}

    /** One client publishes at QoS 1 to nobody, in rounds that take turns. */
    static void latency(Path folder, PrintStream out) throws IOException, InterruptedException {
        Profile profile =
                new Profile(new Think(THINK_MS, THINK_MS), new Weights(1, 0, 1, 0, 0), 1, new Payload(12, 12), 1, 200);
        DescriptiveStatistics ours = new DescriptiveStatistics();
        DescriptiveStatistics bare = new DescriptiveStatistics();
        try (Bench bench = Bench.open(
                Benches.spec("mosquitto"), warmed(Driver.NETTY, profile), Preparation.WARM, folder, Progress.SILENT)) {
            for (int round = 0; round < ROUNDS; round++) {
                Recordings.record(bench, 1, ROUND_SECONDS, folder.resolve("round-" + round))
                        .forEachRow(row -> {
                            if (row.operation() == Operation.PUBLISH) {
                                ours.addValue(row.outcome().durationMs());
                            }
                        });
                publishOnASocket(bench.broker().endpoint(), bare);
            }
        }
        out.println(Units.format(
                "Median publish: %.2f times a bare socket's (%.3f and %.3f ms)",
                ours.getPercentile(50) / bare.getPercentile(50), ours.getPercentile(50), bare.getPercentile(50)));
    }

    private static Settings warmed(Driver driver, Profile profile) {
        return new Settings(
                Cap.NONE, Protocol.V5, driver, Access.OPEN, profile, Defaults.DEADLINE, Settings.MOST_WARMUP, 1);
    }

    static void publishOnASocket(Endpoint broker, DescriptiveStatistics latenciesMs)
            throws IOException, InterruptedException {
        byte[] publish = HexFormat.of().parseHex("3211" + "000161" + "0001" + "00".repeat(12));
        try (Socket socket = new Socket(broker.host(), broker.port())) {
            socket.setTcpNoDelay(true);
            DataInputStream in = new DataInputStream(socket.getInputStream());
            socket.getOutputStream().write(HexFormat.of().parseHex("100d" + "00044d515454" + "0402003c" + "000162"));
            byte[] answer = new byte[4];
            in.readFully(answer);
            for (Countdown time = new Countdown(Units.ofMs(1000 * ROUND_SECONDS)); !time.expired(); ) {
                Thread.sleep(THINK_MS);
                long start = System.nanoTime();
                socket.getOutputStream().write(publish);
                in.readFully(answer);
                latenciesMs.addValue((System.nanoTime() - start) / 1e6);
            }
        }
    }

    /** The whole process's CPU time counts, so ours includes generating sessions and writing the recording. The last of three rounds is taken. */
    static void cost(Path folder, PrintStream out) {
        Profile profile = Profile.DEFAULT.withThink(new Think(0, 20));
        Map<String, Double> rates = new LinkedHashMap<>();
        for (int round = 0; round < 3; round++) {
            for (Driver driver : Driver.values()) {
                Path recording = folder.resolve(driver + "-" + round);
                try (Bench bench = Bench.open(
                        Benches.spec("mosquitto"),
                        Benches.settings(driver, profile),
                        Preparation.WARM,
                        recording,
                        Progress.SILENT)) {
                    double before = cpuSeconds();
                    Recording made = Recordings.record(bench, CLIENTS, CPU_ROUND_SECONDS, recording);
                    double seconds = cpuSeconds() - before;
                    rates.put(driver.toString(), Benches.rows(made).size() / seconds);
                    if (driver == Driver.NETTY) {
                        before = cpuSeconds();
                        long operations = HiveMqSessions.run(
                                bench.broker().endpoint(),
                                profile.main(),
                                CLIENTS,
                                Units.ofMs(1000 * CPU_ROUND_SECONDS));
                        rates.put("hivemq", (double) operations / (cpuSeconds() - before));
                    }
                }
            }
        }
        rates.forEach((client, rate) -> out.println(Units.format("%s: %.0f operations per CPU second", client, rate)));
    }

    private static double cpuSeconds() {
        return Units.toMs(ProcessHandle.current().info().totalCpuDuration().orElseThrow()) / 1000;
    }
}
