package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class KeptReferenceCommandTest {
    @TempDir
    Path folder;

    @Test
    @Tag("slow")
    void twoRunsCountAtTheSameReference() throws Exception {
        Programs.need("mosquitto");
        Path file = folder.resolve("speed.json");

        JsonNode first = referenceOfRecording(file, folder.resolve("first"));
        JsonNode second = referenceOfRecording(file, folder.resolve("second"));

        JsonNode kept = new ObjectMapper().readTree(file.toFile()).at("/references/0");
        assertThat(kept.get("readingsMicros")).hasSize(2);
        assertThat(second).isEqualTo(first).isEqualTo(kept.get("referenceMicros"));
    }

    private JsonNode referenceOfRecording(Path file, Path out) throws IOException, InterruptedException {
        Invocation.apart(
                        folder,
                        Map.of("BROKERCAST_SPEED_FILE", file.toString()),
                        "record --broker mosquitto --think 0..10ms --clients 2 --warmup 2s --duration 1s --json --out {}",
                        out)
                .await()
                .json(ExitCode.DONE);
        return new ObjectMapper()
                .readTree(out.resolve("manifest.json").toFile())
                .at("/setup/speed/referenceMicros");
    }
}
