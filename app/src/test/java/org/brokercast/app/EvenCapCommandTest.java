package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.brokercast.app.console.ExitCode;
import org.brokercast.engine.broker.process.ChildProcess;
import org.brokercast.engine.cap.Accounts;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(180)
class EvenCapCommandTest {
    private static final String RECORD = "record --broker mosquitto --cpu 5 --cap even --think 0..50ms --clients 5";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            record --broker embedded --cap even --out {}                           | 2 | shapes a cap
            record --broker embedded --cpu 100 --cap even --out {}                 | 2 | below 100 %
            record --broker embedded --cpu 5 --cap even --cpu-period 20ms --out {} | 2 | period of its own
            record --broker docker:mosquitto --cpu 5 --cap even --out {}           | 4 | not in a container
            size --broker embedded --profile telemetry --cap even --out {}         | 2 | which is a quota
            """)
    void whatCannotBeEvenIsRefused(String words, int exitCode, String message) {
        Invocation.of(words, folder.resolve("out")).assertRefused(exitCode, message);
    }

    @Test
    @Tag("slow")
    void itIsGovernedStoredAndSimulatedAndTwoRunsMeanTheSameCap() throws Exception {
        Programs.need("mosquitto");
        JsonNode first = record("first");
        JsonNode second = record("second");
        Path model = folder.resolve("model.json");
        Invocation.of("train {} --model queue --budget 10s --out {} --json", folder.resolve("first"), model)
                .json(ExitCode.DONE);

        assertThat(first.at("/setup/broker/cap").asText()).isEqualTo("5@even");
        assertThat(first.at("/setup/broker/capMethod").asText()).isEqualTo("even, by signals");
        assertThat(first.at("/cases/0/result/speed/quotas").isObject()).isTrue();
        assertThat(second.at("/setup/speed/referenceMicros")).isEqualTo(first.at("/setup/speed/referenceMicros"));
        assertThat(read(model).at("/parameters/leastSliceMs").asDouble()).isEqualTo(0.1);
        if (ChildProcess.find("ss").isPresent()) {
            assertThat(read(model).at("/parameters/listenBacklog").asInt()).isEqualTo(100);
        }
        String forecast = "forecast {} --clients 5 --within 50ms --epsilon 0.2 --cpu 10";
        assertThat(Invocation.of(forecast, model).err()).contains("is forecast at an even 10 % cap");
        Invocation.of(forecast + " --cap quota", model).assertRefused(ExitCode.BAD_INPUT, "keeps the kind of cap");
    }

    private JsonNode record(String name) throws IOException, InterruptedException {
        Invocation.apart(
                        folder,
                        Map.of(
                                "BROKERCAST_SPEED_FILE",
                                folder.resolve("speed.json").toString()),
                        RECORD + " --warmup 2s --duration 3s --json --out {}",
                        folder.resolve(name))
                .await()
                .json(ExitCode.DONE);
        return read(folder.resolve(name).resolve("manifest.json"));
    }

    private static JsonNode read(Path file) throws IOException {
        return new ObjectMapper().readTree(file.toFile());
    }

    @Test
    @Tag("slow")
    void nothingIsLeftAfterKill9() throws Exception {
        Programs.need("mosquitto");
        Path scratch = Files.createDirectory(folder.resolve("tmp"));
        Invocation.Apart run = Invocation.apart(
                folder,
                Map.of("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + scratch),
                RECORD + " --warmup 1s --duration 100s --out {}",
                folder.resolve("out"));
        run.awaitMessage("at an even 5 % cap");
        List<ProcessHandle> started = ProcessHandle.allProcesses()
                .filter(process -> commandOf(process).contains(scratch.toString()))
                .toList();
        assertThat(started).anyMatch(process -> commandOf(process).contains("jna.tmpdir"));
        assertThat(started).anyMatch(process -> commandOf(process).contains("mosquitto"));

        run.process().destroyForcibly();

        while (started.stream().anyMatch(process -> !commandOf(process).isEmpty())) {
            Thread.sleep(50);
        }
    }

    /** Empty once it has ended. */
    private static String commandOf(ProcessHandle process) {
        return String.join(" ", Accounts.processFile(process.pid(), "cmdline"));
    }
}
