package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(240)
class CampaignTest {
    /** Every stage, as short as it can be. */
    private static final String BRIEF = """
      profile: {think: 0..10ms}
      warmup: 0s
      record: {clients: [2, 4], duration: 2s}
      train: {model: linear, budget: 1s}
      forecast: {clients: [3], within: [50ms], budget: 200ms, test: 0s}
      rank: {clients: 2, within: 1us, duration: 1s}
      verify: {margin: 0.3, budget: 20s}
      """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "repeets: 3|line 2: unknown key 'repeets'. Did you mean 'repeats'?",
                "forecast: {witin: [5ms]}|line 2: unknown key 'witin'. Did you mean 'within'?",
                "repeats: 0|line 2: repeats must lie between",
                "requirements: [{clients: 5, witin: 50ms, probability: 0.9}]|line 2: unknown key 'witin'. Did you mean 'within'?",
                "requirements: [{clients: 5, require: ack.p99<1s}]|line 2: ack.p99<1s cannot be judged",
                "repeats: many|line 2: 'repeats' needs a whole number",
                "cpu: [none, lots]|line 2",
                "profile: telemetrie|line 2: 'telemetrie' is neither a file nor a built-in profile",
                "requirements: [{clients: 5, within: 5ms, probability: 1}]|cannot be shown",
                "requirements: [{clients: 5, within: 5ms, probability: 0.9, group: nobody}]|line 2: the profile has no group 'nobody'"
            })
    void aFaultIsNamedBeforeAnythingStarts(String line, String explanation) throws IOException {
        Path out = folder.resolve("out");

        Invocation.of("run {} --out {}", campaign("brokers: [embedded]\n" + line), out)
                .assertRefused(ExitCode.BAD_INPUT, explanation);

        assertThat(out).doesNotExist();
    }

    @Test
    void aDryRunListsTheCellsAndAUrlRunsUncappedOnly() throws IOException {
        JsonNode plan = Invocation.of(
                        "run {} --dry-run --json",
                        campaign("brokers: ['mqtt://127.0.0.1:1']\ncpu: [none, 5]\nrepeats: 3"))
                .json(ExitCode.DONE);

        assertThat(plan.path("cells"))
                .extracting(cell -> cell.path("cap").asText())
                .containsExactly("none", "none", "none");
        assertThat(plan.path("expectedSeconds").asInt()).isGreaterThan(3 * 180);
    }

    @Test
    void aFailedCellStopsNoOtherAndRunningAgainRepeatsNoFinishedOne() throws IOException {
        Programs.need("mosquitto");
        Path program =
                Files.writeString(folder.resolve("broker"), "#!/bin/sh\nPATH=$PATH:/usr/sbin exec mosquitto -p $1\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        String text = BRIEF + """
        brokers: [{name: absent, url: "mqtt://127.0.0.1:1"}, {name: mine, command: [./broker, "{port}"]}]
        repeats: 1
        requirements: [{clients: 2, within: 10s, probability: 0.5, operation: publish, lost: 0}]
        """;
        Path out = folder.resolve("out");

        JsonNode first =
                Invocation.of("run {} --out {} --json", campaign(text), out).json(ExitCode.MACHINE);
        JsonNode again =
                Invocation.of("run {} --out {} --json", campaign(text), out).json(ExitCode.MACHINE);

        assertThat(first.at("/cells/0/error").asText()).contains("connection refused");
        assertThat(first.at("/requirements/1/test/verdict").asText()).isEqualTo("holds");
        assertThat(again.at("/cells/1")).isEqualTo(first.at("/cells/1"));
        assertThat(out.resolve("junit.xml")).content().contains("tests=\"3\" failures=\"0\" errors=\"2\"");
        Invocation.of("run {} --out {} --think 5ms", campaign(text), out)
                .assertRefused(ExitCode.BAD_INPUT, "differs in profile");
        Files.writeString(program, "# rebuilt\n", StandardOpenOption.APPEND);
        Invocation.of("run {} --out {}", campaign(text), out).assertRefused(ExitCode.BAD_INPUT, "of mine has changed");
    }

    @Test
    @Tag("slow")
    void aFailedRequirementDecidesTheExitCodeOfAShardAndOfAll() throws IOException {
        Path one = folder.resolve("one");
        Path two = folder.resolve("two");
        try (DelayedBroker slow = new DelayedBroker()) {
            Path file = campaign(BRIEF + "brokers: ['" + slow.url()
                    + "']\nrepeats: 2\nrequirements: [{clients: 8, require: [session.p50<1ms, errors=0]}]");
            Invocation.of("run {} --measure-only --shard 1/2 --out {} --json", file, one)
                    .json(ExitCode.FAILS);
            Invocation.of("run {} --measure-only --shard 2/2 --out {} --json", file, two)
                    .json(ExitCode.FAILS);
        }

        JsonNode merged = Invocation.of("report {} {} --out {} --json", one, two, folder.resolve("both"))
                .json(ExitCode.FAILS);

        assertThat(Invocation.against(merged.at("/requirements/0/test")))
                .singleElement()
                .asString()
                .startsWith("session.p50<1ms fails: about 0 % of");
    }

    @Test
    @Tag("slow")
    void shardsAreReportedTogether() throws IOException {
        Programs.need("mosquitto");
        Path file = campaign(
                BRIEF
                        + "brokers: [mosquitto]\nrepeats: 2\nrequirements: [{clients: 2, require: [session.p50<10s, errors=0]}]");
        Path one = folder.resolve("one");
        Path two = folder.resolve("two");

        assertThat(Invocation.of("run {} --shard 1/2 --out {} --json", file, one)
                        .json(ExitCode.DONE)
                        .path("missing"))
                .hasSize(1);
        Invocation.of("run {} --shard 2/2 --out {} --json", file, two).json(ExitCode.DONE);
        JsonNode merged = Invocation.of("report {} {} --out {} --json", one, two, folder.resolve("both"))
                .json(ExitCode.DONE);

        assertThat(merged.at("/requirements/0/test/verdict").asText()).isEqualTo("holds");
        assertThat(merged.at("/cells/0/findings/setup/broker/configuration/mosquitto.conf")
                        .asText())
                .contains("max_inflight_messages 50");
        assertThat(folder.resolve("both/report.html")).content().contains("\nmax_inflight_messages 50\n");
        assertTheExportHoldsTheRanking(one, merged.at("/cells/0/findings"));
        assertThat(merged.path("cells"))
                .extracting(cell -> cell.at("/cell/repeat").asInt())
                .containsExactly(1, 2);
        assertThat(Invocation.of("compare {} {} --json", one, folder.resolve("both"))
                        .json(ExitCode.UNDECIDED)
                        .at("/reasons/0")
                        .asText())
                .contains("Too little data");
    }

    private void assertTheExportHoldsTheRanking(Path results, JsonNode findings) throws IOException {
        Path csv = folder.resolve("csv");
        Invocation.of("export {} --out {} --json", results, csv).json(ExitCode.DONE);
        assertThat(Invocation.of("describe {} --json", csv.resolve("ranked.csv"))
                        .json(ExitCode.DONE)
                        .at("/operations/publish/count")
                        .asInt())
                .isPositive()
                .isEqualTo(Invocation.of(
                                "describe {} --json", results.resolve("cells/1-mosquitto-cpu-none-repeat-1/ranked"))
                        .json(ExitCode.DONE)
                        .at("/operations/publish/count")
                        .asInt());
        assertThat(Files.readAllLines(csv.resolve("numbers/figures.csv")))
                .contains("mosquitto,none,1,memory,MB,"
                        + findings.at("/figures/memory").asDouble());
    }

    @Test
    void aCampaignThatOnlyMeasuresRanksTestsAndExports() throws IOException {
        Programs.need("mosquitto");
        Path out = folder.resolve("out");
        Path file = campaign(
                BRIEF
                        + "brokers: [mosquitto]\nrequirements: [{clients: 2, require: p50<10s}, {clients: 2, within: 10s, probability: 50 %}]");

        JsonNode results = Invocation.of("run {} --measure-only --repeats 1 --out {} --json", file, out)
                .json(ExitCode.DONE);

        assertThat(results.at("/requirements/0/requirement").toString())
                .isEqualTo("{\"clients\":2,\"within\":\"10s\",\"probability\":0.5,\"operation\":\"publish\"}");
        assertThat(results.at("/requirements/1/requirement/probability").asDouble())
                .isEqualTo(0.5);
        JsonNode figures = results.at("/cells/0/findings/figures");
        long publishes =
                results.at("/cells/0/findings/ranked/operations/publish/count").asLong();
        assertThat(figures.get("memory").asDouble()).isPositive();
        assertThat(figures.has("publish p50")).isEqualTo(publishes >= 20);
        assertThat(figures.has("publish p99")).isEqualTo(publishes >= 299);
        assertThat(results.at("/cells/0/findings").has("training")).isFalse();
        assertThat(Invocation.of("report {}", out).out()).contains("Every requirement holds.");
        assertThat(Invocation.of("export {} --out {} --json", out, folder.resolve("csv"))
                        .json(ExitCode.DONE)
                        .get("recordings")
                        .asInt())
                .isOne();
    }

    @Test
    void theExampleIsValid() throws IOException {
        assertThat(Invocation.of(
                                "run {} --dry-run --cpu none --broker embedded --json",
                                Path.of("../src/examples/campaign.yaml"))
                        .json(ExitCode.DONE)
                        .path("cells"))
                .hasSize(5);
    }

    private Path campaign(String text) throws IOException {
        return Files.writeString(folder.resolve("campaign.yaml"), text);
    }
}
