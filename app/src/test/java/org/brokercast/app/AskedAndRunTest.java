package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.brokercast.app.console.ExitCode;
import org.brokercast.engine.OtherRuns;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A command does what it was asked for, or says that it did not. */
@Timeout(180)
class AskedAndRunTest {
    private static final String LISTENER = "listener {port} {bind}\nallow_anonymous true\nset_tcp_nodelay true\n";

    @TempDir
    Path folder;

    private Path lowering() throws IOException {
        Programs.need("mosquitto");
        Files.writeString(folder.resolve("low.conf"), LISTENER + "max_qos 0\n");
        return Files.writeString(folder.resolve("low.yaml"), "{broker: mosquitto, config: low.conf}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "compare a b --clients 5 | --clients has",
                "compare a b --qos 2 --seed 3 | --qos and --seed have",
                "compare --live a b --figures memory | --figures has",
                "compare src/test/resources/validation-v1 src/test/resources/validation-v1 --tolerance 5% | --tolerance has",
                "validate --from src/test/resources/validation-v1 --protocol 5 | --protocol has",
                "validate --from src/test/resources/validation-v1 --budget 1m | --duration has",
                "record --broker embedded --fixed-quota --out target/unused | --fixed-quota has",
                "verify --broker mqtt://127.0.0.1:1 --clients 1 --require p90<1s --reference 100 | --reference has",
                "check --broker embedded --warmup 1s | --warmup has",
                "export src/test/resources/validation-v1 --seed 2 | --seed has",
                "export src/test/resources/validation-v1 --model m.json --predictions | --predictions has",
                "run --broker embedded --broker embedded --measure-only --model linear | --model has",
                "run --broker embedded --broker embedded --start-timeout 1m | --start-timeout has",
                "run thesis --broker embedded --think 0..5ms | --think has",
                "cep run --plan rates --extra-runs 5 | --extra-runs has",
                "cep shed --node-cpu none --node-reference 100 | --node-reference has"
            })
    void anOptionThatCanHaveNoEffectIsRefused(String words, String subject) {
        Invocation.of(words).assertRefused(ExitCode.BAD_INPUT, subject + " no effect");
    }

    @Test
    void aRequirementDoesNotHoldAtALowerQos() throws IOException {
        JsonNode result = Invocation.of(
                        "verify --broker {} --qos 2 --warmup 1ms --think 0..10ms --clients 2 --probability 0.5 --margin 0.3 --within 5s --json",
                        lowering())
                .json(ExitCode.UNDECIDED);

        // It may fall short of 1, since an early publish whose subscriber left first counts as too slow.
        assertThat(result.get("measured").asDouble()).isGreaterThan(0.5);
        assertThat(result.get("reason").asText()).contains("not run at QoS 2");
    }

    @Test
    @Tag("slow")
    void twoBrokersThatBothLowerTheQosAreNoPass() throws IOException {
        Path low = lowering();

        JsonNode result = Invocation.of("compare --live {} {} --qos 2 --tolerance 900% --budget 20s --json", low, low)
                .json(ExitCode.UNDECIDED);

        assertThat(result.get("reason").asText()).contains("not run at QoS 2");
    }

    @Test
    @Tag("slow")
    void theQuickStartNamesNoCapacityForALoadThatWasNotRun() throws IOException {
        Invocation run = Invocation.of(
                "run --broker {} --cpu none --budget 20s --model linear --out {}", lowering(), folder.resolve("out"));

        assertThat(run.exitCode()).as(run.err()).isEqualTo(ExitCode.UNDECIDED);
        assertThat(run.out()).contains("The capacity for your profile is undecided.", "not run at QoS 1");
    }

    @Test
    @Tag("slow")
    void aBrokerThatIdlesAwayItsCapIsWarnedOfInAPlainRecording() throws IOException {
        Programs.need("mosquitto");
        Programs.needCap();
        Path busy = Files.writeString(
                folder.resolve("busy.yaml"),
                "command: [sh, -c, 'PATH=$PATH:/usr/sbin; (while :; do :; done) & exec mosquitto -p {port}']");

        JsonNode result = Invocation.of(
                        "record --broker {} --cpu 10 --clients 1 --think 0..5ms --duration 1s --warmup 1s --json --out {}",
                        busy,
                        folder.resolve("out"))
                .json(ExitCode.DONE);

        assertThat(result.get("warnings").toString()).contains("The cap is small for this broker");
    }

    @Test
    @Tag("slow")
    void aCheckKeepsItsWarningsAndItsAnswerPointsToThem() throws Exception {
        Programs.need("mosquitto");
        Path out = folder.resolve("out");
        Invocation.Apart other = Invocation.apart(
                folder,
                Map.of(),
                "record --broker mosquitto --clients 1 --warmup 1ms --duration 3m --out {}",
                folder.resolve("other"));
        try {
            other.awaitMessage("Broker: ");

            Invocation check = Invocation.of("check --broker mosquitto --scenarios 1 --out {}", out);

            assertThat(check.out()).contains("could change this answer", OtherRuns.WARNING);
        } finally {
            other.process().destroy();
            other.await();
        }
        assertThat(new ObjectMapper()
                        .readTree(out.resolve("check.json").toFile())
                        .get("warnings")
                        .toString())
                .contains(OtherRuns.WARNING);
        assertThat(out.resolve("report.html"))
                .content()
                .containsIgnoringWhitespaces("<h2>Warnings</h2><p>" + OtherRuns.WARNING);
    }
}
