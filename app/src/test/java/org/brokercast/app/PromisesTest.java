package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds today's commands against {@code released.txt}. {@link GoldenTest} does so for the output that it sees. */
class PromisesTest {
    static List<String> commands() throws IOException {
        return Promises.headings("flags");
    }

    static List<String> types() throws IOException {
        return Promises.headings("type");
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyReleasedFlagStays(String command) throws IOException {
        assertThat(Promises.flagsOf(command)).containsAll(Promises.released("flags " + command));
    }

    /** This reaches the commands that need a broker, and the fields that the fixtures leave out. */
    @ParameterizedTest
    @MethodSource("types")
    void everyReleasedFieldStays(String heading) throws IOException, ClassNotFoundException {
        Class<?> type = Class.forName("org.brokercast." + heading.replaceFirst(" .*", ""));
        assertThat(Promises.fieldsOf(type)).containsAll(Promises.released("type " + heading));
    }

    @Test
    void everyReleasedExitCodeStays() throws IOException {
        assertThat(List.of(
                        "done=" + ExitCode.DONE,
                        "fails=" + ExitCode.FAILS,
                        "bad-input=" + ExitCode.BAD_INPUT,
                        "undecided=" + ExitCode.UNDECIDED,
                        "machine=" + ExitCode.MACHINE,
                        "bug=" + ExitCode.BUG,
                        "interrupted=" + ExitCode.INTERRUPTED))
                .isEqualTo(Promises.released("exit codes"));
    }

    @Tag("slow")
    @Test
    void aLoadKeepsItsFields(@TempDir Path folder) throws IOException {
        Programs.need("mosquitto");
        Invocation load = Invocation.of(
                "load --broker mosquitto --publishers 2 --duration 1s --warmup 1s --json --out {}",
                folder.resolve("load"));
        Promises.assertKept("load", load.json(ExitCode.DONE));
    }

    @Test
    void noGoldenCommandIsDropped() throws IOException {
        assertThat(Golden.ALL).extracting(Golden::name).containsAll(Promises.headings("golden"));
    }
}
