package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.brokercast.app.console.ExitCode;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code report}, {@code describe} and {@code export} on the folders of every command, as release cd56dc6 stored them. */
@Timeout(120)
class AnyFolderTest {
    private static final Path FIXTURES = Path.of("src/test/resources");

    @TempDir
    Path folder;

    private Path copyOf(String fixture) throws IOException {
        Path copy = folder.resolve(fixture);
        PathUtils.copyDirectory(FIXTURES.resolve(fixture), copy);
        if (fixture.equals("validation-v1")) {
            Files.copy(FIXTURES.resolve("formats-v1/validation.json"), copy.resolve("validation.json"));
        }
        return copy;
    }

    private static Map<Path, Long> files(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.collect(
                    Collectors.toMap(path -> path, path -> path.toFile().lastModified()));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    load-v1       | 0 | took 400 messages a second           | Requirements
    search-v1     | 1 | even with 2 clients                  | Latency of delivery against load
    size-v1       | 0 | needs about 12 cores                 | What uses the CPU
    check-v1      | 1 | overlap-qos                          | Rule by rule
    verify-v1     | 0 | publish                              | Latency: verify-v1
    validation-v1 | 0 | The best model, linear               | Errors of the forecasts
    campaign-v1   | 0 | Every requirement holds              | Requirements
    cep-short-v1  | 0 | perator                              | Operators on a shared node
    """)
    void aReportGivesTheStoredAnswerAndItsExitCodeInEveryForm(String fixture, int exitCode, String answer, String title)
            throws IOException {
        Path out = folder.resolve("out");

        Invocation run = Invocation.of("report {} --out {}", copyOf(fixture), out);

        assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
        assertThat(run.out()).contains(answer);
        assertThat(out.resolve("summary.md")).content().contains(answer);
        assertThat(out.resolve("report.html")).content().contains(answer, "<h2>" + title);
        assertThat(Files.readString(out.resolve("junit.xml")).contains("<failure"))
                .isEqualTo(exitCode == ExitCode.FAILS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    load-v1       | acknowledgement      | numbers/timeline.csv                      | ,measuring,21,
    size-v1       | What uses the memory | tables/01-what-uses-the-cpu.csv           | work,cores,share
    check-v1      | overlap-qos          | numbers/verdicts.csv                      | overlap-qos,fails
    verify-v1     | p99                  | operations.csv                            | publish
    validation-v1 | p99                  | tables/04-errors-of-the-forecasts.csv     | mean error
    cep-short-v1  | Configurations       | tables/01-configurations.csv              | ,
    """)
    void describeAndExportShowTheFiguresAndChangeNothing(String fixture, String described, String file, String exported)
            throws IOException {
        Path stored = copyOf(fixture);
        Map<Path, Long> before = files(stored);

        Invocation run = Invocation.of("describe {}", stored);
        Invocation.of("export {} --out {} --json", stored, folder.resolve("out"))
                .json(ExitCode.DONE);

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).contains(described);
        assertThat(folder.resolve("out").resolve(file)).content().contains(exported);
        assertThat(files(stored)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"campaign-v1", "thesis-v1"})
    void aCampaignIsDescribedByTheLatenciesOfItsCells(String fixture) throws IOException {
        assertThat(Invocation.of("describe {}", copyOf(fixture)).out())
                .containsPattern("Latency: mosquitto.*\\n=+\\n(?s).*\\npublish +\\d+");
    }

    @Test
    void aPageThatShowsMoreThanTheStoredVerdictsIsKept() throws IOException {
        Path page = Files.writeString(copyOf("check-v1").resolve("report.html"), "the first page");

        assertThat(Invocation.of("report {}", page.getParent()).out()).contains("Expected: A gets m1 at QoS 1.");
        assertThat(page).hasContent("the first page");
    }

    @ParameterizedTest
    @CsvSource({"size-v1,size.json", "validation-v1,validation.json"})
    void anAnswerThatWasCutShortStillSaysSo(String fixture, String name) throws IOException {
        Path file = copyOf(fixture).resolve(name);
        Documents.write(file, ((ObjectNode) new ObjectMapper().readTree(file.toFile())).put("stoppedEarly", true));

        assertThat(Invocation.of("report {}", file.getParent()).err()).contains("cut short");
    }

    @Test
    void twoLoadsAreComparedSideBySideWithoutAVerdict() throws IOException {
        Path first = copyOf("load-v1");
        Path second = copyOf("search-v1");

        Invocation run = Invocation.of("compare {} {}", first, second);

        assertThat(run.exitCode()).as(run.err()).isEqualTo(ExitCode.UNDECIDED);
        // Sixty deliveries are too few for a p99.
        assertThat(run.out())
                .containsPattern("p99 ms +5.65 +-")
                .containsPattern("verdict +holds +fails")
                .contains("This is no verdict", "also differ");
        Invocation.of("compare {} {}", first, copyOf("campaign-v1"))
                .assertRefused(ExitCode.BAD_INPUT, "not the folder of a load");
        Invocation.of("report {} {}", first, second).assertRefused(ExitCode.BAD_INPUT, "--out");
        assertThat(Invocation.of("report {} {} --json --out {}", first, second, folder.resolve("out"))
                        .json(ExitCode.DONE)
                        .get("loads"))
                .hasSize(2);
    }

    @Test
    void aCampaignThatHoldsItsOwnRecordingIsDescribedByThat() throws IOException {
        Path quickStart = copyOf("campaign-v1");
        Files.move(copyOf("verify-v1"), quickStart.resolve("recording"));

        assertThat(Invocation.of("describe {} --json", quickStart)
                        .json(ExitCode.DONE)
                        .at("/operations/publish/count")
                        .asInt())
                .isPositive();
    }

    @Test
    void aTestWhoseVerdictWasNotStoredSaysSo() throws IOException {
        assertThat(Invocation.of("report {}", copyOf("verify-v1")).err()).contains("but not its verdict");
    }

    @ParameterizedTest
    @ValueSource(strings = {"report {}", "export {} --json"})
    void aFolderWithoutResultsIsRefused(String words) {
        Invocation.of(words, folder).assertRefused(ExitCode.BAD_INPUT, "holds no results");
    }

    @Test
    void optionsForSingleOperationsAreRefusedWhereThereAreNone() throws IOException {
        Invocation.of("export {} --format clients --out {}", copyOf("size-v1"), folder.resolve("out"))
                .assertRefused(ExitCode.BAD_INPUT, "--format has no effect");
    }

    @Test
    void theHelpListsTheJobsThenTheStepsOfAForecastThenTheRest() {
        assertThat(Invocation.of("--help").out())
                .containsSubsequence(
                        "Jobs:",
                        "  load ",
                        "  check ",
                        "steps of a forecast",
                        "  record ",
                        "  validate ",
                        "the rest:",
                        "  report ",
                        "  doctor ");
    }
}
