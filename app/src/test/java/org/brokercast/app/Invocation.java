package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.brokercast.app.console.Console;

/** One run of the whole command line, in this process. */
record Invocation(int exitCode, String out, String err) {
    Invocation {
        assertThat(out + err).as("a setting that was not worded as a flag").doesNotContain("‹");
    }

    /** Splits the words at spaces. Each {@code {}} among them takes the next path. */
    static String[] arguments(String words, Path... paths) {
        Iterator<Path> next = List.of(paths).iterator();
        return Stream.of(words.split(" "))
                .map(word -> word.equals("{}") ? next.next().toString() : word)
                .toArray(String[]::new);
    }

    static Invocation of(String words, Path... paths) {
        return reading("", words, paths);
    }

    static Invocation reading(String stdin, String words, Path... paths) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Brokercast.execute(
                new Console(
                        new BufferedReader(new StringReader(stdin)),
                        new PrintWriter(out, true),
                        new PrintWriter(err, true),
                        false,
                        Map.of("PASSWORD", "s3cr3t")),
                arguments(words, paths));
        return new Invocation(exitCode, out.toString(), err.toString());
    }

    /** The command line in a process of its own. */
    record Apart(Process process, Path out, Path err) {
        Invocation await() throws IOException, InterruptedException {
            return new Invocation(process.waitFor(), Files.readString(out), Files.readString(err));
        }

        /** Waits until its messages hold a text. */
        void awaitMessage(String text) throws IOException, InterruptedException {
            while (!Files.readString(err).contains(text)) {
                assertThat(process.isAlive()).as(Files.readString(err)).isTrue();
                Thread.sleep(50);
            }
        }
    }

    /** Starts one, whose output goes to files in a folder. */
    static Apart apart(Path folder, Map<String, String> environment, String words, Path... paths) throws IOException {
        return apart(List.of(), folder, environment, words, paths);
    }

    /** The same through a program that runs another, given by its first words. */
    static Apart apart(List<String> through, Path folder, Map<String, String> environment, String words, Path... paths)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(0, through);
        command.addAll(List.of(arguments(words, paths)));
        Path out = Files.createTempFile(folder, "out", "");
        Path err = Files.createTempFile(folder, "err", "");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        return new Apart(process, out, err);
    }

    JsonNode json(int expectedExitCode) throws IOException {
        assertThat(exitCode).as(err).isEqualTo(expectedExitCode);
        return new ObjectMapper()
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(out);
    }

    /** Each finding of a verdict that does not hold, as its requirement, its verdict and why. */
    static List<String> against(JsonNode verdict) {
        return verdict.get("requirements")
                .valueStream()
                .filter(finding -> !finding.get("verdict").asText().equals("holds"))
                .map(finding -> finding.get("requirement").asText() + " "
                        + finding.get("verdict").asText() + ": "
                        + finding.get("detail").asText())
                .toList();
    }

    void assertRefused(int expectedExitCode, String words) {
        assertThat(exitCode).as(err).isEqualTo(expectedExitCode);
        assertThat(err).contains(words).doesNotContain("\tat ");
        assertThat(out).isEmpty();
    }
}
