package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

class CheckTest {
    @TempDir
    Path folder;

    @Test
    void aFaultIsSavedReportedAndReplayed() throws Exception {
        Programs.need("mosquitto");

        Path config = upgradingConfig();
        JsonNode result = Invocation.of(
                        "check --broker mosquitto --broker-config {} --scenarios 10 --skip Overlap-QoS,duplicate,retained --json --out {}",
                        config,
                        folder.resolve("a"))
                .json(1);
        assertThat(result.get("verdict").asText()).isEqualTo("fails");
        assertThat(result.get("counterexample").size()).isBetween(3, 4);
        Promises.assertKept("check", result);
        Document junit = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("a/junit.xml").toFile());
        assertThat(junit.getElementsByTagName("failure").item(0).getTextContent())
                .contains("Rule qos", "Expected:");
        assertThat(junit.getElementsByTagName("skipped").getLength())
                .isEqualTo(result.get("skipped").size());
        assertThat(result.at("/whySkipped/duplicate").asText()).isEqualTo("on request");

        Path stored = folder.resolve("a/qos.json");
        assertThat(Invocation.of(
                                "check --broker mosquitto --broker-config {} --replay {} --out {}",
                                config,
                                stored,
                                folder.resolve("b"))
                        .exitCode())
                .isEqualTo(1);
        JsonNode mended = Invocation.of(
                        "check --broker mosquitto --replay {} --json --out {}", stored, folder.resolve("c"))
                .json(0);
        assertThat(mended.get("counterexample")).isEmpty();
    }

    @Test
    void rulesThatNeverCameUpAreSkippedAndTheVerdictIsUndecided() throws Exception {
        Programs.need("mosquitto");
        JsonNode result = Invocation.of(
                        "check --broker mosquitto --protocol 5 --scenarios 1 --max-qos 0 --json --out {}", folder)
                .json(3);
        assertThat(result.get("verdict").asText()).isEqualTo("undecided");
        assertThat(result.at("/whySkipped/redelivery").asText()).isEqualTo("cannot be tested without QoS above 0");
        assertThat(result.at("/limits/5/0").asText()).isEqualTo("QoS above 0");
        assertThat(result.at("/covered/delivery at QoS 1").asInt(-1)).isZero();
        Document junit = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("junit.xml").toFile());
        assertThat(junit.getElementsByTagName("skipped").getLength()).isEqualTo(20);
        assertThat(junit.getElementsByTagName("error").item(0).getTextContent()).contains("That is missing for crash");
    }

    @Test
    void badArgumentsAreRefusedBeforeABrokerStarts() {
        Invocation.of("check --broker embedded --skip retaind").assertRefused(2, "Did you mean retained?");
        Invocation.of("check --broker embedded --with wills").assertRefused(2, "Did you mean will?");
        Invocation.of("check --broker mqtt://127.0.0.1:1 --durable")
                .assertRefused(2, "does not apply to a broker given by URL");
        Invocation.of("check --broker embedded --broker mosquito").assertRefused(2, "is not a broker");
        Invocation.of("record --broker embedded --broker mosquitto").assertRefused(2, "only once");
        Invocation.of("check --broker embedded --max-qos 3").assertRefused(2, "0, 1 or 2");
        Invocation.of("check --broker embedded --scenarios 0").assertRefused(2, "at least 1");
        Invocation.of("check --broker embedded --replay {}", folder.resolve("none.json"))
                .assertRefused(2, "none.json");
    }

    @Test
    void severalBrokersStandSideBySide() throws Exception {
        Programs.need("mosquitto");
        Files.writeString(
                folder.resolve("m.conf"),
                "listener {port} {bind}\nallow_anonymous true\nset_tcp_nodelay true\nmax_topic_alias 0\n");
        Path plain =
                Files.writeString(folder.resolve("plain.yaml"), "name: <plain>\nbroker: mosquitto\nconfig: m.conf\n");
        String words =
                "check --broker mosquitto --broker {} --with aliases --protocol 5 --scenarios 60 --skip overlap-qos --out {}";
        Invocation run = Invocation.of(words, plain, folder.resolve("a"));
        assertThat(run.exitCode()).as(run.out()).isZero();
        assertThat(run.out())
                .startsWith("Area")
                .containsPattern("aliases +holds +holds, partly offered")
                .contains("Left out: shared, options,", "Add --with all.");
        assertThat(folder.resolve("a/report.html"))
                .content()
                .contains("<th>&lt;plain&gt; (", "<td>not offered</td>", "MQTT-3.3.2-12");
        assertThat(folder.resolve("a/2--plain-/broker.log")).exists();
        JsonNode result =
                Invocation.of(words + " --json", plain, folder.resolve("b")).json(0);
        assertThat(result.at("/brokers/1/rules/client-alias").asText()).isEqualTo("not offered");
        assertThat(result.at("/brokers/0/areas/will").asText()).isEqualTo("left out");
    }

    @Test
    void aBrokerThatCannotBeStartedKeepsTheSavedResultsFromHolding() throws Exception {
        Programs.need("mosquitto");
        Path dead = Files.writeString(folder.resolve("dead.yaml"), "command: [sh, -c, 'exit 1', '{port}']\n");
        Path out = folder.resolve("a");

        Invocation run = Invocation.of(
                "check --broker mosquitto --broker {} --replay ../check/src/test/resources/counterexample-v1.json --out {}",
                dead,
                out);

        assertThat(run.exitCode()).as(run.err()).isEqualTo(4);
        JsonNode saved = new ObjectMapper().readTree(out.resolve("check.json").toFile());
        assertThat(saved.at("/brokers/0/verdict").asText()).isEqualTo("holds");
        assertThat(saved.get("verdict").asText()).isEqualTo("undecided");
        assertThat(out.resolve("junit.xml")).content().contains("<error", "Only 1 of 2 brokers");
        assertThat(Invocation.of("report {} --json", out).json(3).get("verdict").asText())
                .isEqualTo("undecided");
    }

    @Test
    void aRestartIsCheckedAndAKillIsCounted() throws Exception {
        Programs.need("mosquitto");
        JsonNode result = Invocation.of(
                        "check --broker mosquitto --durable --protocol 3.1.1 --scenarios 30 --skip overlap-qos --json --out {}",
                        folder)
                .json(0);
        assertThat(result.at("/areas/restart").asText()).isEqualTo("holds");
        // Mosquitto saves only every half hour, and when it is asked to stop.
        assertThat(result.at("/kill/retainedLost").asInt()).isEqualTo(20);
    }

    @Test
    void noLoginReachesTheFilesOfACounterexample() throws Exception {
        Programs.need("mosquitto");
        Path config = upgradingConfig();
        Invocation run = Invocation.of(
                "check --broker mosquitto --broker-config {} --username somebody --password-env PASSWORD --scenarios 10 --skip overlap-qos,duplicate,retained --out {}",
                config,
                folder.resolve("a"));
        assertThat(run.exitCode()).as(run.err()).isEqualTo(1);
        for (String ending : List.of("json", "md", "py")) {
            assertThat(folder.resolve("a/qos." + ending))
                    .content()
                    .contains("CONNECT")
                    .doesNotContain(
                            "s3cr3t", HexFormat.of().formatHex("s3cr3t".getBytes(StandardCharsets.UTF_8)), "somebody");
        }
    }

    /** With this setting Mosquitto delivers at the subscription's QoS, even above the message's. */
    private Path upgradingConfig() throws IOException {
        return Files.writeString(
                folder.resolve("m.conf"),
                "listener {port} {bind}\nallow_anonymous true\nset_tcp_nodelay true\nupgrade_outgoing_qos true\n");
    }
}
