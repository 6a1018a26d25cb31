package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Several brokers under several caps, in one command. */
@Timeout(400)
class MainJobTest {
    private static final String TWO = "run --broker mosquitto --broker nats ";

    @TempDir
    Path folder;

    private static int seconds(String words, Path... paths) throws IOException {
        return Invocation.of(words + " --dry-run --json", paths)
                .json(ExitCode.DONE)
                .path("expectedSeconds")
                .asInt();
    }

    @Test
    void capsThatFitTheMachineTakeLittleLongerThanOneAndABudgetShortensThem() throws IOException {
        Stream.of("mosquitto", "nats-server").forEach(Programs::need);
        Programs.needCap();
        int three = seconds(TWO + "--cpu 1,2,5");

        assertThat(three)
                .isLessThan(seconds(TWO + "--cpu 1") * 5 / 4)
                .isLessThan(seconds(TWO + "--cpu 1,2,5 --one-at-a-time") / 4);
        assertThat(seconds(TWO + "--cpu 1,2,5 --budget 10m")).isBetween(500, 600);
        assertThat(seconds(TWO + "--cpu none")).isGreaterThan(seconds(TWO + "--cpu 5") * 4 / 3);
    }

    @Test
    void theEstimateCountsTheSessionsOfSlowClients() throws IOException {
        Path profile = Files.writeString(folder.resolve("slow.yaml"), "rate: 1/m");

        // A session of ten operations takes ten minutes, and a case waits for one before it measures and for one after.
        assertThat(seconds("run --broker embedded --broker embedded --measure-only --repeats 1 --profile {}", profile))
                .isGreaterThan(2 * 600);
    }

    @Test
    void onlyRunTakesSeveralCaps() {
        Invocation.of("run --cpu 1,lots --dry-run").assertRefused(ExitCode.BAD_INPUT, "A cap is");
        Invocation.of("record --broker embedded --cpu 1,5").assertRefused(ExitCode.BAD_INPUT, "A cap is");
    }

    @Test
    void optionsMeanTheLoadOfAFileAndAFolderThatWasBegunWithOtherDefaultsIsResumed() throws IOException {
        String dead = "run --broker mqtt://127.0.0.1:1 --broker mqtt://127.0.0.1:2 --json --out {}";
        Path file = Files.writeString(
                folder.resolve("campaign.yaml"), "brokers: ['mqtt://127.0.0.1:1', 'mqtt://127.0.0.1:2']");
        Path old = folder.resolve("old");

        JsonNode ofOptions =
                Invocation.of(dead, folder.resolve("a")).json(ExitCode.MACHINE).get("campaign");
        JsonNode ofFile = Invocation.of("run {} --json --out {}", file, folder.resolve("b"))
                .json(ExitCode.MACHINE)
                .get("campaign");
        JsonNode begun = Invocation.of(dead + " --think 0..100ms --repeats 5 --duration 30s", old)
                .json(ExitCode.MACHINE)
                .get("campaign");

        assertThat(ofOptions).isEqualTo(ofFile).isNotEqualTo(begun);
        assertThat(Invocation.of(dead, old).json(ExitCode.MACHINE).get("campaign"))
                .isEqualTo(begun);
    }

    @Test
    @Tag("slow")
    void rivalsAreStartedOnceAndMeasuredSideBySideUnderEveryCap() throws IOException {
        Stream.of("mosquitto", "rabbitmq-server").forEach(Programs::need);
        Programs.needCap();
        Path file = Files.writeString(folder.resolve("campaign.yaml"), """
            profile: {think: 0..40ms}
            warmup: 3s
            record: {clients: [2, 20], duration: 6s}
            train: {budget: 4s}
            forecast: {budget: 1s, test: 3s}
            rank: {clients: 4, duration: 1s, longest: 4s}
            """);
        Path out = folder.resolve("out");

        JsonNode results = Invocation.of(
                        "run {} --broker mosquitto --broker rabbitmq --cpu 5,10 --repeats 3 --json --out {}", file, out)
                .json(ExitCode.DONE);

        assertThat(results.get("cells")).hasSize(12);
        try (Stream<Path> files = Files.walk(out)) {
            assertThat(files.map(path -> path.getFileName().toString())
                            .filter(List.of("broker.log", "model.json")::contains))
                    .hasSize(2 * 4);
        }
        assertThat(results.get("cells").findValues("referenceMicros"))
                .isNotEmpty()
                .containsOnly(results.findValue("referenceMicros"));
        for (JsonNode ranking : results.get("rankings")) {
            assertThat(ranking.get("figures"))
                    .filteredOn(line -> List.of("memory", "throughput")
                            .contains(line.at("/figure/name").asText()))
                    .extracting(line -> line.at("/differences/0/better").asText())
                    .containsExactly("mosquitto", "mosquitto");
        }
        assertThat(out.resolve("summary.md"))
                .content()
                .contains("How many clients each broker serves", "Sequential tests of the forecasts");
        Invocation.of("export {} --predictions --json --out {}", out, folder.resolve("csv"))
                .json(ExitCode.DONE);
    }

    @Test
    @Tag("slow")
    void aBrokerThatCannotStartBesideItsTwinRunsAloneAndOtherFoldersJoinThePage() throws IOException {
        Programs.need("mosquitto");
        Path program = Files.writeString(
                folder.resolve("broker"), "#!/bin/sh\nPATH=$PATH:/usr/sbin exec flock -nF \"$0\" mosquitto -p $1\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        Path file = Files.writeString(folder.resolve("campaign.yaml"), """
            brokers: [{name: mosquitto, command: [./broker, "{port}"]}, {name: twin, command: [./broker, "{port}"]}]
            profile: {think: 0..10ms}
            warmup: 0s
            """);
        Path out = folder.resolve("out");
        Path load = folder.resolve("load");
        Path check = folder.resolve("check");

        Invocation run = Invocation.of("run {} --measure-only --repeats 1 --duration 1s --json --out {}", file, out);
        Invocation.of(
                        "load --broker mosquitto --publishers 5 --rate 100/s --duration 2s --warmup 1s --require lost=0 --json --out {}",
                        load)
                .json(ExitCode.DONE);
        Invocation.of("check --broker mosquitto --scenarios 5 --out {}", check);
        JsonNode joined = Invocation.of("report {} {} {} --json --out {}", out, load, check, folder.resolve("all"))
                .json(ExitCode.DONE);

        assertThat(run.json(ExitCode.DONE).get("cells").findValues("findings")).hasSize(2);
        assertThat(run.err()).contains("now runs alone");
        assertThat(joined.get("joined").findValuesAsText("kind")).containsExactly("load", "check");
        assertThat(folder.resolve("all/summary.md"))
                .content()
                .contains("## Loads", "What each broker keeps of the standard");
        assertThat(Invocation.of("report {} --json", folder.resolve("all"))
                        .json(ExitCode.DONE)
                        .get("joined"))
                .isEqualTo(joined.get("joined"));
        Invocation.of("report {} {}", out, load).assertRefused(ExitCode.BAD_INPUT, "a folder of its own");
    }
}
