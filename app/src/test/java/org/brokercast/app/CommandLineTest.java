package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Supplier;
import org.brokercast.app.console.ExitCode;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.cost.StoredModel;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class CommandLineTest {
    private static final Path RECORDING = Path.of("../model/src/test/resources/recording-v1");
    private static final Path MODEL = Path.of("../smc/src/test/resources/queue-v1.json");

    @TempDir
    Path folder;

    @Test
    @Tag("slow")
    void runRecordsTrainsForecastsAndVerifies() throws IOException {
        Path out = folder.resolve("a folder with spaces");

        JsonNode result = Invocation.of("run --budget 40s --think 0..20ms --json --out {}", out)
                .json(ExitCode.DONE);

        assertThat(result.path("forecasts")).isNotEmpty();
        assertThat(result.at("/confirmed/seen").has("measuredLow")).isTrue();
        assertThat(result.at("/verification/verdict").asText()).isIn("holds", "fails", "undecided");
        assertThat(result.at("/verification/sessions").asInt()).isPositive();
        assertThat(Invocation.of("describe {} --json", out)
                        .json(ExitCode.DONE)
                        .at("/operations/publish/count")
                        .asInt())
                .isPositive();
        assertThat(Invocation.of("forecast {} --clients 1 --within 15s --json", out.resolve("model.json"))
                        .json(ExitCode.DONE)
                        .at("/forecasts/0/probability")
                        .asDouble())
                .isGreaterThan(0.9);
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }

    @Test
    @Tag("slow")
    void verifyExitsByItsVerdict() throws IOException {
        String options = " --warmup 1s --think 0..10ms --clients 2 --probability 0.5 --margin 0.3 --json --within ";
        String verify = "verify --broker embedded" + options;

        assertThat(Invocation.of(verify + "10s")
                        .json(ExitCode.DONE)
                        .path("verdict")
                        .asText())
                .isEqualTo("holds");
        assertThat(Invocation.against(Invocation.of(verify + "10s --budget 1ms").json(ExitCode.UNDECIDED)))
                .containsExactly("session.p50<10000ms undecided: the time ran out before the evidence was clear");
        try (DelayedBroker slow = new DelayedBroker()) {
            assertThat(Invocation.against(Invocation.of("verify --broker " + slow.url() + options + "1ms")
                            .json(ExitCode.FAILS)))
                    .singleElement()
                    .asString()
                    .startsWith("session.p50<1ms fails: about 0 % of");
        }
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(strings = {"verify --margin 0.3 --budget 60s", "record --duration 6s"})
    void sessionsAreHeldAgainstSeveralRules(String command) throws IOException {
        JsonNode result;
        try (DelayedBroker slow = new DelayedBroker()) {
            result = Invocation.of(
                            command + " --broker " + slow.url()
                                    + " --warmup 1ms --think 0..10ms --clients 8 --require p50<10s --require subscribe.p50<1ms --require duplicated=0 --json --out {}",
                            folder)
                    .json(ExitCode.FAILS);
        }

        assertThat(Invocation.against(result))
                .singleElement()
                .asString()
                .startsWith("subscribe.p50<1ms")
                .contains(" fails: ", " subscribes ");
        assertThat(result.get("requirements")).hasSize(5);
    }

    @ParameterizedTest
    @EnumSource(ModelKind.class)
    void everyKindOfModelTrainsAndForecasts(ModelKind kind) throws IOException {
        Path model = folder.resolve("model.json");

        JsonNode trained = Invocation.of(
                        "train {} --budget 2s --model " + kind + (kind.neural() ? " --layers 8,4" : "")
                                + " --out {} --json",
                        RECORDING,
                        model)
                .json(ExitCode.DONE);
        JsonNode forecasts = Invocation.of("forecast {} --clients 2,3 --within 1us,15s --epsilon 0.2 --json", model)
                .json(ExitCode.DONE)
                .path("forecasts");

        assertThat(trained.path("r2").asDouble(2)).isLessThanOrEqualTo(1);
        assertThat(trained.path("mse").asDouble()).isPositive();
        assertThat(forecasts)
                .extracting(forecast -> forecast.path("probability").asDouble())
                .containsExactly(0.0, 1.0, 0.0, 1.0);
        assertThat(forecasts.get(0).fieldNames()).toIterable().contains("clients", "withinMs", "low", "high");
    }

    @Test
    void aRuleOnAPercentileIsTheLongFormsQuestion() throws IOException {
        String roughly = " --epsilon 0.3 --json";
        assertThat(Invocation.of("forecast {} --clients 90 --require p99<2ms" + roughly, MODEL)
                        .json(ExitCode.DONE))
                .isEqualTo(Invocation.of("forecast {} --clients 90 --within 2ms --operation publish" + roughly, MODEL)
                        .json(ExitCode.DONE));
        assertThat(Invocation.of("capacity {} --require connect.p70<5ms" + roughly, MODEL)
                        .json(ExitCode.DONE))
                .isEqualTo(
                        Invocation.of("capacity {} --within 5ms --probability 70% --operation connect" + roughly, MODEL)
                                .json(ExitCode.DONE));
    }

    @ParameterizedTest
    @ValueSource(strings = {"forecast {} --clients 5", "capacity {}", "size {} --clients 5"})
    void aSimulationRefusesWhatItCannotJudge(String command) {
        Invocation.of(command + " --require p99<50ms --require lost=0", MODEL)
                .assertRefused(ExitCode.BAD_INPUT, "lost=0 cannot be judged by a simulation");
    }

    @Test
    void aSpentBudgetGivesTheBestAnswerSoFarOrSaysThatThereIsNone() throws IOException {
        Path model = folder.resolve("model.json");

        JsonNode trained = Invocation.of("train {} --budget 1ms --out {} --json", RECORDING, model)
                .json(ExitCode.DONE);

        assertThat(trained.path("stoppedEarly").asBoolean()).isTrue();
        assertThat(trained.path("warnings").toString()).contains("best answer so far");
        assertThat(StoredModel.read(model).kind())
                .as("the kind that needs no simulation")
                .isEqualTo(ModelKind.LINEAR);
        Invocation.of("capacity {} --within 50ms --budget 1us", MODEL)
                .assertRefused(ExitCode.UNDECIDED, "before there was any answer");
        Invocation.of("forecast {} --clients 5 --within 50ms --budget 1us", MODEL)
                .assertRefused(ExitCode.UNDECIDED, "before there was any answer");
    }

    @Test
    void outputIsTheSameInAnyLocale() {
        Supplier<String> output = () -> Invocation.of("describe {}", RECORDING).out()
                + Invocation.of("capacity {} --within 50ms --epsilon 0.3", MODEL)
                        .out();
        Locale original = Locale.getDefault();
        String usual = output.get();
        try {
            Locale.setDefault(Locale.forLanguageTag("tr-TR"));
            assertThat(output.get()).contains("publish", "is forecast to serve").isEqualTo(usual);
        } finally {
            Locale.setDefault(original);
        }
    }

    @Test
    void resultsAreNeverOverwrittenUnasked() throws IOException {
        Path precious = Files.writeString(folder.resolve("model.json"), "precious");

        Invocation.of("train {} --out {}", RECORDING, precious).assertRefused(ExitCode.BAD_INPUT, "--overwrite");
        Invocation.of("record --broker embedded --out {}", folder).assertRefused(ExitCode.BAD_INPUT, "not empty");
        assertThat(precious).hasContent("precious");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "record --broker moskito --out {}|not a broker",
                "record --broker embedded --cpu 0.5 --out {}|from 1",
                "record --broker embedded --clients 0 --out {}|between 1 and",
                "record --broker embedded --clients 5 --plan thesis --out {}|not both",
                "record --broker embedded --duration 60 --out {}|not a time",
                "record --broker mqtt://127.0.0.1:1 --cpu 5 --out {}|cannot be capped",
                "verify --broker embedded --clients 5 --within 5ms --probability 1|cannot be shown",
                "verify --broker embedded --clients 5 --within 5ms|either --probability",
                "describe {}|no such folder",
                "forecast {} --clients 5 --within 5ms|no such file",
                "validate --broker embedded|--out",
                "verify --broker embedded --clients 5 --require p99<5ms --within 5ms|one rule on latency",
                "verify --broker embedded --clients 5 --require recovery<1s|cannot be judged from recorded sessions",
                "record --broker embedded --require lost=0 --out {}|Give --clients",
                "run --require ack.p99<1s --out {}|cannot be judged from recorded sessions",
                "record --broker embedded --cpu 5 --cpu-period 10ms --out {}|a period of 20ms or more",
                "record --broker embedded --cpu-period 10ms --out {}|shapes a cap",
                "run --measure-only|give --broker twice",
                "run --scale 0.5|thesis campaign alone",
                "run thesis --scale 0|above 0",
                "run thesis --broker embedded --model mlp|all of its models",
                "train rec --model linear --layers 8 --out {}|need --model mlp",
                "recrod|Did you mean"
            })
    void badInputIsExplained(String words, String explanation) {
        Invocation.of(words, folder.resolve("new")).assertRefused(ExitCode.BAD_INPUT, explanation);
    }

    @Test
    void aBrokerThatIsSilentOrAbsentIsTheMachinesFault() throws IOException {
        String record;
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            record = "record --deadline 1s --broker mqtt://127.0.0.1:" + silent.getLocalPort() + " --out {}";
            Invocation.of(record, folder).assertRefused(ExitCode.MACHINE, "no CONNACK came");
        }
        Invocation.of(record, folder).assertRefused(ExitCode.MACHINE, "connection refused");
    }
}
