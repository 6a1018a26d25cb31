package org.brokercast.perf;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.logging.LogManager;
import org.apache.commons.io.FileUtils;
import org.brokercast.bench.load.MergingMain;
import org.brokercast.model.dl4j.NetworkSpeed;
import org.brokercast.smc.train.ResidualStudy;

/** Runs the studies that its arguments name, or else all those of speed. */
final class PerfMain {
    private PerfMain() {}

    public static void main(String[] arguments) throws Exception {
        // Paho logs a stack trace whenever we close a socket under it.
        LogManager.getLogManager().reset();
        Map<String, Study> studies = new LinkedHashMap<>();
        studies.put("start", CommandStudies::start);
        studies.put("simulation", SimulationSpeed::run);
        studies.put("large-forecast", SimulationSpeed::large);
        studies.put("latency", ClientSpeed::latency);
        studies.put("client-cost", ClientSpeed::cost);
        studies.put("network", NetworkSpeed::run);
        studies.put("producers", CommandStudies::producers);
        studies.put("many-clients", CommandStudies::manyClients);
        studies.put("many-rows", CommandStudies::manyRows);
        studies.put("load-cost", LoadSpeed::cost);
        studies.put("load-latency", LoadSpeed::latency);
        studies.put("load-connections", LoadSpeed::connections);
        List<String> names = List.copyOf(arguments.length == 0 ? studies.keySet() : List.of(arguments));
        studies.put("load-memory", LoadSpeed::memory);
        studies.put("workers", WorkerStudy::run);
        studies.put("merging", (folder, out) -> out.print(new Tools(folder).run(MergingMain.command())));
        studies.put("sizing", (folder, out) -> {
            for (Study part : List.<Study>of(
                    SizingStudy.MOSQUITTO,
                    SizingStudy.HIVEMQ,
                    SizingStudy::memory,
                    SimulationSpeed::run,
                    SimulationSpeed::large)) {
                part.run(folder, out);
            }
        });
        studies.put("sizing-mosquitto", SizingStudy.MOSQUITTO);
        studies.put("sizing-hivemq", SizingStudy.HIVEMQ);
        studies.put("sizing-memory", SizingStudy::memory);
        studies.put("sizing-chargers", new ChargersStudy());
        studies.put("main-job", (folder, out) -> {
            for (Study part : List.<Study>of(
                    MainJobStudy::measureOnly, MainJobStudy::twice, MainJobStudy.alone(), MainJobStudy.twins(20))) {
                part.run(folder, out);
            }
        });
        studies.put("main-job-measure-only", MainJobStudy::measureOnly);
        studies.put("main-job-once", MainJobStudy::once);
        studies.put("main-job-twice", MainJobStudy::twice);
        studies.put("main-job-alone", MainJobStudy.alone());
        studies.put("main-job-twins", MainJobStudy.twins(20));
        studies.put("find-max-repeats", FindMaxStudy::run);
        studies.put("live-same", GateStudy::same);
        studies.put("live-dearer", GateStudy::dearer);
        studies.put("faults", FaultStudy::run);
        studies.put("capture", CaptureStudy::run);
        studies.put("capture-fleets", CaptureStudy::fleets);
        studies.put("capture-size", CaptureStudy::size);
        studies.put("canary", SteadinessStudy.of("mosquitto"));
        studies.put("canary-hivemq", SteadinessStudy.of("embedded"));
        studies.put("canary-rabbitmq", SteadinessStudy.of("rabbitmq"));
        studies.put("canary-twin", SteadinessStudy.withTwin(System.getProperty("broker", "embedded")));
        studies.put("residual-network", ResidualStudy::run);
        studies.put("even-cap", EvenCapStudy::shares);
        studies.put("even-cost", EvenCapStudy.cost(System.getProperty("broker", "mosquitto")));
        studies.put("real-faults", CheckStudies::realFaults);
        studies.put("reported-faults", CheckStudies::reportedFaults);
        studies.put("seeded-faults", CheckStudies::seededFaults);
        studies.put("seeded-area-faults", CheckStudies::seededAreaFaults);
        studies.put("all-areas", CheckStudies::allAreas);
        studies.put("false-alarms", CheckStudies::falseAlarms);
        studies.put("ci-job", CheckStudies::ciJob);
        if (!studies.keySet().containsAll(names)) {
            System.err.println("Name one or more of " + String.join(", ", studies.keySet()) + ".");
            System.exit(2);
        }
        for (String name : names) {
            Path folder = Files.createTempDirectory("brokercast-perf-");
            try {
                System.out.println("== " + name);
                Objects.requireNonNull(studies.get(name)).run(folder, System.out);
            } finally {
                FileUtils.deleteQuietly(folder.toFile());
            }
        }
    }
}
