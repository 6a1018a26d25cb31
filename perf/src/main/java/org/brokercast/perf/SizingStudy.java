package org.brokercast.perf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.broker.process.BrokerMemory;
import org.brokercast.engine.drive.HeldLoad;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CpuSeries;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.recording.SizeRecording;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.SizeFigure;
import org.brokercast.smc.forecast.Sizer;
import org.brokercast.smc.train.SizeTraining;

/** Holds what {@code size} learns at a cap of 10 % against what {@code load} then finds with five or ten times the CPU. */
record SizingStudy(String broker, Cap truthCap, String budget) implements Study {
    static final SizingStudy MOSQUITTO = new SizingStudy("mosquitto", new Cap(100), "2m");
    static final SizingStudy HIVEMQ = new SizingStudy("embedded", new Cap(50), "5m");

    private static final String HEAP = "-Xmx4g";
    private static final int RECORDED_CLIENTS = 1900;
    private static final int MANY_CLIENTS = 10 * RECORDED_CLIENTS;
    private static final double WITHIN_MS = 50;
    private static final double PROBABILITY = 0.99;

    /** For the memory, the fleet is slowed down until it has so many packets a second. */
    private static final double SLOW_PACKETS = 6000;

    static final String TELEMETRY = """
            groups:
              - {name: devices, stay: true, rate: 5/s, topic: "devices/{client}/readings", payload: 64, qos: 1}
              - {name: backend, count: 1, listen: true, filters: ["devices/+/readings"], qos: 0}
            """;
    private static final String LARGE = """
            groups:
              - {name: cameras, count: 1, stay: true, rate: 10/s, topic: "cameras/{client}", payload: 4096}
              - {name: viewers, count: 1, listen: true, filters: ["cameras/{client}"]}
            """;
    private static final String FAN_OUT = """
            groups:
              - {name: publishers, count: 2, stay: true, rate: 50/s, topic: "news/{n}", topics: 10, payload: 200}
              - {name: readers, listen: true, filters: ["news/#"]}
            """;

    @Override
    public void run(Path folder, PrintStream out) throws IOException, InterruptedException {
        SizeRecording telemetry = fleet("telemetry", TELEMETRY, false, folder, out);
        fleet("large", LARGE, true, folder, out);
        fleet("fan-out", FAN_OUT, false, folder, out);

        // No series has a payload of 8,000 bytes, and those with QoS 2 are left out.
        List<CpuSeries> without = telemetry.series().stream()
                .filter(series -> series.profile().groups().stream().noneMatch(group -> group.qos() == 2))
                .toList();
        StoredModel model = SizeTraining.train(
                SizeRecording.of(
                        telemetry.setup(),
                        telemetry.question(),
                        without,
                        telemetry.busiestThreadShare(),
                        telemetry.memory(),
                        telemetry.mostQos()),
                "without QoS 2");
        capacity(
                "8,000 bytes at QoS 2",
                Forecaster.of(model),
                Files.writeString(
                        folder.resolve(broker + "-other.yaml"),
                        TELEMETRY.replace("payload: 64, qos: 1", "payload: 8000, qos: 2")),
                false,
                out);
    }

    /** The memory is surveyed first and in the same way under any budget, so a short one will do. */
    static void memory(Path folder, PrintStream out) throws IOException, InterruptedException {
        for (SizingStudy study : List.of(MOSQUITTO, HIVEMQ)) {
            for (Map.Entry<String, String> fleet : List.of(
                    Map.entry("telemetry", TELEMETRY), Map.entry("large", LARGE), Map.entry("fan-out", FAN_OUT))) {
                boolean tls = fleet.getValue().equals(LARGE);
                Path learned = study.learn(fleet.getKey() + "-memory", fleet.getValue(), tls, "10s", folder);
                Forecaster forecaster = Forecaster.read(learned.resolve("model.json"));
                study.memory(fleet.getKey(), forecaster, forecaster.profile(), tls, learned.resolve("truth"), out);
            }
        }
    }

    /** Returns the folder that {@code size} wrote. */
    private Path learn(String name, String yaml, boolean tls, String time, Path folder)
            throws IOException, InterruptedException {
        Path profile = Files.writeString(folder.resolve(broker + "-" + name + ".yaml"), yaml);
        Path learned = folder.resolve(broker + "-" + name);
        CommandStudies.brokercast(
                HEAP,
                "size --broker " + broker + (tls ? " --tls" : "")
                        + " --profile {} --clients 1000 --within 50ms --max-cpu 10 --max-clients " + RECORDED_CLIENTS
                        + " --budget " + time + " --out {}",
                profile,
                learned);
        return learned;
    }

    private SizeRecording fleet(String name, String yaml, boolean tls, Path folder, PrintStream out)
            throws IOException, InterruptedException {
        Path learned = learn(name, yaml, tls, budget, folder);
        capacity(name, Forecaster.read(learned.resolve("model.json")), learned.resolve("profile.yaml"), tls, out);

        return SizeRecording.read(learned.resolve(SizeRecording.FILE));
    }

    private static Sizer sizer(Forecaster forecaster, Profile profile, int clients) {
        return new Sizer(
                forecaster,
                profile,
                clients,
                Requirement.Percentile.of(new Scope(null, Operation.PUBLISH), PROBABILITY, WITHIN_MS),
                1);
    }

    private void capacity(String name, Forecaster forecaster, Path profile, boolean tls, PrintStream out)
            throws IOException, InterruptedException {
        SizeFigure said =
                sizer(forecaster, Profile.read(profile), RECORDED_CLIENTS).clientsUnder(truthCap);
        String cap = truthCap.percent() < 100 ? " --cpu " + truthCap + " --fixed-quota" : "";
        JsonNode search = new ObjectMapper()
                .readTree(CommandStudies.brokercast(
                                HEAP,
                                "load --json --broker " + broker + (tls ? " --tls" : "") + cap
                                        + " --profile {} --find-max clients --require p99<50ms --clients "
                                        + Math.round(0.65 * said.value()),
                                profile)
                        .output());
        out.println(line(name + ", clients", said, search.path("maxClients").asDouble()) + "; limited by the "
                + search.path("limitedBy").asText());
    }

    private void memory(String name, Forecaster forecaster, Profile fast, boolean tls, Path folder, PrintStream out) {
        FleetTraffic traffic = new FleetTraffic(Roster.ofLoad(fast, MANY_CLIENTS));
        Profile profile = fast.slower((traffic.publishesPerSecond() + traffic.deliveriesPerSecond()) / SLOW_PACKETS);
        SizeFigure said = Objects.requireNonNull(sizer(forecaster, profile, MANY_CLIENTS)
                .size(Defaults.OUTAGE, Progress.SILENT)
                .memoryBytes());
        BrokerEntry.Resolved resolved = BrokerEntry.resolve(broker, Map.of("tls", tls), Map.of());
        Settings settings = new Settings(
                Cap.NONE,
                Protocol.V5,
                Driver.NETTY,
                resolved.access(),
                profile,
                Defaults.DEADLINE,
                Defaults.LOAD_WARMUP,
                1);
        try (Bench bench = Bench.open(resolved.spec(), settings, Preparation.FOR_LOAD, folder, Progress.SILENT);
                HeldLoad load = new HeldLoad(
                        bench.broker(), bench.dialer(), Roster.ofLoad(profile, MANY_CLIENTS), Defaults.DEADLINE, 1)) {
            load.pace(1, Duration.ofSeconds(15));
            BrokerMemory seen = BrokerMemory.of(bench.broker()).orElseThrow();
            Long outside = seen.outsideHeapBytes();
            double bytes = outside == null
                    ? (double) seen.heldBytes()
                    : (double) outside + MemoryCosts.HEAP_PER_LIVE_BYTE * (double) seen.heldBytes();
            out.println(line(
                    name + ", KB for " + MANY_CLIENTS + " clients",
                    new SizeFigure(said.value() / 1024, said.low() / 1024, said.high() / 1024, true),
                    bytes / 1024));
        } catch (MachineException e) {
            out.println(broker + ", " + name + ": the memory of " + MANY_CLIENTS + " clients was not measured. "
                    + e.getMessage());
        }
    }

    private String line(String what, SizeFigure said, double truth) {
        return Units.format(
                "%s, %s: said %.0f (%.0f to %.0f), measured %.0f: %+.0f %%, %s the range",
                broker,
                what,
                said.value(),
                said.low(),
                said.high(),
                truth,
                100 * (said.value() / truth - 1),
                truth >= said.low() && truth <= said.high() ? "inside" : "outside");
    }
}
