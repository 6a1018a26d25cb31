package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import org.brokercast.app.console.Console;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Test;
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
                        "interrupted=" + ExitCode.INTERRUPTED))
                .isEqualTo(Promises.released("exit codes"));
    }

    @Test
    void serveKeepsItsFields() throws IOException {
        // The server stops at an interruption, which it awaits only after it has printed its address.
        StringWriter out = new StringWriter();
        PrintWriter interrupting = new PrintWriter(out) {
            @Override
            public void println(String document) {
                super.println(document);
                Thread.currentThread().interrupt();
            }
        };
        Brokercast.execute(
                new Console(
                        new BufferedReader(Reader.nullReader()),
                        interrupting,
                        new PrintWriter(Writer.nullWriter()),
                        false,
                        Map.of()),
                Invocation.arguments("serve ../smc/src/test/resources/linear-v1.json --port 0 --json"));
        Promises.assertKept("serve", new ObjectMapper().readTree(out.toString()));
    }

    @Test
    void noGoldenCommandIsDropped() throws IOException {
        assertThat(Golden.ALL).extracting(Golden::name).containsAll(Promises.headings("golden"));
    }
}
