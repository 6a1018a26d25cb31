package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.app.campaign.CampaignText;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.app.campaign.Source;
import org.brokercast.app.console.ExitCode;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.check.result.Counterexample;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.model.cost.Regression;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.queue.QueueModel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of release 9f96ecf open whole: each value in the file is still there after reading. */
class FormatsTest {
    private static final Path FIXTURES = Path.of("src/test/resources/formats-v1");

    private static Path fixture(String module, String name) {
        return Path.of("..", module, "src/test/resources", name);
    }

    /** Some of the types are package-private, so all go by name. */
    private static Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName("org.brokercast." + name);
    }

    private static JsonNode stored(Path file, String format) {
        return Documents.readVersioned(file, "brokercast-" + format, 1, JsonNode.class);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            recording,       model.recording.Manifest,         model, recording-v1/manifest.json
            cost-model,      model.cost.StoredModel,           smc,   queue-v1.json
            campaign,        app.campaign.ResultFolder$Stored, app,   campaign-v1/campaign.json
            campaign,        app.campaign.ResultFolder$Stored, app,   thesis-v1/campaign.json
            cell,            app.campaign.CellResult,          app,   campaign-v1/cells/1-mosquitto-cpu-5-repeat-1/cell.json
            results,         app.campaign.results.Results,               app,   campaign-v1/results.json
            thesis,          app.thesis.Reproduction,          app,   formats-v1/thesis-results.json
            dataset,         app.thesis.Study,                 app,   thesis-v1/cells/1-mosquitto-cpu-none-repeat-1/dataset.json
            cep-experiment,  cep.experiment.Design,            app,   cep-v1/experiment.json
            cep-measurement, cep.experiment.Measurement,       app,   cep-v1/measurements/configuration-001-repeat-1.json
            cep-model,       cep.predict.NodeModel,            app,   cep-v1/model.json
            cep-results,     cep.experiment.Analysis,          app,   formats-v1/cep-results.json
            cep-shedding,    cep.experiment.Burst$Result,      app,   formats-v1/shedding.json
            cep-orders,      cep.node.Node$Orders,             app,   formats-v1/orders.json
            size-recording,  model.recording.SizeRecording,    app,   formats-v1/size-recording.json
            cost-model,      model.cost.StoredModel,           app,   formats-v1/size-model.json
            """)
    void aStoredDocumentOpensWhole(String format, String type, String module, String name) throws Exception {
        Path file = fixture(module, name);
        assertWhole(stored(file, format), Documents.readVersioned(file, "brokercast-" + format, 1, type(type)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"queue", "linear", "linear-raw", "mlp", "mlp-sequence", "gru"})
    void theParametersOfEachKindOfModelOpenWhole(String kind) throws IOException {
        JsonNode parameters =
                stored(fixture("smc", kind + "-v1.json"), "cost-model").get("parameters");
        Class<?> type = kind.equals("queue") ? QueueModel.class : Regression.class;
        assertWhole(parameters, Documents.fromTree(parameters, type, kind));
    }

    @Test
    void theParametersThatSizeLearnedOpenWhole() throws IOException {
        JsonNode parameters =
                stored(FIXTURES.resolve("size-model.json"), "cost-model").get("parameters");

        assertWhole(parameters, Documents.fromTree(parameters, QueueModel.class, "size"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"counterexample-v1.json", "counterexample-v2.json"})
    void aCounterexampleAndItsStepsOpenWhole(String name) throws Exception {
        Path file = fixture("check", name);
        ObjectNode written = (ObjectNode) new ObjectMapper().readTree(file.toFile());
        assertWhole(written.put("version", 2), Counterexample.read(file));
        JsonNode steps = written.get("steps");
        assertThat(steps).isNotEmpty();
        for (JsonNode step : steps) {
            assertWhole(step, Documents.fromTree(step, type("check.scenario.ScenarioStep"), "A step"));
        }
    }

    @Test
    void everyCellOfARecordingsLogSurvivesAnExport(@TempDir Path out) throws IOException {
        Path recording = fixture("model", "recording-v1");
        Invocation.of("export {} --out {} --json", recording, out).json(ExitCode.DONE);
        List<NamedCsvRecord> written = rows(recording.resolve("operations.csv"));
        List<NamedCsvRecord> exported = rows(out.resolve("operations.csv"));
        assertThat(exported).isNotEmpty().hasSameSizeAs(written);
        for (int i = 0; i < written.size(); i++) {
            Map<String, String> cells = new HashMap<>(written.get(i).getFieldsAsMap());
            // Time is worked out again from Start, which rounds it.
            assertThat(Instant.parse(exported.get(i).getField("Time")))
                    .isCloseTo(Instant.parse(cells.remove("Time")), within(1, ChronoUnit.MICROS));
            assertThat(exported.get(i).getFieldsAsMap()).containsAllEntriesOf(cells);
        }
        assertThat(Recording.open(recording).cpuMsByTime())
                .hasSameSizeAs(rows(recording.resolve("usage.csv")))
                .containsEntry(560.5594, 560.2351);
    }

    private static List<NamedCsvRecord> rows(Path file) throws IOException {
        try (CsvReader<NamedCsvRecord> csv = CsvReader.builder().ofNamedCsvRecord(file)) {
            return csv.stream().toList();
        }
    }

    /** The JSON file beside each YAML file holds what the release made of it. */
    @ParameterizedTest
    @ValueSource(strings = {"profile", "broker", "campaign", "scenario"})
    void aUsersFileMeansWhatItMeant(String kind) throws IOException {
        assertWhole(new ObjectMapper().readTree(FIXTURES.resolve(kind + ".json").toFile()), meaning(kind));
    }

    static Object meaning(String kind) {
        Path file = FIXTURES.resolve(kind + ".yaml");
        return switch (kind) {
            case "profile" -> Profile.read(file);
            case "broker" -> Documents.readYaml(file, BrokerEntry.class);
            case "scenario" -> Topology.read(file.toString());
            default ->
                Lineup.of(Documents.readYaml(file, CampaignText.class), new Source(file, null, Map.of(), Map.of()))
                        .campaign();
        };
    }

    private static void assertWhole(JsonNode file, Object read) throws IOException {
        Map<String, String> kept = values(new ObjectMapper().readTree(Documents.toJson(read)));
        assertThat(values(file))
                .isNotEmpty()
                .allSatisfy((path, value) -> assertThat(kept.get(path)).as(path).isEqualTo(value));
    }

    private static Map<String, String> values(JsonNode document) throws IOException {
        Map<String, String> values = new HashMap<>();
        try (JsonParser parser = document.traverse()) {
            while (parser.nextToken() != null) {
                if (parser.currentToken().isScalarValue() && !parser.hasToken(JsonToken.VALUE_NULL)) {
                    values.put(parser.getParsingContext().pathAsPointer().toString(), parser.getText());
                }
            }
        }
        return values;
    }
}
