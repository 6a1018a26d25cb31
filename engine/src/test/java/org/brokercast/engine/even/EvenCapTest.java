package org.brokercast.engine.even;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.SystemUtils;
import org.brokercast.engine.Needs;
import org.brokercast.engine.broker.process.CappedProcess;
import org.brokercast.engine.broker.process.EvenTrial;
import org.brokercast.engine.cap.Accounts;
import org.brokercast.model.recording.Cap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real programs under a real cap. How exact it is belongs to {@code perf/run even-cap}. */
@Timeout(60)
class EvenCapTest {
    private static final Cap CAP = Cap.parse("2@even");

    @TempDir
    Path folder;

    @BeforeEach
    void needLinux() {
        Needs.that(SystemUtils.IS_OS_LINUX, "this is no Linux");
    }

    @Test
    void aSpinnerIsSlowedAndNotStopped() {
        assertThat(EvenTrial.percentOfSpinner(CAP, Duration.ofSeconds(2))).isBetween(0.01, 15.0);
    }

    @Test
    void aLaterChildIsCappedTooAndLiftingSetsItFree() throws Exception {
        try (CappedProcess program =
                start("until [ -e \"$0/go\" ]; do sleep 1; done; sleep 60 & echo $! >\"$0/pid\"; wait")) {
            program.limit(CAP.withPercent(50));
            Files.createFile(folder.resolve("go"));
            long child = pid();
            await(() -> status(child, "State").startsWith("T"));

            program.adjust(CAP.withPercent(100));

            // Each stop and each return to its sleep is a switch, so the count rests only once it is left alone.
            String switches;
            do {
                switches = status(child, "voluntary_ctxt_switches");
                Thread.sleep(200);
            } while (!switches.equals(status(child, "voluntary_ctxt_switches"))
                    || !status(child, "State").startsWith("S"));
            assertThat(program.death()).isEmpty();
        }
    }

    @Test
    void aKilledSlicerEndsTheMeasurementAndLeavesNothingStopped() throws Exception {
        try (CappedProcess program = start("echo $$ >\"$0/pid\"; echo said; while :; do :; done")) {
            long pid = pid();
            List<ProcessHandle> before = ProcessHandle.current().children().toList();
            program.limit(CAP);
            assertThat(program.death()).isEmpty();

            ProcessHandle.current()
                    .children()
                    .filter(child -> !before.contains(child))
                    .forEach(ProcessHandle::destroyForcibly);
            await(() -> program.death().isPresent());

            assertThat(program.death()).get().asString().contains("no longer holds");
            assertThat(status(pid, "State")).startsWith("R");
            assertThat(folder.resolve("log")).content().contains("said");
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, 1L << 32})
    void noOrderNamesAGroupOfProcesses(long pid) {
        assertThatIllegalArgumentException().isThrownBy(() -> Order.parse("0.05 2000000 " + pid));
    }

    private CappedProcess start(String script) {
        return CappedProcess.withoutControlGroup(
                List.of("/bin/sh", "-c", script, folder.toString()), folder.resolve("log"));
    }

    private long pid() throws IOException, InterruptedException {
        Path file = folder.resolve("pid");
        await(() -> file.toFile().length() > 0);
        return Long.parseLong(Files.readString(file).strip());
    }

    private static String status(long pid, String field) {
        return Accounts.processFile(pid, "status").stream()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1).strip())
                .findFirst()
                .orElse("gone " + System.nanoTime());
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(20);
        }
    }
}
