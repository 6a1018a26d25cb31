package org.brokercast.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.cap.Accounts;
import org.brokercast.engine.cap.Canary;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.MachineSpeed;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Weights;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class MosquittoTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsMosquitto() {
        Needs.program("mosquitto");
    }

    @Test
    void aCappedBrokerStaysWithinItsQuotaAndLeavesNothingBehind() throws IOException {
        Needs.caps();
        Settings settings = Benches.settings(
                        new Cap(5),
                        Protocol.V5,
                        Benches.profile(10, Weights.DEFAULT, 100, 1, 10),
                        Duration.ofSeconds(15))
                .withSpeed(SpeedControl.FIXED);
        Recording recording;
        try (Bench bench = Bench.open(Benches.spec("mosquitto"), settings, Preparation.WARM, folder, Progress.SILENT)) {
            recording = Recordings.record(bench, 50, 6, folder);
        }

        Observation seen = recording.observations().get(0);
        assertThat(seen.result().cpuPercent()).isBetween(4.0, 6.0);
        assertThat(seen.result().memoryBytes()).isPositive();
        assertThat(seen.score().latencies().answered().percentileMs(95)).isGreaterThan(20);
        assertThat(recording.setup().broker().version()).matches("\\d+\\.\\d+\\.\\d+");
        assertThat(folder.resolve("broker.log")).content().contains("terminating");
        assertThat(folder.resolve("broker-exit.json")).content().contains("\"exitStatus\" : 0");
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }

    @Test
    void aShortPeriodHoldsTheSameShareAndIsRecorded() {
        Needs.caps();
        Settings settings = Benches.settings(
                        new Cap(5, 25),
                        Protocol.V5,
                        Benches.profile(10, Weights.DEFAULT, 100, 1, 10),
                        Duration.ofSeconds(15))
                .withSpeed(SpeedControl.FIXED);
        try (Bench bench = Bench.open(Benches.spec("mosquitto"), settings, Preparation.WARM, folder, Progress.SILENT)) {
            Recording recording = Recordings.record(bench, 50, 4, folder);
            assertThat(Accounts.of(bench.broker().pids().get(0), "brokercast")
                            .orElseThrow()
                            .quota())
                    .hasValue(new Cap(5, 25));
            assertThat(recording.observations().get(0).result().cpuPercent()).isBetween(4.0, 6.0);
            assertThat(recording.setup().broker().cap()).hasToString("5@25ms");
        }
    }

    @Test
    void aGovernedCapGivesASlowMachineALargerQuotaAndRecordsIt() throws IOException {
        Needs.caps();
        double microsNow;
        try (Canary canary = Canary.start().orElseThrow()) {
            microsNow = canary.micros(Duration.ofSeconds(1));
        }
        // Against this reference the machine is far too slow, however its speed moves, so the quota stands at its
        // limit.
        SpeedControl control = new SpeedControl(false, Math.max(1, microsNow / 50));
        Settings settings = Benches.settings(
                        new Cap(2),
                        Protocol.V5,
                        Benches.profile(10, Weights.DEFAULT, 100, 1, 10),
                        Duration.ofSeconds(15))
                .withSpeed(control);
        Recording recording;
        try (Bench bench = Bench.open(Benches.spec("mosquitto"), settings, Preparation.WARM, folder, Progress.SILENT)) {
            recording = Recordings.record(bench, 50, 4, folder);
        }

        Case.Result result = recording.observations().get(0).result();
        assertThat(result.cpuPercent()).isBetween(5.0, 7.0);
        assertThat(result.speed().quotas()).isEqualTo(new MachineSpeed.Quotas(6, 6, 6, 1));
        assertThat(recording.setup().speed()).isEqualTo(control);
        assertThat(recording.setup().broker().cap()).isEqualTo(new Cap(2));
        assertThat(recording.manifest().warnings()).anyMatch(warning -> warning.contains("ran out of range"));
        assertThat(Files.readAllLines(folder.resolve("usage.csv")))
                .last()
                .asString()
                .matches(".*,\\d+\\.\\d+,6\\.0+");
    }

    @Test
    void theThesisPlanRunsOneSessionOfFiftyOperationsForEachClient() {
        try (Bench bench = Benches.start("mosquitto", Profile.DEFAULT, folder)) {
            Recording recording = Recorder.record(bench, Plan.thesis(Duration.ofSeconds(2)), folder);

            assertThat(recording.observations()).isNotEmpty().allSatisfy(seen -> {
                assertThat(seen.score().sessions())
                        .isEqualTo(seen.of().clients())
                        .isBetween(3, 100);
                assertThat(seen.score().latencies().of(Operation.ALL).count())
                        .isEqualTo(50L * seen.of().clients());
            });
        }
    }

    @Test
    @Tag("slow")
    void exploreRecordsOnBothSidesOfTheKnee() {
        Needs.caps();
        Settings settings = Benches.settings(
                new Cap(3), Protocol.V311, Benches.profile(40, Weights.DEFAULT, 100, 1, 10), Duration.ofSeconds(15));
        try (Bench bench = Bench.open(Benches.spec("mosquitto"), settings, Preparation.WARM, folder, Progress.SILENT)) {
            Recording recording = Recorder.record(bench, Plan.explore(Duration.ofSeconds(25)), folder);

            assertThat(recording.manifest().knee()).isPositive();
            assertThat(recording.observations())
                    .anyMatch(seen -> seen.score().shareWithin(15) > 0.5)
                    .anyMatch(seen -> seen.score().shareWithin(15) < 0.5)
                    .anyMatch(seen -> seen.of().role() == Role.SELECT)
                    .anyMatch(seen -> !seen.of()
                            .profile()
                            .main()
                            .think()
                            .equals(settings.profile().main().think()));
        }
    }
}
