package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.size.SizeDocument;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.model.recording.CpuSeries;
import org.brokercast.model.recording.SizeRecording;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Forecaster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(240)
class SizeCommandTest {
    private static final Path MODEL = Path.of("src/test/resources/formats-v1/size-model.json");
    private static final Path DOCTOR = Path.of("src/test/resources/doctor-v1.json");
    private static final Path OLD_MODELS = Path.of("../smc/src/test/resources");

    @TempDir
    Path folder;

    private static void assertRanges(JsonNode size, String... figures) {
        for (String figure : figures) {
            assertThat(size.at("/" + figure + "/value").asDouble())
                    .as(figure)
                    .isPositive()
                    .isBetween(
                            size.at("/" + figure + "/low").asDouble(),
                            size.at("/" + figure + "/high").asDouble());
        }
    }

    @Test
    @Tag("slow")
    void itMeasuresMosquittoUnderTheCapAndItsConfirmationRuns() throws IOException {
        Programs.need("mosquitto");
        Programs.needCap();
        Path out = folder.resolve("out");

        JsonNode size = Invocation.of(
                        "size --broker mosquitto --profile telemetry --clients 300 --within 500ms --max-cpu 8 --max-clients 1500 --budget 45s --json --out {}",
                        out)
                .json(ExitCode.DONE);

        assertRanges(size, "cores", "memoryBytes", "clientsPerCore");
        assertThat(size.get("singleThreaded").asBoolean()).isTrue();
        assertThat(size.at("/memoryCosts/connection").asDouble()).isBetween(200.0, 10_000.0);
        SizeRecording recording = SizeRecording.read(out.resolve(SizeRecording.FILE));
        assertThat(recording.series())
                .allSatisfy(series -> assertThat(series.cap().percent()).isBetween(1.0, 8.0));
        // The governor may raise a quota to three times the cap, and each period that a reading touches has its own.

        assertThat(recording.series(CpuSeries.Purpose.MAIN).orElseThrow().readings())
                .allSatisfy(reading -> assertThat(reading.cpuMs())
                        .isBetween(10 * reading.seconds(), 3 * 8 * (Math.ceil(10 * reading.seconds()) + 1)));
        assertThat(Invocation.of("size {} --json", out).json(ExitCode.DONE).get("cores"))
                .isEqualTo(size.get("cores"));
        String confirm =
                size.get("confirm").asText().replace("'", "").replaceFirst("brokercast (.*) --require.*", "$1");
        assertThat(Invocation.of(confirm + " --duration 1s --warmup 1s --json")
                        .json(ExitCode.DONE)
                        .get("connected")
                        .asInt())
                .isEqualTo(300);
    }

    @Test
    @Tag("slow")
    void aModelAnswersAgainAndKnowsThatQos2LargerPayloadsAndTlsCostMore() throws IOException {
        String ask = "size {} --clients 2000 --json";
        JsonNode usual = Invocation.of(ask, MODEL).json(ExitCode.DONE);

        assertRanges(usual, "cores", "memoryBytes", "clientsPerCore");
        JsonNode released =
                new ObjectMapper().readTree(MODEL.resolveSibling("size.json").toFile());
        assertThat(usual.fieldNames()).toIterable().containsAll(released::fieldNames);
        assertThat(usual.get("confirm").asText())
                .matches(
                        "brokercast load --broker mosquitto .* --clients 2000 --cpu \\d+ --fixed-quota --require 'p99<50ms'");
        for (String change : List.of(" --qos 2", " --payload 30000", " --tls")) {
            assertThat(Invocation.of(ask + change, MODEL)
                            .json(ExitCode.DONE)
                            .at("/clientsPerCore/value")
                            .asDouble())
                    .as(change)
                    .isLessThan(0.9 * usual.at("/clientsPerCore/value").asDouble());
        }
    }

    @Test
    void aFleetPastOneCoreIsToldThatMosquittoCannotCarryIt() throws IOException {
        Path out = folder.resolve("out");
        Invocation run = Invocation.of("size {} --clients 1000000 --out {}", MODEL, out);

        assertThat(run.exitCode()).as(run.err()).isEqualTo(ExitCode.DONE);
        assertThat(run.out())
                .contains(
                        "more cores do not help it",
                        "One broker cannot carry this fleet",
                        "an extrapolation",
                        "--find-max clients");
        assertThat(Files.readString(out.resolve("report.html"))).contains("One broker cannot carry this fleet");
        assertThat(Profile.read(out.resolve("profile.yaml")))
                .isEqualTo(Forecaster.read(MODEL).profile());
    }

    @Test
    void advisesWhatItsNextCommandTries() {
        Invocation run = Invocation.of("size {} --clients 5000", MODEL);

        assertThat(run.out())
                .contains(
                        "To be safe, give it 0.36 cores and 34 MB.",
                        "includes 20 MB that the kernel",
                        "--clients 5000 --cpu 36 ");
    }

    /** 400,000 chargers send 40,000 reports a second of about 400 bytes on the wire, and a tenth of them get 200 KB. */
    @Test
    void aFleetWithStreamsGetsATableToBuyFromAndACommandThatThisMachineCanRun() throws IOException {
        JsonNode size = Invocation.of(
                        "size {} --profile chargers --clients 400001 --require commands.roundTrip.p99<5s --outage 100s --json",
                        MODEL)
                .json(ExitCode.DONE);

        assertThat(size.at("/outage/queuedMessages").asInt()).isEqualTo(2000 + 40_000);
        assertThat(size.at("/outage/stormMessages").asInt()).isEqualTo(4_000_000 + 2 * 400_000 + 2000);
        assertThat(size.at("/buy/nodes").asInt()
                        * size.at("/buy/memoryBytesEach").asDouble())
                .isGreaterThan(size.at("/memoryBytes/high").asDouble() + 40_000.0 * 204_800);
        assertThat(size.at("/buy/network/inBytesPerSecond").asDouble()).isBetween(40_000.0 * 390, 40_000.0 * 500);
        String confirm = size.get("confirm").asText();
        assertThat(confirm).endsWith("'commands.roundTrip.p99<5000ms'");
        assertThat(Integer.parseInt(confirm.replaceFirst(".*--clients (\\d+) .*", "$1")))
                .isLessThan(ClientLimit.ofFiles().clients());
    }

    /** The model's own machine has a reference of 108.9. */
    private Path machine(double referenceMicros) throws IOException {
        ObjectNode saved = (ObjectNode) new ObjectMapper().readTree(DOCTOR.toFile());
        return Files.writeString(
                folder.resolve("doctor.json"),
                saved.put("referenceMicros", referenceMicros).toString());
    }

    @Test
    void aMachineThatIsHalfAsFastDoesTwiceTheWorkInTheSameMemoryAndItsReportSaysSo() throws IOException {
        Path out = folder.resolve("out");
        String ask = "size {} --clients 5000 --json";
        JsonNode here = Invocation.of(ask, MODEL).json(ExitCode.DONE);
        JsonNode there = Invocation.of(ask + " --machine {} --out {}", MODEL, machine(217.8), out)
                .json(ExitCode.DONE);

        assertThat(there.at("/otherMachine/slowness").asDouble()).isEqualTo(2);
        assertThat(here.get("cpuUse").properties())
                .isNotEmpty()
                .allSatisfy(
                        use -> assertThat(there.at("/cpuUse/" + use.getKey()).asDouble())
                                .isCloseTo(2 * use.getValue().asDouble(), within(1e-5)));
        assertThat(there.at("/cores/value").asDouble() / here.at("/cores/value").asDouble())
                .isBetween(1.5, 2.1);
        assertThat(there.at("/clientsPerCore/high").asDouble()
                        / there.at("/clientsPerCore/low").asDouble())
                .isGreaterThan(1.1
                        * here.at("/clientsPerCore/high").asDouble()
                        / here.at("/clientsPerCore/low").asDouble());
        assertThat(there.get("memoryBytes")).isEqualTo(here.get("memoryBytes"));
        assertThat(SizeDocument.read(out).report().answer().answer()).contains("5,000 clients on the other machine");
    }

    @Test
    void anotherMachineNeedsTheSpeedOfBoth() throws IOException {
        String ask = "size {} --clients 500 --within 50ms --machine {}";

        Invocation.of(ask, MODEL, DOCTOR)
                .assertRefused(ExitCode.BAD_INPUT, "doctor-v1.json has no usable 'referenceMicros'");
        Invocation.of(ask, MODEL, machine(0)).assertRefused(ExitCode.BAD_INPUT, "has no usable 'referenceMicros'");
        Invocation.of(ask, MODEL, MODEL).assertRefused(ExitCode.BAD_INPUT, "is not a brokercast-doctor file");
        Invocation.of(ask, OLD_MODELS.resolve("queue-v1.json"), machine(50))
                .assertRefused(ExitCode.BAD_INPUT, "how fast its own machine was");
    }

    @Test
    void aRequirementThatNoFleetMeetsFails() throws IOException {
        JsonNode size = Invocation.of("size {} --within 1us --json", MODEL).json(ExitCode.FAILS);

        assertThat(size.get("cores").isNull()).isTrue();
    }

    @Test
    @Tag("slow")
    void aModelOfTheReleaseTellsTheCoresAndSaysThatItKnowsNoMemory() throws IOException {
        JsonNode size = Invocation.of("size {} --clients 500 --within 50ms --json", OLD_MODELS.resolve("queue-v1.json"))
                .json(ExitCode.DONE);

        assertRanges(size, "cores", "clientsPerCore");
        assertThat(size.get("memoryBytes").isNull()).isTrue();
        assertThat(size.get("assumptions").toString()).contains("knows nothing of memory");
    }

    @Test
    void forecastAnswersWhatIfTheFleetMovesToQos2() throws IOException {
        String ask = "forecast {} --cpu 100 --clients 15000 --within 50ms --epsilon 0.3 --delta 0.1 --json";

        assertThat(Invocation.of(ask, MODEL)
                        .json(ExitCode.DONE)
                        .at("/forecasts/0/probability")
                        .asDouble())
                .isGreaterThan(0.9);
        assertThat(Invocation.of(ask + " --qos 2", MODEL)
                        .json(ExitCode.DONE)
                        .at("/forecasts/0/probability")
                        .asDouble())
                .isLessThan(0.1);
    }

    private Path fleet(String stages, String devices, String backend) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, "fleet", ".yaml"), """
                stages: [%s]
                groups:
                  - {name: devices, count: 1000, stay: true, rate: 1/s, topic: "d/{client}", %s}
                  - {name: backend, count: 1, listen: true, filters: ["d/+"], %s}
                """.formatted(stages, devices, backend));
    }

    @Test
    void forecastAndCapacityAnswerForThePeakAndSaySo() throws IOException {
        Path steady = fleet("", "", "fixed: true");
        Path spiking = fleet("{hold: 5s}, {spike: 5s, to: 400%}", "", "fixed: true");
        String rough = " --profile {} --cpu 100 --within 50ms --epsilon 0.3 --delta 0.3";

        assertThat(Invocation.of("forecast {} --clients 10000" + rough, MODEL, spiking)
                        .out())
                .contains("about 0 %", "for the peak of the profile's stages", "400 % of its rates", "4 a second");
        JsonNode peak =
                Invocation.of("capacity {} --json" + rough, MODEL, spiking).json(ExitCode.DONE);
        JsonNode usual =
                Invocation.of("capacity {} --json" + rough, MODEL, steady).json(ExitCode.DONE);
        assertThat(peak.at("/peak/level").asDouble()).isEqualTo(4);
        assertThat(usual.has("peak")).isFalse();
        assertThat(usual.get("clients").asDouble() / peak.get("clients").asDouble())
                .isBetween(3.0, 4.5);
    }

    @Test
    @Tag("slow")
    void theSavedSizeHasThePeakTheRetainedMessagesAndTheWarnings() throws IOException {
        Path out = folder.resolve("out");
        Path fleet = fleet(
                "{spike: 5s, to: 200%}, {drop: 10%}, {hold: 5s}",
                "payload: 20000, message: {retain: true}", "fixed: true, connection: {readRate: 10/s}");

        Invocation run = Invocation.of("size {} --profile {} --clients 3001 --out {}", MODEL, fleet, out);

        JsonNode size = new ObjectMapper().readTree(out.resolve("size.json").toFile());
        assertThat(size.at("/memoryBytes/value").asDouble()).isBetween(3000 * 20_000.0, 9e7);
        assertThat(size.get("dropCores").asDouble()).isPositive();
        assertThat(size.get("warnings").toString()).contains("readRate");
        assertThat(Files.readString(out.resolve("summary.md"))).contains("Warnings", "readRate");
        assertThat(run.out()).contains("200 % of its rates", "retained messages", "readRate");
        assertThat(Profile.read(out.resolve("profile.yaml"))).isEqualTo(Profile.read(fleet));
    }

    @Test
    void aBackEndIsNotMultipliedUnasked() throws IOException {
        Path open = fleet("", "", "");
        String forecast = "forecast {} --profile {} --within 50ms --epsilon 0.4 --delta 0.4 --clients ";

        for (String words : List.of("size {} --profile {}", "capacity {} --profile {} --within 1s", forecast + 5000)) {
            Invocation.of(words, MODEL, open).assertRefused(ExitCode.BAD_INPUT, "fixed: true");
        }
        assertThat(Invocation.of(forecast + 1001, MODEL, open).exitCode()).isEqualTo(ExitCode.DONE);
    }

    @Test
    void aDropIsRefusedWhereItWouldBeLeftOut() throws IOException {
        Path fleet = fleet("{drop: 30%}, {hold: 5s}", "", "fixed: true");

        Invocation.of("forecast {} --profile {} --clients 5 --within 1s", OLD_MODELS.resolve("linear-v1.json"), fleet)
                .assertRefused(ExitCode.BAD_INPUT, "--model queue");
        Invocation.of("capacity {} --profile {} --within 1s --broker mosquitto", MODEL, fleet)
                .assertRefused(ExitCode.BAD_INPUT, "drop no clients");
    }

    @Test
    @Tag("slow")
    void aBrokerThatLowersTheQosGetsNoSize() throws IOException {
        Programs.need("mosquitto");
        Path config = Files.writeString(
                folder.resolve("low.conf"), "listener {port} {bind}\nallow_anonymous true\nmax_qos 0\n");

        Invocation.of(
                        "size --broker mosquitto --broker-config {} --profile telemetry --qos 2 --clients 300 --within 1s --max-cpu none",
                        config)
                .assertRefused(ExitCode.BAD_INPUT, "at most QoS 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            size --clients 5 --within 1s                                                      | either a broker
            size --broker mosquitto --clients 5 --within 1s                                   | --profile
            size --broker mosquitto --profile telemetry --within 1s                           | --clients
            size --broker mosquitto --profile telemetry --clients 5                           | --within
            size --broker mosquitto --profile telemetry --clients 5 --within 1s --cpu 5       | --max-cpu
            size --broker mosquitto --profile telemetry --clients 3000000 --within 1s         | 2000000
            size --broker mqtt://127.0.0.1:1 --profile telemetry --clients 5 --within 1s      | start the broker itself
            size ../smc/src/test/resources/queue-v1.json --clients 5 --within 1s --tls        | what TLS costs
            size src/test/resources/formats-v1/size-model.json --out src                      | not empty
            size src/test/resources/formats-v1/size-model.json --memory 20m                   | --memory has no effect
            size src/test/resources/formats-v1/size-model.json --budget 1m --username me      | --budget and --username have no effect
            size --broker mosquitto --profile telemetry --cpu-period 20ms                     | --cpu-period has no effect
            size ../smc/src/test/resources/queue-v1.json --clients 5 --within 1s --payload 99 | --payload has no effect
            forecast ../smc/src/test/resources/linear-v1.json --clients 5 --within 1s --qos 2 | --qos has no effect
            capacity ../smc/src/test/resources/queue-v1.json --within 1s --payload 99         | --payload has no effect
            capacity ../smc/src/test/resources/queue-v1.json --within 1s --out x --memory 9m  | --out and --memory have no effect
            predict ../smc/src/test/resources/linear-v1.json --seed 3                         | --seed has no effect
            train rec --model linear --dropout 0 --out model.json                             | need --model mlp
            run --broker mosquitto --qos 2                                                    | that --profile names
            load --broker docker:emqx --tls --publishers 1                                    | does not apply to a container
            """)
    void aQuestionThatCannotBeAnsweredIsRefusedWithItsRemedy(String words, String message) {
        Invocation.of(words).assertRefused(ExitCode.BAD_INPUT, message);
    }
}
