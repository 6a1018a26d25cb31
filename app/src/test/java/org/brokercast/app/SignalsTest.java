package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.brokercast.app.console.ExitCode;
import org.brokercast.engine.cap.Enclosure;
import org.brokercast.model.recording.files.Recording;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Ends a recording in mid-run, from outside its process. */
@Timeout(120)
class SignalsTest {
    private static final int ROWS = 200;

    @TempDir
    Path folder;

    private Process brokercast;
    private Path messages;
    private List<ProcessHandle> children;

    @BeforeEach
    void startRecording() throws IOException, InterruptedException {

        String cap = Enclosure.available() ? "50" : "none";
        Invocation.Apart apart = Invocation.apart(
                folder,
                Map.of(),
                "record --broker embedded --warmup 1s --clients 5 --think 0..20ms --duration 100s --cpu " + cap
                        + " --out {}",
                out());
        brokercast = apart.process();
        messages = apart.err();
        Path operations = out().resolve("operations.csv");
        while (brokercast.isAlive()
                && (!Files.exists(operations) || Files.readAllLines(operations).size() <= ROWS + 1)) {
            Thread.sleep(100);
        }
        children = brokercast.descendants().toList();
        assertThat(cgroups().isEmpty())
                .as("whether there is no cgroup")
                .isEqualTo(!Enclosure.available() || !Files.isWritable(Path.of("/sys/fs/cgroup")));
    }

    @AfterEach
    void theRowsAreReadableAndNothingIsLeft() throws IOException, InterruptedException {
        brokercast.destroyForcibly();
        while (children.stream().anyMatch(child -> child.info().command().isPresent())) {
            Thread.sleep(100);
        }
        AtomicInteger rows = new AtomicInteger();
        Recording.open(out()).forEachRow(row -> rows.incrementAndGet());

        assertThat(rows.get()).isGreaterThanOrEqualTo(ROWS);
        assertThat(Invocation.of("describe {}", out()).err()).contains("cut short");
        assertThat(cgroups()).isEmpty();
        assertThat(messages).content().doesNotContain("\tat ");
    }

    @Test
    void anInterruptSavesAndTidies() throws IOException, InterruptedException {
        // A process that was started in the background ignores SIGINT. The JVM treats SIGTERM the same way as Ctrl-C.
        brokercast.toHandle().destroy();

        assertThat(brokercast.waitFor()).isIn(ExitCode.INTERRUPTED, 143);
        assertThat(messages).content().contains("interrupted", "is saved in " + out());
        assertThat(Files.readAllLines(out().resolve("operations.csv")))
                .last()
                .asString()
                .contains(",tidy,");
    }

    @Test
    @Tag("slow")
    void aBrokerThatDiesIsReportedWithItsExitStatus() throws InterruptedException {
        children.stream()
                .filter(child -> child.info().command().orElse("").endsWith("java"))
                .forEach(ProcessHandle::destroyForcibly);

        assertThat(brokercast.waitFor()).isEqualTo(ExitCode.MACHINE);
        assertThat(messages).content().contains("The broker died", "exit status 137");
        assertThat(out().resolve("broker-exit.json")).content().contains("137", "\"stoppedByBrokercast\" : false");
    }

    @Test
    @Tag("slow")
    void afterKill9TheWatchdogCleansUp() throws InterruptedException {
        assertThat(brokercast.destroyForcibly().waitFor()).isEqualTo(137);
    }

    private Path out() {
        return folder.resolve("recording");
    }

    private List<Path> cgroups() throws IOException {
        Path mount = Path.of("/sys/fs/cgroup");
        if (!Files.isWritable(mount)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(mount)) {
            return all.filter(path -> path.getFileName().toString().startsWith("brokercast-" + brokercast.pid() + "-"))
                    .toList();
        }
    }
}
