package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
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
        // With this setting Mosquitto delivers at the subscription's QoS, even above the message's.
        Path config = Files.writeString(
                folder.resolve("m.conf"),
                "listener {port} {bind}\nallow_anonymous true\nset_tcp_nodelay true\nupgrade_outgoing_qos true\n");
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
        Invocation.of("check --broker embedded --max-qos 3").assertRefused(2, "0, 1 or 2");
        Invocation.of("check --broker embedded --scenarios 0").assertRefused(2, "at least 1");
        Invocation.of("check --broker embedded --replay {}", folder.resolve("none.json"))
                .assertRefused(2, "none.json");
    }
}
