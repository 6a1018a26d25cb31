package org.brokercast.perf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.brokercast.app.Main;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;

/** Whether a profile that is learned from a capture of a load gives the same load, and what a large capture costs. */
final class CaptureStudy {
    private static final int LINES = 10_000_000;
    private static final String DURATION = " --duration 15s --json";

    private CaptureStudy() {}

    static void run(Path folder, PrintStream out) throws Exception {
        fleets(folder, out);
        size(folder, out);
    }

    /** Each fleet runs once for the capture. Then it and its learned twin run in turns, without the capturing subscriber. */
    static void fleets(Path folder, PrintStream out) throws Exception {
        for (String name : List.of("chargers", "meters", "plant")) {
            Path original =
                    Files.writeString(folder.resolve(name + ".yaml"), Tools.resource("capture-" + name + ".yaml"));
            Path capture = capture(folder, original);
            Path learned = folder.resolve(name + "-learned.yaml");
            brokercast(
                    folder, "init profile --json --from " + capture.getFileName() + " --out " + learned.getFileName());
            Files.delete(capture);
            List<JsonNode> originals = new ArrayList<>();
            List<JsonNode> twins = new ArrayList<>();
            for (int round = 0; round < Integer.getInteger("rounds", 3); round++) {
                originals.add(load(folder, "mosquitto", original));
                twins.add(load(folder, "mosquitto", learned));
            }
            out.println(name + ": the broker's CPU in % " + compared(originals, twins, "/brokerCpuPercent") + ", from "
                    + cpu(originals) + " and " + cpu(twins));
            List<MessageStream> found = Profile.read(learned).streams();
            for (MessageStream stream : Profile.read(original).streams()) {
                String rate = "/streams/" + stream.name() + "/sentPerSecond";
                out.println("  " + stream.name() + ": "
                        + found.stream()
                                .filter(twin -> twin.name().equals(stream.name()))
                                .map(twin -> "messages/s " + compared(originals, twins, rate) + ", mean bytes "
                                        + compared(
                                                stream.payload().meanBytes(),
                                                twin.payload().meanBytes()))
                                .findFirst()
                                .orElse("not found"));
            }
        }
    }

    private static Path capture(Path folder, Path profile) throws Exception {
        Path capture = folder.resolve("capture.jsonl");
        try (Bench mosquitto =
                Benches.start("mosquitto", Profile.DEFAULT, Files.createTempDirectory(folder, "broker"))) {
            String words = "mosquitto_sub -V 5 -q 2 --retain-as-published -t # -F %j -h 127.0.0.1 -p "
                    + mosquitto.broker().endpoint().port();
            Process subscriber = new ProcessBuilder(words.split(" ", -1))
                    .redirectOutput(capture.toFile())
                    .start();
            try {
                load(folder, mosquitto.broker().endpoint().toString(), profile);
            } finally {
                subscriber.destroy();
                subscriber.waitFor();
            }
        }
        return capture;
    }

    private static JsonNode load(Path folder, String broker, Path profile) throws Exception {
        return brokercast(folder, "load --broker " + broker + " --profile " + profile.getFileName() + DURATION);
    }

    private static JsonNode brokercast(Path folder, String words) throws Exception {
        return answer(folder, start(folder, words));
    }

    private static Process start(Path folder, String words) throws IOException {
        List<String> command = Stream.concat(
                        Stream.of(
                                System.getProperty("java.home") + "/bin/java",
                                "-cp",
                                String.join(
                                        ":",
                                        Stream.of(System.getProperty("java.class.path")
                                                        .split(":", -1))
                                                .map(entry -> Path.of(entry)
                                                        .toAbsolutePath()
                                                        .toString())
                                                .toList()),
                                Main.class.getName()),
                        Stream.of(words.split(" ", -1)))
                .toList();
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile())
                .start();
    }

    private static JsonNode answer(Path folder, Process process) throws Exception {
        process.waitFor();
        if (Files.size(folder.resolve("out")) == 0) {
            throw new IOException(Files.readString(folder.resolve("err")));
        }
        return new ObjectMapper().readTree(folder.resolve("out").toFile());
    }

    private static List<String> cpu(List<JsonNode> loads) {
        return loads.stream()
                .map(load -> Units.brief(load.path("brokerCpuPercent").asDouble()))
                .toList();
    }

    private static String compared(List<JsonNode> originals, List<JsonNode> twins, String field) {
        return compared(mean(originals, field), mean(twins, field));
    }

    private static double mean(List<JsonNode> loads, String field) {
        return loads.stream()
                .mapToDouble(load -> load.at(field).asDouble())
                .average()
                .orElseThrow();
    }

    private static String compared(double original, double twin) {
        return Units.format(
                "%.1f against %.1f (%+.1f %%)", twin, original, 100 * (twin - original) / Math.max(original, 1e-9));
    }

    /** The peak is that of the whole process with Java's default heap, as Linux reports it. */
    static void size(Path folder, PrintStream out) throws Exception {
        for (Map.Entry<String, Integer> fleet : List.of(Map.entry("small", 50_000), Map.entry("large", 1_500_000))) {
            Path capture = folder.resolve("lines.jsonl");
            generate(capture, fleet.getValue());
            Countdown clock = new Countdown(Duration.ZERO);
            Process process = start(folder, "init profile --json --from lines.jsonl --out " + fleet.getKey() + ".yaml");
            long peakKb = 0;
            while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
                peakKb = Math.max(peakKb, peakKb(process));
            }
            out.println(Units.format(
                    "%,d lines (%.1f GB) of %,d devices on %,d topics: %.1f s, %d MB at the peak, %,d devices found",
                    LINES,
                    Files.size(capture) / 1e9,
                    fleet.getValue(),
                    2 * fleet.getValue(),
                    Units.toMs(clock.spent()) / 1000,
                    peakKb / 1024,
                    answer(folder, process).path("devices").asLong()));
        }
    }

    private static long peakKb(Process process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }

    private static void generate(Path file, int devices) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        try (Writer lines = Files.newBufferedWriter(file)) {
            for (int i = 0; i < LINES; i++) {
                int device = i / 2 % devices;
                int bytes = random.nextInt(20, 100);
                lines.write("{\"tst\":\"" + Instant.ofEpochSecond(1_700_000_000, 50_000L * i)
                        + "+0000\",\"topic\":\"plant/site-"
                        + device % 100 + "/" + Long.toHexString(0x9e3779b97f4a7c15L * (device + 1))
                        + (i % 2 == 0 ? "/power" : "/state") + "\",\"qos\":1,\"retain\":0,\"payloadlen\":" + bytes
                        + ",\"mid\":1,\"payload\":\"" + "x".repeat(bytes) + "\"}\n");
            }
        }
    }
}
