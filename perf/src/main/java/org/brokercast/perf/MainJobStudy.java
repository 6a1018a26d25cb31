package org.brokercast.perf;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;

/** The comparison of Mosquitto, EMQX and VerneMQ under three caps. It needs a Docker engine with their images, and keeps its results. */
final class MainJobStudy {
    private static final String HEAP = "-XX:MaxRAMPercentage=25";
    private static final String JOB =
            "run --broker docker:mosquitto --broker docker:emqx --broker docker:vernemq --cpu 1,5,10 --accept-eula";
    private static final String TWINS =
            "run --broker docker:mosquitto --broker docker:mosquitto --broker docker:emqx --broker docker:emqx --cpu 1,5,10 --measure-only";
    private static final List<String> BROKERS = List.of("docker:mosquitto", "docker:emqx", "docker:vernemq");
    private static final Path KEPT = Path.of("perf/target/main-job");

    private MainJobStudy() {}

    /** Runs a job, unless an earlier call has kept its results, and holds its time against its estimate. */
    private static Results timed(String name, String words, PrintStream out) throws IOException, InterruptedException {
        Path folder = KEPT.resolve(name);
        if (!Files.exists(folder.resolve(Results.FILE))) {
            double estimate = new ObjectMapper()
                    .readTree(CommandStudies.brokercast(HEAP, words + " --dry-run --json")
                            .output())
                    .get("expectedSeconds")
                    .asDouble();
            double seconds =
                    CommandStudies.brokercast(HEAP, words + " --out {}", folder).seconds();
            out.println(Units.format(
                    "%s: %.1f min; the estimate was %.1f min (%+.0f %%)",
                    name, seconds / 60, estimate / 60, 100 * (estimate / seconds - 1)));
        }
        return Results.read(folder);
    }

    static void measureOnly(Path folder, PrintStream out) throws IOException, InterruptedException {
        timed("measure-only", JOB + " --measure-only", out);
    }

    static void once(Path folder, PrintStream out) throws IOException, InterruptedException {
        timed("first", JOB, out).advice().forEach(advice -> out.println(advice.text()));
    }

    static void twice(Path folder, PrintStream out) throws IOException, InterruptedException {
        Results first = timed("first", JOB, out);
        Results second = timed("second", JOB, out);
        for (Cap cap : first.campaign().caps()) {
            out.println(cap.phrase() + ": " + order(first, cap) + ", then " + order(second, cap));
            BROKERS.forEach(broker -> out.println(against(Figure.CAPACITY, broker, cap, second, first)));
        }
    }

    /** Each broker by itself at the largest cap, at the reference speed of the whole job. */
    static Study alone() {
        return (folder, out) -> {
            Results together = timed("first", JOB, out);
            Cap cap = new Cap(10);
            Path campaign = Files.writeString(folder.resolve("alone.yaml"), "{repeats: 3, forecast: {test: 0s}}");
            for (String broker : BROKERS) {
                Results alone = timed(
                        "alone-" + broker.replace("docker:", ""),
                        "run " + campaign + " --broker " + broker + " --cpu " + cap + " --accept-eula --reference "
                                + together.findings()
                                        .findFirst()
                                        .orElseThrow()
                                        .setup()
                                        .sameSpeed()
                                        .referenceMicros(),
                        out);
                Stream.of(Figure.CAPACITY, Figure.CPU)
                        .forEach(figure -> out.println(against(figure, broker, cap, together, alone)));
            }
        };
    }

    /** Each run holds two pairs of twins under three caps. */
    static Study twins(int runs) {
        return (folder, out) -> {
            int toldApart = 0;
            for (int run = 1; run <= runs; run++) {
                List<String> found = timed("twins-" + run, TWINS + " --seed " + 10 * run, out).rankings().stream()
                        .flatMap(ranking -> ranking.figures().stream())
                        .flatMap(line -> line.differences().stream()
                                .filter(pair -> pair.better()
                                        .replace(" (2)", "")
                                        .equals(pair.worse().replace(" (2)", "")))
                                .map(pair ->
                                        pair.better() + " in " + line.figure().name()))
                        .toList();
                found.forEach(out::println);
                toldApart += found.isEmpty() ? 0 : 1;
                out.println("Twins were told apart in " + toldApart + " of " + Units.counted(run, "run") + ".");
            }
        };
    }

    private static double value(Figure figure, String broker, Cap cap, Results results) {
        return figure.across(CellResult.repeats(results.cells(), broker, cap))
                .map(sample -> sample.estimate().value())
                .orElse(Double.NaN);
    }

    private static List<String> order(Results results, Cap cap) {
        return BROKERS.stream()
                .sorted(Comparator.comparingDouble(broker -> -value(Figure.CAPACITY, broker, cap, results)))
                .toList();
    }

    private static String against(Figure figure, String broker, Cap cap, Results one, Results other) {
        double value = value(figure, broker, cap, one);
        double base = value(figure, broker, cap, other);
        return Units.format(
                "  %s %s, %s: %.1f against %.1f (%+.0f %%)",
                broker, cap.phrase(), figure.name(), value, base, 100 * (value / base - 1));
    }
}
