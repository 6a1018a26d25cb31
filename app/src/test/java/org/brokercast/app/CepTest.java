package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.brokercast.app.cep.CepReport;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.cep.experiment.Analysis;
import org.brokercast.cep.experiment.Experiment;
import org.brokercast.cep.node.Line;
import org.brokercast.cep.predict.Form;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Progress;
import org.brokercast.model.document.Documents;
import org.brokercast.model.workload.Profile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CepTest {
    private static final Path STORED = Path.of("src/test/resources/cep-v1");
    private static final String QUICK = " --node-cpu none --warmup 1ms --json";

    @TempDir
    Path folder;

    @Test
    void eventsFlowThroughTwoNodesAndEveryDropIsCounted() throws IOException {
        Path scenario = Files.writeString(folder.resolve("s.yaml"), """
                producers: [{to: pairs, rates: {0: 100}}, {to: slow, rate: 200}, {to: halved, rate: 400}]
                operators:
                  - {name: pairs, subOperators: [{and: [0, 0], window: 1m, emits: 7, to: [fours]}]}
                  - {name: fours, subOperators: [{sequence: [7, 7], window: 1m, to: [out]}]}
                  - {name: slow, queue: 5, subOperators: [{and: [0], window: 1s, delay: {mean: 20ms}}]}
                  - {name: halved, keep: 0.5, subOperators: [{and: [0], window: 1s}]}
                sinks: [out]
                nodes: [{name: a, operators: [pairs, slow, halved]}, {name: b, operators: [fours]}]
                """);
        Path out = folder.resolve("out");

        JsonNode run = Invocation.of("cep run {} --plan plain --duration 2s --out {}" + QUICK, scenario, out)
                .json(0)
                .at("/runs/0/measured");

        JsonNode operators = run.get("operators");
        assertThat(operators.at("/0/complexEvents").asInt()).isBetween(80, 100);
        assertThat(run.at("/sinks/out").asInt()).isBetween(30, 50);
        assertThat(operators.at("/2/processingMs").asDouble()).isGreaterThanOrEqualTo(20);
        assertThat(operators.at("/2/fates/overflow").asInt()).isGreaterThan(250);
        assertThat(operators.at("/3/fates/shed").asInt()).isBetween(330, 470);
        List<String> rows = Files.readAllLines(out.resolve("events/configuration-001-repeat-1.csv"));
        assertThat(rows.get(0)).contains("WaitingMs,ProcessingMs", "pairs.Rate,pairs.Balance,pairs.Rate0");
        assertThat(rows).filteredOn(row -> row.contains(",slow,")).hasSize(400);
    }

    @Test
    void anExperimentResumesAndRefusesAnotherDesign() throws IOException {
        Programs.need("mosquitto");
        String command = "cep run --broker mosquitto --rates 300 --balances 1,6 --duration 0.5s --out {}" + QUICK;
        Invocation.of(command, folder).json(0);
        Path kept = folder.resolve("measurements/configuration-001-repeat-1.json");
        String before = Files.readString(kept);
        Files.delete(folder.resolve("measurements/configuration-002-repeat-1.json"));

        Invocation again = Invocation.of(command, folder);

        JsonNode runs = again.json(0).get("runs");
        assertThat(again.err()).contains("Running 1 configuration ");
        assertThat(kept).hasContent(before);
        assertThat(runs.at("/1/measured/operators/0/partialMatches").asDouble())
                .isGreaterThan(
                        5 * runs.at("/0/measured/operators/0/partialMatches").asDouble());
        assertThat(Invocation.of("report {} --json", folder).json(0).get("runs"))
                .isEqualTo(runs);
        Invocation.of(command + " --seed 2", folder).assertRefused(2, "differs in seed");
    }

    @Test
    void aNodeIsFedByAUsersOwnTopics() throws Exception {
        Programs.need("mosquitto");
        BlockingQueue<String> alerts = new LinkedBlockingQueue<>();
        BrokerEntry.Resolved mosquitto = BrokerEntry.resolve("mosquitto", Map.of(), Map.of());
        try (Bench bench = Bench.open(
                        mosquitto.spec(),
                        Settings.usual(mosquitto, Profile.DEFAULT).withMostWarmup(Duration.ZERO),
                        Preparation.BARE,
                        folder,
                        Progress.SILENT);
                Line user = new Line(
                        bench.dialer(),
                        Protocol.V5,
                        List.of("plant/cep/events/alerts"),
                        (topic, payload) -> alerts.add(payload.toString(StandardCharsets.US_ASCII)))) {
            CompletableFuture<Invocation> node = CompletableFuture.supplyAsync(
                    () -> Invocation.of(
                            "cep node ../src/examples/doors.yaml edge --duration 2s --node-cpu none --json --broker "
                                    + bench.broker().endpoint()),
                    task -> new Thread(task).start());
            while (!node.isDone()) {
                Stream.of("doors/1", "motion/hall", "motion/hall", "cep/events/repeated")
                        .forEach(topic -> user.publish("plant/" + topic, new byte[] {'x'}));
                Thread.sleep(100);
            }

            Promises.assertKept("cep node", node.get().json(0));
            JsonNode counts = node.get().json(0).get("operators");
            assertThat(counts.at("/intrusion/complexEvents").asInt()).isPositive();
            assertThat(counts.at("/repeated/unreadable").asInt()).isPositive();
            assertThat(alerts.poll()).matches("0,\\d+,\\d{16}");
        }
    }

    @Test
    void theFolderOfABurstIsReportedWithItsVerdict() throws IOException {
        Path stored = Path.of("src/test/resources/formats-v1/shedding.json");
        ObjectNode result = (ObjectNode) new ObjectMapper().readTree(stored.toFile());

        for (boolean held : List.of(true, false)) {
            result.withObject("/model").put("held", held);
            Documents.write(folder.resolve("shedding.json"), result);

            assertThat(Invocation.of("report {} --json", folder)
                            .json(held ? 0 : 1)
                            .get("capacity"))
                    .isEqualTo(result.get("capacity"));
            assertThat(folder.resolve("summary.md"))
                    .content()
                    .contains("shedder " + (held ? "held" : "missed") + " that bound");
            assertThat(Files.readString(folder.resolve("junit.xml")).contains("<failure"))
                    .isEqualTo(!held);
        }
    }

    @Test
    @Tag("slow")
    void aStoredGridIsScoredAndItsModelSeesTheInterference() throws IOException {
        Analysis analysis = Analysis.of(Experiment.open(STORED), folder, List.of(Form.NETWORK), Progress.SILENT);
        ReportFiles.write(new CepReport(analysis).saved(folder), folder);
        JsonNode models = Documents.toTree(analysis).get("models");

        Map<String, JsonNode> byName = new HashMap<>();
        models.forEach(model -> byName.put(model.get("name").asText(), model));
        assertThat(byName).containsKeys("linear", "polynomial 10", "node");
        assertThat(byName.get("2-7-1 sigmoid").get("r2").asDouble())
                .isGreaterThan(0.9)
                .isGreaterThan(byName.get("2-7-1 sigmoid").get("r2HeldOut").asDouble());
        assertThat(folder.resolve("report.html")).content().contains("table 5.1", "table 6.1", "0.9864");
        for (Path model : List.of(STORED, folder)) {
            double calm = Invocation.of("cep predict {} 17,17,17 17,17,17 --json", model)
                    .json(0)
                    .at("/operators/1/processingMs")
                    .asDouble();
            JsonNode busy = Invocation.of("cep predict {} 950,25,25 17,17,17 17,17,17 --json", model)
                    .json(0);
            assertThat(busy.at("/operators/2/processingMs").asDouble()).isGreaterThan(calm + 3);
            assertThat(busy.get("warnings").toString()).contains("the number of operators");
        }
        Invocation.of("cep predict {} 1,2", STORED).assertRefused(2, "must be 3 rates");
    }
}
