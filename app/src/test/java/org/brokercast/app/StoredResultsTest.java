package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.FileUtils;
import org.brokercast.app.campaign.CampaignText;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.Source;
import org.brokercast.app.console.ExitCode;
import org.brokercast.cep.experiment.Analysis;
import org.brokercast.cep.experiment.Design;
import org.brokercast.cep.experiment.Equipment;
import org.brokercast.cep.experiment.Experiment;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.folder.WorkFolder;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is stored is neither mixed with another set-up nor replaced unasked. */
@Timeout(120)
class StoredResultsTest {
    private static final Path STORED = Path.of("src/test/resources");
    private static final String CEP =
            "cep run --rates 300 --balances 1 --duration 0.2s --node-cpu none --warmup 1ms --json --broker mosquitto --out {}";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                CEP,
                "run thesis --broker mosquitto --cpu none --out {}",
                "run ../src/examples/campaign.yaml --broker mosquitto --cpu none --out {}"
            })
    void aRunThatFindsItsFolderInUseWritesNothing(String command) {
        try (WorkFolder first = WorkFolder.lock(folder)) {
            CompletableFuture.supplyAsync(() -> Invocation.of(command, first.path()), task -> new Thread(task).start())
                    .join()
                    .assertRefused(ExitCode.BAD_INPUT, "Another run is writing");
        }

        assertThat(folder.toFile().list()).containsExactly(WorkFolder.LOCK);
    }

    @Test
    void anExperimentKeepsItsBrokersConfigurationAndResumesOnNoOther() throws IOException {
        Programs.need("mosquitto");
        Path config = Files.writeString(
                folder.resolve("m.conf"), "listener {port} {bind}\nallow_anonymous true\n# swordfish\n");
        Path out = folder.resolve("out");
        Invocation.of(CEP + " --broker-config {}", out, config).json(ExitCode.DONE);
        String design = Files.readString(out.resolve("experiment.json"));
        Files.writeString(config, "max_queued_messages 1\n", StandardOpenOption.APPEND);

        Invocation.of(CEP + " --broker-config {} --repeats 2", out, config)
                .assertRefused(ExitCode.BAD_INPUT, "has changed");

        assertThat(out.resolve("experiment.json")).hasContent(design).content().doesNotContain("swordfish");
        assertThat(out.resolve("report.html"))
                .content()
                .contains("<pre>listener {port} {bind}\nallow_anonymous true</pre>");
    }

    @Test
    void anExperimentThatWasStoredWithoutItsEquipmentResumes() throws IOException {
        FileUtils.copyDirectory(STORED.resolve("cep-v1").toFile(), folder.toFile());
        Design stored = Experiment.open(folder).design();

        assertThat(Experiment.claim(folder, stored.on(new Equipment(BrokerEntry.of("embedded"), "any", Map.of(), null)))
                        .design())
                .isEqualTo(stored);
    }

    @Test
    void aReportOnAnExperimentShowsTheStoredScoresAndKeepsTheModel() throws IOException {
        Path stored = STORED.resolve("cep-v1");
        FileUtils.copyDirectory(stored.toFile(), folder.toFile());
        // No training would give these scores.
        ObjectNode results = new ObjectMapper()
                .createObjectNode()
                .put("format", "brokercast-cep-results")
                .put("version", 1);
        results.putArray("models").add(Documents.toTree(new Analysis.Score("node", 0.125, 0.25, null, 1, 2)));
        results.putObject("surfaces");
        results.putArray("cautions");
        ArrayNode runs = results.putArray("runs");
        Design design = Experiment.open(folder).design();
        for (int i = 0; i < 15; i++) {
            runs.addObject()
                    .put("configuration", i + 1)
                    .put("repeat", 1)
                    .put("rate", design.rates().get(i / 3))
                    .put("balance", design.balances().get(i % 3))
                    .set(
                            "measured",
                            new ObjectMapper()
                                    .readTree(folder.resolve(Units.format(
                                                    "measurements/configuration-%03d-repeat-1.json", i + 1))
                                            .toFile()));
        }
        Documents.write(folder.resolve("results.json"), results);

        for (String command : List.of("report {} --json", "report {} --json --out {}")) {
            assertThat(Invocation.of(command, folder, folder.resolve("copy"))
                            .json(ExitCode.DONE)
                            .get("models"))
                    .isEqualTo(results.get("models"));
        }

        assertThat(folder.resolve("model.json")).hasSameBinaryContentAs(stored.resolve("model.json"));
        assertThat(Documents.toTree(NodeModel.read(folder.resolve("copy"))))
                .isEqualTo(Documents.toTree(NodeModel.read(stored)));
    }

    @Test
    void shardsOfTheThesisOnDifferentBrokersAreNotMerged() throws IOException {
        Path one = thesisShard("one", 1, "same");

        assertThat(Invocation.of("report {} {} --json", one, thesisShard("two", 2, "same"))
                        .out())
                .contains("\"repeat\" : 2");
        Invocation.of("report {} {}", one, thesisShard("other", 2, "rebuilt"))
                .assertRefused(ExitCode.BAD_INPUT, "of mosquitto differs between the shards");
    }

    @Test
    void aShardOfTheThesisJoinsNoFolderOfAnotherBroker() throws IOException {
        Programs.need("mosquitto");
        Path file =
                Files.writeString(folder.resolve("t.yaml"), "brokers: [mosquitto]\nrepeats: 2\nthesis: {scale: 0.02}");
        Path out = thesisShard("out", 1, "rebuilt");
        Files.delete(out.resolve("campaign.json"));
        ResultFolder.claim(
                out,
                Lineup.of(Documents.readYaml(file, CampaignText.class), new Source(file, null, Map.of(), Map.of()))
                        .campaign());

        Invocation.of("run {} --shard 2/2 --out {}", file, out)
                .assertRefused(ExitCode.BAD_INPUT, "of mosquitto has changed");
    }

    /** The stored thesis campaign, as one of two repeats. */
    private Path thesisShard(String name, int repeat, String fingerprint) throws IOException {
        Path stored = STORED.resolve("thesis-v1");
        String cell = "cells/1-mosquitto-cpu-none-repeat-";
        JsonNode campaign =
                new ObjectMapper().readTree(stored.resolve("campaign.json").toFile());
        campaign.withObjectProperty("campaign").put("repeats", 2);
        ObjectNode dataset = (ObjectNode) new ObjectMapper()
                .readTree(stored.resolve(cell + "1/dataset.json").toFile());
        dataset.put("fingerprint", fingerprint).withObjectProperty("cell").put("repeat", repeat);
        Path shard = folder.resolve(name);
        Documents.write(shard.resolve("campaign.json"), campaign);
        Documents.write(shard.resolve(cell + repeat + "/dataset.json"), dataset);
        return shard;
    }
}
