package org.brokercast.perf;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.brokercast.check.ReportedFault;
import org.brokercast.check.SeededAreaFault;
import org.brokercast.check.SeededFault;
import org.brokercast.check.Suspects;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.search.AreaChoice;
import org.brokercast.check.search.BehaviourCheck;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Proxy;
import org.brokercast.model.Countdown;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Profile;

/** How well {@code check} finds faults, and how rarely it sees one that is not there. */
final class CheckStudies {
    private static final int SEEDS = 20;
    private static final Duration DEADLINE = BrokerUnderCheck.usualDeadline(Cap.NONE);

    private static final AreaChoice ALL = AreaChoice.NONE.and(List.of("all"));

    private CheckStudies() {}

    /** With the default settings, and stopping once the known fault has been shrunk. */
    static void realFaults(Path folder, PrintStream out) throws IOException {
        require(Suspects.MOSQUITTO_2_0_20);
        hunt(
                "Mosquitto 2.0.20, offline-queue",
                Suspects.mosquittoWithPerListenerSettings(folder),
                AreaChoice.NONE,
                found -> found.rule() == Rule.OFFLINE_QUEUE,
                folder,
                out);
        hunt(
                "Moquette 0.17, qos",
                Suspects.moquette(folder),
                AreaChoice.NONE,
                found -> found.rule() == Rule.QOS,
                folder,
                out);
    }

    private static void require(String variable) throws IOException {
        if (System.getenv(variable) == null) {
            throw new IOException("Set " + variable + " as docs/faults.md says.");
        }
    }

    private static void hunt(
            String name,
            String broker,
            AreaChoice areas,
            Predicate<Counterexample> wanted,
            Path folder,
            PrintStream out) {
        IntSummaryStatistics steps = new IntSummaryStatistics();
        LongSummaryStatistics seconds = new LongSummaryStatistics();
        for (int seed = 1; seed <= SEEDS; seed++) {
            try (BrokerUnderCheck checked = Suspects.start(broker, Cap.NONE, DEADLINE, folder)) {
                Countdown time = new Countdown(Duration.ZERO);
                Suspects.hunt(checked, areas, Set.of(), areas.usualBudget(), areas.usualScenarios(), seed, wanted)
                        .ifPresent(found -> {
                            steps.accept(found.steps().size());
                            seconds.accept(time.spent().toSeconds());
                        });
            }
        }
        out.println(
                steps.getCount() == 0
                        ? name + ": not found"
                        : Units.format(
                                "%s: found on %d of %d seeds, in %d to %d steps, after %.0f s on average and %d s at most",
                                name,
                                steps.getCount(),
                                SEEDS,
                                steps.getMin(),
                                steps.getMax(),
                                seconds.getAverage(),
                                seconds.getMax()));
    }

    /** With {@code --with all} and its default budget, and stopping once the reported fault has been shrunk. */
    static void reportedFaults(Path folder, PrintStream out) throws IOException {
        require(Suspects.AEDES);
        for (ReportedFault fault : ReportedFault.values()) {
            hunt(fault.toString(), fault.broker(folder), ALL, fault::isShownBy, folder, out);
        }
    }

    static void seededFaults(Path folder, PrintStream out) throws IOException {
        int caught = 0;
        for (SeededFault fault : SeededFault.values()) {
            try (Bench bench = Benches.start("mosquitto", Profile.DEFAULT, folder);
                    Proxy proxy = new Proxy(bench.broker().endpoint())) {
                fault.seed(proxy);
                try (BrokerUnderCheck checked = Suspects.start(proxy.url(), Cap.NONE, DEADLINE, folder)) {
                    Optional<Counterexample> found =
                            Suspects.hunt(checked, Set.of(Rule.OVERLAP_QOS), Defaults.CHECK_BUDGET, 1, fault::explains);
                    caught += found.isPresent() ? 1 : 0;
                    out.println(fault + ": "
                            + found.map(it -> it.rule() + " in " + it.steps().size() + " steps")
                                    .orElse("missed"));
                }
            }
        }
        out.println(caught + " of " + SeededFault.values().length + " caught");
    }

    static void seededAreaFaults(Path folder, PrintStream out) throws IOException {
        for (SeededAreaFault fault : SeededAreaFault.values()) {
            out.println(fault + ": "
                    + fault.hunt(folder)
                            .map(found -> found.name() + " in " + found.steps().size() + " steps")
                            .orElse("missed"));
        }
    }

    /** Every report is to be held against the table in the manual. The last broker is there for being slow. */
    static void allAreas(Path folder, PrintStream out) throws IOException {
        require(Suspects.MOSQUITTO_2_0_20);

        for (String broker :
                List.of("mosquitto", Suspects.mosquitto2020(folder), "embedded", Suspects.rabbitMq(folder))) {
            check(broker, ALL, Cap.NONE, 1000, folder, out);
        }
        check("mosquitto", ALL, new Cap(1), 300, folder, out);
    }

    static void falseAlarms(Path folder, PrintStream out) {
        check("mosquitto", AreaChoice.NONE, Cap.NONE, 1000, folder, out);
        check("embedded", AreaChoice.NONE, Cap.NONE, 1000, folder, out);
        check("mosquitto", AreaChoice.NONE, new Cap(5), 100, folder, out);
    }

    private static void check(String broker, AreaChoice areas, Cap cap, int scenarios, Path folder, PrintStream out) {
        Map<String, Object> keys = areas.all() ? Map.of("topicAliases", true, "durable", true) : Map.of();
        try (BrokerUnderCheck checked =
                Suspects.start(broker, keys, cap, BrokerUnderCheck.usualDeadline(cap), folder)) {
            CheckResult result = new BehaviourCheck(checked, Set.of(), Progress.SILENT, found -> {})
                    .with(areas)
                    .search(scenarios, Duration.ofHours(1), 1);
            out.println(Suspects.text(result).tell(true) + "\n");
        }
    }

    /** The example project's job, unchanged and then with a cap as the slowdown. It needs {@code mvn install} first. */
    static void ciJob(Path folder, PrintStream out) throws IOException, InterruptedException {
        int passed = 0;
        Countdown time = new Countdown(Duration.ZERO);
        for (int run = 0; run < SEEDS; run++) {
            passed += example("BrokerTest", 0, folder).contains("BUILD SUCCESS") ? 1 : 0;
        }
        out.println(Units.format(
                "Unchanged: %d of %d runs pass, in %d s each",
                passed, SEEDS, time.spent().toSeconds() / SEEDS));
        out.println("At a 5 % cap: "
                + example("BrokerTest#nine*", 5, folder)
                        .lines()
                        .filter(line -> line.contains("sessions within 30 ms:"))
                        .findFirst()
                        .orElse("no verdict"));
    }

    private static String example(String test, int cpu, Path folder) throws IOException, InterruptedException {
        Path log = folder.resolve("maven.log");
        new ProcessBuilder("mvn", "-B", "-f", "src/examples/ci", "test", "-Dtest=" + test, "-Dcpu=" + cpu)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        return Files.readString(log);
    }
}
