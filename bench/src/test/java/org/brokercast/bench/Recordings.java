package org.brokercast.bench;

import java.nio.file.Path;
import java.util.List;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.engine.Bench;
import org.brokercast.model.Units;
import org.brokercast.model.recording.files.Recording;

public final class Recordings {
    private Recordings() {}

    public static Recording record(Bench bench, int clients, double seconds, Path folder) {
        return Recorder.record(bench, Plan.fixed(List.of(clients), Units.ofMs(1000 * seconds)), folder);
    }
}
