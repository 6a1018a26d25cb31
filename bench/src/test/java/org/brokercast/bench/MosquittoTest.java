package org.brokercast.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.brokercast.bench.client.Protocol;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Recording;
import org.brokercast.model.recording.Role;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Weights;
import org.junit.jupiter.api.BeforeEach;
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
                new Cap(5), Protocol.V5, Benches.profile(10, Weights.DEFAULT, 100, 1, 10), Duration.ofSeconds(15));
        Recording recording;
        try (Bench bench = Bench.start(Benches.spec("mosquitto"), settings, folder, Progress.SILENT)) {
            recording = Benches.record(bench, 50, 6, folder);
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
    void exploreRecordsOnBothSidesOfTheKnee() {
        Needs.caps();
        Settings settings = Benches.settings(
                new Cap(3), Protocol.V311, Benches.profile(40, Weights.DEFAULT, 100, 1, 10), Duration.ofSeconds(15));
        try (Bench bench = Bench.start(Benches.spec("mosquitto"), settings, folder, Progress.SILENT)) {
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
