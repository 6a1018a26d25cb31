package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LiveComparisonTest {
    @TempDir
    Path folder;

    /** Writing a line of the log for every packet makes Mosquitto do much more work. */
    @Tag("slow")
    @Test
    void aBrokerThatLogsEveryPacketIsARegressionAndTheReverseIsNone() throws IOException {
        Programs.need("mosquitto");
        Files.writeString(
                folder.resolve("chatty.conf"),
                "listener {port} {bind}\nallow_anonymous true\nset_tcp_nodelay true\nlog_type all\n"
                        + "log_dest stderr\n");
        Path chatty = Files.writeString(folder.resolve("chatty.yaml"), "{broker: mosquitto, config: chatty.conf}");

        JsonNode worse = Invocation.of("compare --live mosquitto {} --tolerance 1% --budget 50s --json", chatty)
                .json(ExitCode.FAILS);
        JsonNode better = Invocation.of("compare --live {} mosquitto --tolerance 5% --budget 50s --json", chatty)
                .json(ExitCode.DONE);

        assertThat(worse.at("/cpuRatio/low").asDouble()).isGreaterThan(1.01);
        assertThat(better.at("/cpuRatio/high").asDouble()).isLessThanOrEqualTo(1.05);
        assertThat(better.get("verdict").asText()).isEqualTo("holds");
    }

    @Test
    void aBrokerGivenByUrlIsRefusedBeforeAnythingStarts() {
        Invocation run = Invocation.of("compare --live embedded mqtt://127.0.0.1:1");

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("does not show its CPU time");
    }
}
