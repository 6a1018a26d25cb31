package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.brokercast.app.console.ExitCode;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InitTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeBoth() throws IOException {
        for (String kind : List.of("profile", "campaign")) {
            Invocation.of("init " + kind + " --json --out {}", folder.resolve(kind + ".yaml"))
                    .json(ExitCode.DONE);
        }
    }

    private Set<ValidationMessage> faults(String kind, Path file) {
        return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
                .getSchema(SchemaLocation.of(
                        folder.resolve(kind + ".schema.json").toUri().toString()))
                .validate(Documents.readYaml(file, JsonNode.class));
    }

    @Test
    void whatItWritesRunsWithItsCommentedKeys() throws IOException {
        Path campaign = folder.resolve("campaign.yaml");
        Files.writeString(
                campaign,
                Files.readString(campaign)
                        .replace("# requirements", "requirements")
                        .replace("#   - {clients", "  - {clients")
                        .replace("{think: 0..100ms}", "profile.yaml"));
        Path profile = folder.resolve("profile.yaml");
        Files.writeString(profile, Files.readString(profile).replaceAll("# (identity|message|exactTopics):", "$1:"));

        assertThat(Invocation.of("run {} --dry-run --json --broker embedded", campaign)
                        .json(ExitCode.DONE)
                        .get("cells"))
                .hasSize(5);
        assertThat(faults("campaign", campaign)).isEmpty();
        assertThat(faults("profile", profile)).isEmpty();
    }

    @Test
    void itOverwritesNothing() throws IOException {
        Path own = Files.writeString(folder.resolve("profile.yaml"), "mine");
        Invocation.of("init --out {}", own).assertRefused(ExitCode.BAD_INPUT, "is not overwritten");
        assertThat(own).hasContent("mine");
    }

    @ParameterizedTest
    @CsvSource({
        "campaign, ../src/examples/campaign.yaml",
        "campaign, ../src/examples/images.yaml",
        "campaign, src/test/resources/formats-v1/campaign.yaml",
        "profile, ../src/examples/meters.yaml",
        "profile, ../model/src/main/resources/org/brokercast/model/workload/chargers.yaml",
        "profile, ../model/src/main/resources/org/brokercast/model/workload/sparkplug.yaml",
        "profile, src/test/resources/formats-v1/profile.yaml"
    })
    void theSchemasAcceptTheExamples(String kind, Path example) {
        assertThat(faults(kind, example)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "repeets: 3",
                "profile: {groups: [{qos: 3}]}",
                "deadline: 15",
                "requirements: [{clients: 5, witin: 5ms}]"
            })
    void theSchemasRefuseASlip(String line) throws IOException {
        assertThat(faults("campaign", Files.writeString(folder.resolve("slip.yaml"), "brokers: [embedded]\n" + line)))
                .isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
     profile, '', model.workload.ProfileText
     profile, /properties/identity, model.workload.Identity
     profile, /properties/message, model.workload.MessageForm
     profile, /properties/connection, model.workload.ConnectionHabits
     profile, /definitions/stream, model.workload.StreamSpec
     profile, /definitions/stage, model.workload.LoadStage
     campaign, '', app.campaign.CampaignText
     campaign, /properties/record, app.campaign.CellSteps$Recorded
     campaign, /properties/train, app.campaign.CellSteps$Train
     campaign, /properties/forecast, app.campaign.CellSteps$Forecasts
     campaign, /properties/rank, app.campaign.CellSteps$RankText
     campaign, /properties/verify, app.campaign.CellSteps$Verify
     campaign, /definitions/requirement, app.campaign.RequirementEntry
     campaign, /definitions/broker/anyOf/1, engine.broker.catalog.BrokerEntry
     """)
    void theSchemasHaveTheKeysThatAreRead(String kind, String pointer, String type) throws Exception {
        ObjectMapper json = new ObjectMapper();
        assertThat(json.readTree(folder.resolve(kind + ".schema.json").toFile())
                        .at(pointer + "/properties")
                        .fieldNames())
                .toIterable()
                .containsExactlyInAnyOrderElementsOf(
                        keysOf(json, Class.forName("org.brokercast." + type)).toList());
    }

    private static Stream<String> keysOf(ObjectMapper json, Class<?> type) {
        return json.getDeserializationConfig().introspect(json.constructType(type)).findProperties().stream()
                .filter(BeanPropertyDefinition::hasConstructorParameter)
                .flatMap(key -> key.getConstructorParameter().hasAnnotation(JsonUnwrapped.class)
                        ? keysOf(json, key.getRawPrimaryType())
                        : Stream.of(key.getName()));
    }
}
