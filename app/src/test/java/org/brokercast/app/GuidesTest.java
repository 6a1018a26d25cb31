package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each guide's commands in a shell, in their order and in an empty folder, with short times. */
@Tag("slow")
@Timeout(600)
class GuidesTest {
    /** By the words that a command has, the options that make it small. */
    private static final Map<String, String> SMALL = Map.of(
            "^load ", "--duration 2s --warmup 1s",
            "^size --broker", "--budget 45s --max-clients 1500",
            "--measure-only", "--repeats 2 --duration 1s --warmup 1s",
            "--cpu 1,5,10", "--measure-only --repeats 1 --duration 1s --think 0..20ms --warmup 1s",
            "^record ", "--duration 2s --think 0..20ms --warmup 1s",
            "^(compare|verify|check) ", "--budget 8s",
            "^run thesis", "--scale 0.02 --warmup 1s",
            "^cep run", "--balances 1,1000 --duration 1s --warmup 1s");

    static List<Path> guides() throws IOException {
        return Manual.pages("docs/guides");
    }

    private static String small(String command) {
        // Programs stand in for the images, which no test pulls.
        String words = command.replace("./brokercast ", "")
                .replace("docker:emqx", "nats")
                .replaceAll("docker:\\w+", "mosquitto");
        return words.replaceAll(" --(budget|scale) \\S+", "")
                + SMALL.entrySet().stream()
                        .filter(entry ->
                                Pattern.compile(entry.getKey()).matcher(words).find())
                        .map(entry -> " " + entry.getValue())
                        .collect(Collectors.joining());
    }

    @ParameterizedTest
    @MethodSource("guides")
    void everyCommandEndsWithAnAnswerAndANextStep(Path guide, @TempDir Path folder) throws Exception {
        Stream.of("mosquitto", "nats-server").forEach(Programs::need);
        Programs.needCap();
        Files.createSymbolicLink(folder.resolve("src"), Path.of("../src").toAbsolutePath());
        assertThat(Manual.commands(guide)).isNotEmpty();
        for (String command : Manual.commands(guide)) {
            Invocation run = Invocation.apart(
                            List.of(
                                    "sh",
                                    "-c",
                                    "cd \"$0\" && exec \"$1\" \"$2\" \"$3\" \"$4\" " + small(command),
                                    folder.toString()),
                            folder,
                            Map.of(),
                            "")
                    .await();
            assertThat(run.exitCode())
                    .as("%s%n%s", command, run.err())
                    .isIn(ExitCode.DONE, ExitCode.FAILS, ExitCode.UNDECIDED);
            assertThat(run.out().lines().toList())
                    .as("%s%n%s", command, run.err())
                    .last()
                    .asString()
                    .startsWith("Next: ");
        }
    }
}
