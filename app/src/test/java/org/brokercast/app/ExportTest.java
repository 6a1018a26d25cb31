package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class ExportTest {
    private static final Path RECORDING = Path.of("../model/src/test/resources/recording-v1");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"tidy,operations.csv", "clients,."})
    void anExportIsDescribedAsItsRecordingIs(String format, String logs) throws IOException {
        Invocation.of("export {} --format " + format + " --out {} --json", RECORDING, folder)
                .json(ExitCode.DONE);

        assertThat(describe(folder.resolve(logs)))
                .isNotEmpty()
                .usingRecursiveComparison()
                .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-9, Double.class)
                .isEqualTo(describe(RECORDING));
    }

    private static Map<?, ?> describe(Path rows) throws IOException {
        return new ObjectMapper()
                .convertValue(
                        Invocation.of("describe {} --json", rows)
                                .json(ExitCode.DONE)
                                .path("operations"),
                        Map.class);
    }

    @Test
    void anotherColumnCanBeLearnedAndEachRowGetsItsPrediction() throws IOException {
        Path model = folder.resolve("model.json");

        JsonNode trained = Invocation.of(
                        "train {} --model linear-raw --target msgsize --out {} --json", RECORDING, model)
                .json(ExitCode.DONE);
        Invocation.of("export {} --model {} --out {} --json", RECORDING, model, folder.resolve("out"))
                .json(ExitCode.DONE);

        assertThat(trained.path("r2").asDouble()).isCloseTo(1, within(1e-6));
        try (CsvReader<NamedCsvRecord> rows =
                CsvReader.builder().ofNamedCsvRecord(folder.resolve("out/operations.csv"))) {
            assertThat(rows.stream())
                    .isNotEmpty()
                    .allSatisfy(row -> assertThat(Double.parseDouble(row.getField("Prediction")))
                            .isCloseTo(Double.parseDouble(row.getField("MsgSize")), within(0.01)));
        }
        Invocation.of("forecast {} --clients 2 --within 5ms", model)
                .assertRefused(ExitCode.BAD_INPUT, "not the latency");
    }

    @Test
    void aModelOfTheThesisWayCannotForecast() throws IOException {
        Path model = folder.resolve("model.json");

        JsonNode trained = Invocation.of("train {} --as-thesis --log-target --out {} --json", RECORDING, model)
                .json(ExitCode.DONE);

        // The recording says nothing of two of the nine terms.
        assertThat(trained.path("coefficients")).hasSize(7);
        Invocation.of("forecast {} --clients 2 --within 5ms", model).assertRefused(ExitCode.BAD_INPUT, "--as-thesis");
    }
}
