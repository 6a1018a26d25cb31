package org.brokercast.engine.even;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.SystemUtils;
import org.brokercast.engine.Needs;
import org.brokercast.engine.broker.process.CappedProcess;
import org.brokercast.engine.broker.process.EvenTrial;
import org.brokercast.engine.cap.Accounts;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Setup;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real programs under a real cap. How exact it is belongs to {@code perf/run even-cap}. */
@Timeout(60)
class EvenCapTest {
    private static final Cap CAP = Cap.parse("2@even");

    @TempDir
    Path folder;

    @BeforeEach
    void needTwoCores() {
        Needs.that(SystemUtils.IS_OS_LINUX && Setup.Machine.here().cores() > 1, "this is no Linux with two cores");
    }

    @ParameterizedTest
    @EnumSource
    void aSpinnerIsSlowedAndNotStopped(EvenCap.Way way) {
        assertThat(EvenTrial.percentOfSpinner(CAP, way, Duration.ofSeconds(2))).isBetween(0.01, 15.0);
    }

    @Test
    void aLaterChildIsCappedTooAndLiftingGivesTheCoreBack() throws Exception {
        BitSet all = Kernel.cores();
        try (CappedProcess program = start(
                EvenCap.Way.RIVAL, "until [ -e \"$0/go\" ]; do sleep 1; done; sleep 60 & echo $! >\"$0/pid\"; wait")) {
            program.limit(CAP.withPercent(50));
            Files.createFile(folder.resolve("go"));
            long child = pid();

            BitSet taken = (BitSet) all.clone();
            taken.andNot(Kernel.cores());
            assertThat(taken.cardinality()).isOne();
            assertThat(status(child, "Cpus_allowed_list")).isEqualTo(Integer.toString(taken.nextSetBit(0)));

            program.adjust(CAP.withPercent(100));

            assertThat(Kernel.cores()).isEqualTo(all);
            assertThat(status(child, "Cpus_allowed_list"))
                    .isEqualTo(status(ProcessHandle.current().pid(), "Cpus_allowed_list"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKilledSlicerEndsTheMeasurementAndLeavesNothingStopped(EvenCap.Way way) throws Exception {
        try (CappedProcess program = start(way, "echo $$ >\"$0/pid\"; echo said; while :; do :; done")) {
            long pid = pid();
            program.limit(CAP);
            assertThat(program.death()).isEmpty();

            ProcessHandle.allProcesses()
                    .filter(other -> other.pid() != pid && session(other.pid()).equals(session(pid)))
                    .forEach(ProcessHandle::destroyForcibly);
            await(() -> program.death().isPresent());

            assertThat(program.death()).get().asString().contains("no longer holds");
            assertThat(status(pid, "State")).startsWith("R");
            assertThat(folder.resolve("log")).content().contains("said");
        }
    }

    private CappedProcess start(EvenCap.Way way, String script) {
        return CappedProcess.forEvenCap(
                List.of("/bin/sh", "-c", script, folder.toString()), way, folder.resolve("log"));
    }

    private long pid() throws IOException, InterruptedException {
        Path file = folder.resolve("pid");
        await(() -> file.toFile().length() > 0);
        return Long.parseLong(Files.readString(file).strip());
    }

    /** Each program that we start has one of its own, which holds nothing else but its slicer. */
    private static String session(long pid) {
        return status(pid, "NSsid");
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
