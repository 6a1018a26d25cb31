package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.output.BrokenWriter;
import org.brokercast.app.console.Console;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a command that goes wrong says, and what it leaves behind. */
class NothingLeftTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "load --broker mosquitto --password SECRET",
                "load --broker mosquitto --password=SECRET",
                "load --broker mosquitto --password -SECRET",
                "load --broker mosquitto --password --SECRET",
                "check --broker mosquitto -P SECRET",
                "check --broker mosquitto -PSECRET",
                "check --broker mosquitto --username me SECRET",
                "check --brokr wss://localhost/mqtt?token=SECRET",
                "check wss://localhost/mqtt?token=SECRET",
                "check --broker --password=SECRET",
                "check --cpu mqtt://me:SECRET@localhost",
                "init --password SECRET",
                "run --token SECRET",
                "--password SECRET load",
                "compare mqtt://me:SECRET@localhost after",
                "describe wss://localhost/mqtt?token=SECRET"
            })
    void aRefusalDoesNotRepeatASecret(String words) {
        Invocation refused = Invocation.of(words);

        assertThat(refused.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(refused.err() + refused.out()).startsWith("brokercast: ").doesNotContain("ECRET");
    }

    @Test
    void aRefusedPasswordComesWithTheWayToGiveOne() {
        Invocation.of("check --broker mosquitto --password SECRET")
                .assertRefused(ExitCode.BAD_INPUT, "--password-env or --password-file");
    }

    @Test
    @Tag("slow")
    void aBrokersNameStaysTextInMarkdown() throws IOException {
        Programs.need("mosquitto");
        Files.writeString(
                folder.resolve("up.conf"), "listener {port} {bind}\nallow_anonymous true\nupgrade_outgoing_qos true\n");
        Path broker = Files.writeString(
                folder.resolve("up.yaml"), "{name: '<img src=x> *b*', broker: mosquitto, config: up.conf}");
        Path out = folder.resolve("out");

        Invocation.of("check --broker {} --scenarios 10 --skip overlap-qos,duplicate,retained --out {}", broker, out);

        assertThat(List.of(out.resolve("qos.md"), out.resolve("summary.md")))
                .allSatisfy(file -> assertThat(file)
                        .content()
                        .contains("&lt;img src=x&gt; \\*b\\*")
                        .doesNotContain("<img"));
    }

    @Test
    void aResultThatCannotBePrintedIsAnError() {
        Writer err = new StringWriter();
        Console console = new Console(
                new BufferedReader(Reader.nullReader()),
                new PrintWriter(new BrokenWriter()),
                new PrintWriter(err, true),
                false,
                Map.of());

        int code = Brokercast.execute(console, Invocation.arguments("init --json --out {}", folder.resolve("p.yaml")));

        assertThat(code).isEqualTo(ExitCode.MACHINE);
        assertThat(err.toString()).contains("Cannot write the result to standard output");
    }

    @ParameterizedTest
    @ValueSource(strings = {"load --broker {} --publishers 1", "verify --broker {} --clients 1 --require p90<1s"})
    void aDeadBrokersLogIsNamedOnlyIfItStays(String words) throws IOException {
        Path broker =
                Files.writeString(folder.resolve("dies.yaml"), "command: [sh, -c, 'echo no port {port}; exit 7']");
        Path log = folder.resolve("out/broker.log");

        Invocation scratch = Invocation.of(words, broker);
        Invocation kept = Invocation.of(words + " --out {}", broker, folder.resolve("out"));

        scratch.assertRefused(ExitCode.MACHINE, "Its output is kept only with --out. Its last line was: no port");
        kept.assertRefused(ExitCode.MACHINE, "Its output is in " + log);
        assertThat(log).content().contains("no port");
    }

    @Test
    @Tag("slow")
    void anInterruptLeavesNoScratchFolder() throws IOException, InterruptedException {
        Programs.need("mosquitto");
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Invocation.Apart verify = Invocation.apart(
                folder,
                Map.of("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + temporary),
                "verify --broker mosquitto --warmup 1ms --clients 1 --within 1s --probability 0.9");
        verify.awaitMessage("Broker: ");
        assertThat(temporary).isDirectoryContaining("glob:**/brokercast-verify-*");

        verify.process().destroy();
        verify.await();

        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    @Tag("slow")
    @EnabledOnOs(OS.LINUX)
    void aFullDiskBehindStdoutIsAnError() throws IOException, InterruptedException {
        Invocation.apart(
                        List.of("sh", "-c", "exec \"$@\" >/dev/full", "sh"),
                        folder,
                        Map.of(),
                        "init --json --out {}",
                        folder.resolve("p.yaml"))
                .await()
                .assertRefused(ExitCode.MACHINE, "Cannot write the result to standard output");
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(strings = {"init --out {}", "export src/test/resources/validation-v1 --out {}"})
    void aFullDiskLeavesNoPartOfAFile(String words) throws IOException, InterruptedException {
        Path home = Files.createDirectory(folder.resolve("home"));

        Invocation full = Invocation.apart(
                        List.of("sh", "-c", "ulimit -f 1 && exec \"$@\"", "sh"),
                        folder,
                        Map.of(),
                        words,
                        home.resolve("out"))
                .await();

        full.assertRefused(ExitCode.MACHINE, "Cannot write");
        assertThat(home).isEmptyDirectory();
    }
}
