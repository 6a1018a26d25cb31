package org.brokercast.engine.workers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WorkerLogsTest {
    private final WorkerLogs logs = new WorkerLogs();

    private List<String> read(String... parts) throws IOException, InterruptedException {
        for (String part : parts) {
            logs.read(0, new StringReader(part));
        }
        List<String> entries = new ArrayList<>();
        for (Optional<WorkerLogs.Entry> entry = logs.poll(Duration.ZERO);
                entry.isPresent();
                entry = logs.poll(Duration.ZERO)) {
            entries.add(entry.get().kind() + " " + entry.get().json());
        }
        return entries;
    }

    @Test
    void aLogThatIsCutAndReadAgainGivesEachEntryOnce() throws IOException, InterruptedException {
        assertThat(read(
                        "a warning of Java's\nbrokercast-worker/1 0 ready 1\nbrokercast-worker/1 1 second 12",
                        "brokercast-worker/1 0 ready 1\nbrokercast-worker/1 1 second 1234\n"))
                .containsExactly("ready 1", "second 1234");
    }

    @Test
    void aGapEndsTheWorker() throws IOException, InterruptedException {
        assertThat(read("brokercast-worker/1 0 ready 1\nbrokercast-worker/1 2 done 1\n"))
                .element(1)
                .asString()
                .contains("a part of its log is missing");
    }
}
