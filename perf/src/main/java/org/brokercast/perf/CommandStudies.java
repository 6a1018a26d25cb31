package org.brokercast.perf;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.brokercast.app.console.ExitCode;
import org.brokercast.cep.experiment.Analysis;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.files.Description;
import org.brokercast.model.recording.files.Recording;

/** Whole commands, each in a JVM of its own. */
final class CommandStudies {
    private static final String SMALL_HEAP = "-Xmx512m";
    private static final int MANY_ROWS = 3_000_000;

    private CommandStudies() {}

    record Outcome(String output, double seconds) {}

    /** Splits the words at spaces, and adds the paths. Throws where the command gives no answer. */
    static Outcome brokercast(String javaOption, String words, Path... paths) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                javaOption,
                "-cp",
                "app/target/brokercast.jar:app/target/lib/*",
                "org.brokercast.app.Main"));
        Iterator<Path> next = List.of(paths).iterator();
        Stream.of(words.split(" ", -1))
                .map(word -> word.equals("{}") ? next.next().toString() : word)
                .forEach(command::add);
        Countdown time = new Countdown(Duration.ZERO);
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (!Set.of(ExitCode.DONE, ExitCode.FAILS, ExitCode.UNDECIDED).contains(process.waitFor())) {
            throw new IOException("'" + words + "' ended with exit code " + process.exitValue());
        }
        return new Outcome(output, Units.toMs(time.spent()) / 1000);
    }

    private static long rows(Path recording) throws IOException {
        try (Stream<String> lines = Files.lines(recording.resolve("operations.csv"))) {
            return lines.count() - 1;
        }
    }

    static void start(Path folder, PrintStream out) throws IOException, InterruptedException {
        for (String words : List.of("--help", "forecast {} --clients 50 --within 50ms")) {
            List<String> loaded = brokercast("-Xlog:class+load", words, SimulationSpeed.MODEL)
                    .output
                    .lines()
                    .filter(line -> line.contains("source:"))
                    .toList();
            out.println(Units.format(
                    "%s: %.1f s; %d classes, of which %d are DL4J's, HiveMQ's or Testcontainers'",
                    words.split(" ", -1)[0],
                    brokercast(SMALL_HEAP, words, SimulationSpeed.MODEL).seconds,
                    loaded.size(),
                    loaded.stream()
                            .filter(line -> line.matches(".*] (org.(nd4j|deeplearning4j|testcontainers)|com.hivemq).*"))
                            .count()));
        }
    }

    static void manyClients(Path folder, PrintStream out) throws IOException, InterruptedException {
        Path profile = Files.writeString(folder.resolve("profile.yaml"), "{think: 0..10s, topics: 10000}");
        Path recording = folder.resolve("recording");
        brokercast(
                SMALL_HEAP,
                "record --broker mosquitto --clients 10000 --duration 1m --profile {} --out {}",
                profile,
                recording);
        out.println("10,000 clients within 512 MB: " + rows(recording) + " operations, of which "
                + Description.of(Recording.open(recording)).all().failed() + " measured ones failed");
    }

    /** A first recording tells how long the large one must be. The small one is every tenth session of it. */
    static void manyRows(Path folder, PrintStream out) throws IOException, InterruptedException {
        Path profile = Files.writeString(
                folder.resolve("profile.yaml"),
                "{think: 0..1ms, length: 100, topics: 1000, weights: {subscribe: 3, publish: 4, unsubscribe: 2, disconnect: 0.01}}");
        String record = "record --broker mosquitto --clients 20,30,40,50,60 --profile {} --out {} --duration ";
        brokercast(SMALL_HEAP, record + "20s", profile, folder.resolve("trial"));
        Path large = folder.resolve("large");
        brokercast(SMALL_HEAP, record + (20L * MANY_ROWS / rows(folder.resolve("trial")) + 10) + "s", profile, large);
        Path small = Files.createDirectory(folder.resolve("small"));
        Files.copy(large.resolve("manifest.json"), small.resolve("manifest.json"));
        int session;
        try (Stream<String> lines = Files.lines(large.resolve("operations.csv"))) {
            session = List.of(lines.findFirst().orElseThrow().split(",", -1)).indexOf("Session");
        }
        try (Stream<String> lines = Files.lines(large.resolve("operations.csv"))) {
            List<String> tenth = lines.filter(line -> line.split(",", -1)[session].matches("Session|\\d*5"))
                    .toList();
            Files.write(small.resolve("operations.csv"), tenth);
        }
        out.println(rows(large) + " operations recorded within 512 MB, and " + rows(small) + " taken from them");
        for (String words : List.of("describe {}", "train {} --model linear --overwrite --out {}")) {
            double few = brokercast("-Xmx2g", words, small, folder.resolve("model.json")).seconds;
            double many = brokercast("-Xmx2g", words, large, folder.resolve("model.json")).seconds;
            out.println(Units.format(
                    "%s: %.1f times the time (%.1f and %.1f s)", words.split(" ", -1)[0], many / few, many, few));
        }
    }

    /** The rates are counted from what reached the node. */
    static void producers(Path folder, PrintStream out) throws IOException, InterruptedException {
        String json = brokercast(
                        SMALL_HEAP,
                        "cep run --plan rates --rates 50,1000,10000 --balances 1 --duration 20s --node-cpu none --broker mosquitto --json --out {}",
                        folder.resolve("cep"))
                .output;
        for (Analysis.Run run : Documents.fromTree(new ObjectMapper().readTree(json), Analysis.class, "the result")
                .runs()) {
            double rate = run.measured().operators().get(0).rate();
            out.println(Units.format(
                    "%.0f events a second: %.2f arrived (%+.2f %%)", run.rate(), rate, 100 * (rate / run.rate() - 1)));
        }
    }
}
