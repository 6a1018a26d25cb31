package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
@Timeout(180)
class LocalWorkersTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsMosquitto() {
        Programs.need("mosquitto");
    }

    @Test
    void pairsStayOnOneWorkerAndTheirHistogramsAreMerged() throws IOException {
        Path out = folder.resolve("out");
        JsonNode load = Invocation.of(
                        "load --broker mosquitto --tls --workers 2 --profile open-point-to-point --scale 0.02 --duration 2s --warmup 1ms --json --out {}",
                        out)
                .json(ExitCode.DONE);

        assertThat(List.of("/connected", "/delivered", "/delivery/count", "/lost", "/workers/count"))
                .map(field -> load.at(field).asInt())
                .containsExactly(40, 40, 40, 0, 2);
        assertThat(out.resolve("report.html")).content().contains("timed on one worker");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{groups: [{name: out, think: 0..20ms, weights: {publish: 1}, topic: 'a/{client}'}, {name: in, count: 1, listen: true, filters: ['a/+']}]} | holds | 0",
                "{think: 0..20ms, topics: 2} | undecided | 3"
            })
    void clientsThatComeAndGoRunOnWorkersAndLossIsJudgedWhereItCanBeKnown(String yaml, String verdict, int exitCode)
            throws IOException {
        Invocation run = Invocation.of(
                "load --broker mosquitto --workers 2 --clients 9 --duration 2s --warmup 1ms --require lost<5% --json --profile {}",
                Files.writeString(folder.resolve("profile.yaml"), yaml));
        JsonNode load = run.json(exitCode == 0 ? ExitCode.DONE : ExitCode.UNDECIDED);

        assertThat(load.at("/requirements/0/verdict").asText()).isEqualTo(verdict);
        assertThat(load.at("/requirements/0/detail").asText().contains("who on another was subscribed"))
                .isEqualTo(exitCode != 0);
        assertThat(load.get("delivered").asInt()).isGreaterThan(100);
        assertThat(load.get("lost").asInt()
                        + load.get("damaged").asInt()
                        + load.get("misdelivered").asInt())
                .isZero();
    }

    @Test
    void noWorkerOutlivesItsLeader() throws Exception {
        Invocation.Apart run =
                Invocation.apart(folder, Map.of(), "load --broker mosquitto --workers 2 --publishers 4 --duration 10m");
        run.awaitMessage("s measuring");
        List<ProcessHandle> children = run.process().descendants().toList();
        run.process().destroyForcibly();

        assertThat(children).hasSizeGreaterThan(2);
        Cluster.await(() ->
                children.stream().noneMatch(child -> child.info().command().isPresent()));
    }

    @ParameterizedTest
    @CsvSource({
        "--broker mosquitto --on kubernetes,needs --image",
        "--broker mosquitto --on kubernetes --image x,cannot reach a broker on this machine",
        "--broker mosquitto --namespace lab,go with --on kubernetes",
        "--broker mosquitto --workers 0,between 1 and",
        "--broker mosquitto --workers 2 --dry-run,--on kubernetes"
    })
    void optionsThatCannotWorkAreRefused(String options, String words) {
        Invocation.of("load --publishers 2 " + options).assertRefused(ExitCode.BAD_INPUT, words);
    }
}
