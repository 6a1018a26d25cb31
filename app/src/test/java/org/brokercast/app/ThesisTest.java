package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(240)
class ThesisTest {
    @TempDir
    Path folder;

    private Path smallCampaignOfMosquitto(String key) throws IOException {
        Programs.need("mosquitto");
        return Files.writeString(
                folder.resolve("small.yaml"),
                "brokers: [{broker: mosquitto, " + key
                        + "}]\nwarmup: 0s\ntrain: {budget: 100ms}\nthesis: {scale: 0.02}");
    }

    @Test
    void theWholeCampaignIsTwelveDatasetsAndTakesHours() throws IOException {
        Invocation dry = Invocation.of("run thesis --accept-eula --no-pull --dry-run --json");

        JsonNode plan = new ObjectMapper().readTree(dry.out());

        assertThat(plan.path("cells")).hasSize(12);
        assertThat(plan.path("expectedSeconds").asInt()).isGreaterThan(2 * 3600);
    }

    @Test
    void aBrokerThatTheThesisDoesNotHaveIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("other.yaml"), "brokers: [{broker: embedded, thesis: hivemq}]");

        Invocation.of("run {} --dry-run", file).assertRefused(ExitCode.BAD_INPUT, "Write emq, mosquitto or vernemq");
    }

    @Test
    @Tag("slow")
    void anEntrySaysWhosePublishedFiguresStandBesideIt() throws IOException {
        Path file = smallCampaignOfMosquitto("thesis: EMQ");
        Path out = folder.resolve("out");

        Invocation.of("run {} --out {} --json", file, out).json(ExitCode.DONE);

        assertThat(out.resolve("summary.md"))
                .content()
                .contains("| linear-raw | 0.3906 |")
                .doesNotContain("| linear-raw | 0.3760 |");
    }

    @Test
    void aSmallCampaignGivesEveryModelBothWaysAndResumesAndExports() throws IOException {
        Path file = smallCampaignOfMosquitto("name: '=1+1'");
        Path out = folder.resolve("out");

        JsonNode first = Invocation.of("run {} --out {} --json", file, out).json(ExitCode.DONE);
        JsonNode again = Invocation.of("run {} --out {} --json", file, out).json(ExitCode.DONE);
        Invocation.of("export {} --predictions --out {} --json", out, folder.resolve("csv"))
                .json(ExitCode.DONE);

        assertThat(first.at("/datasets/0/setup/protocol").asText()).isEqualTo("3.1.1");
        assertThat(first.at("/datasets/0/setup/deadlineMs").asInt()).isEqualTo(60_000);
        assertThat(first.at("/campaign/brokers/0/defaults").asBoolean()).isTrue();
        assertThat(first.at("/datasets/0/fits")).hasSize(2 * (5 + 3));
        assertThat(Files.readAllLines(folder.resolve("csv/numbers/models.csv")))
                .hasSize(1 + 2 * (5 + 3))
                .anyMatch(line -> line.contains(
                        "," + first.at("/datasets/0/fits/0/accuracy/r2").asDouble() + ","));
        assertThat(again.path("datasets")).isEqualTo(first.path("datasets"));
        assertThat(out.resolve("summary.md")).content().contains("| linear-raw | 0.3760 |", "Table 4.3");
        assertThat(Files.readAllLines(folder.resolve("csv/operations.csv")).get(1))
                .startsWith("'=1+1,none,1,");
    }
}
