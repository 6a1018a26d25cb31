package org.brokercast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.brokercast.model.Progress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OtherRunsTest {
    @TempDir
    Path folder;

    @Test
    void aLiveProcessDisturbsAndADeadOnesFileIsRemoved() throws IOException, InterruptedException {
        Process other = new ProcessBuilder("cat").start();
        Path file = Files.createFile(folder.resolve("brokercast-running-" + other.pid() + "-"
                + other.info().startInstant().orElseThrow().getEpochSecond() + "-x"));
        try (OtherRuns presence = new OtherRuns(folder, Progress.SILENT)) {
            assertThat(presence.disturbed()).isTrue();
        } finally {
            other.destroyForcibly().waitFor();
        }

        try (OtherRuns first = new OtherRuns(folder, Progress.SILENT);
                OtherRuns second = new OtherRuns(folder, Progress.SILENT)) {
            assertThat(first.disturbed() || second.disturbed()).isFalse();
            assertThat(file).doesNotExist();
        }
        assertThat(folder).isEmptyDirectory();
    }
}
