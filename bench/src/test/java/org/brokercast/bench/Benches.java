package org.brokercast.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.brokercast.bench.broker.BrokerSpec;
import org.brokercast.bench.client.Protocol;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Recording;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Payload;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Think;
import org.brokercast.model.session.Weights;

/** Starts benches without a warm-up, and collects what they record. */
public final class Benches {
    private Benches() {}

    public static Settings settings(Cap cap, Protocol protocol, Profile profile, Duration deadline) {
        return new Settings(cap, protocol, profile, deadline, Duration.ZERO, 1);
    }

    public static Bench start(String broker, Profile profile, Path folder) {
        return Bench.start(
                BrokerSpec.parse(broker),
                settings(Cap.NONE, Protocol.V5, profile, Duration.ofSeconds(15)),
                folder,
                Progress.SILENT);
    }

    public static Profile profile(double thinkMs, Weights weights, int topics, int qos, int length) {
        return new Profile(new Think(0, thinkMs), weights, topics, new Payload(12, 64), qos, length);
    }

    public static Recording record(Bench bench, int clients, double seconds, Path folder) {
        return Recorder.record(bench, Plan.fixed(List.of(clients), Units.ofMs(1000 * seconds)), folder);
    }

    public static List<Row> rows(Recording recording) {
        List<Row> rows = new ArrayList<>();
        recording.forEachRow(rows::add);
        return rows;
    }
}
