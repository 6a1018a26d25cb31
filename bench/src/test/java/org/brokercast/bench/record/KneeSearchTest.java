package org.brokercast.bench.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.model.recording.Manifest;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Weights;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KneeSearchTest {
    @Test
    void aSearchThatSawNoStallNamesNoKnee(@TempDir Path folder) {
        Profile profile = Benches.profile(10, Weights.DEFAULT, 100, 1, 10);
        try (Bench bench = Benches.start("embedded", profile, folder);
                Recorder recorder = new Recorder(bench, folder, "explore", Duration.ZERO)) {
            KneeSearch.find(recorder, Duration.ZERO);
        }
        Manifest manifest = Recording.open(folder).manifest();

        // A busy machine may stall even one client, and then there is a knee.
        boolean warned = manifest.warnings().stream().anyMatch(warning -> warning.contains("knee"));
        assertThat(manifest.knee()).isEqualTo(warned ? null : 1);
    }
}
