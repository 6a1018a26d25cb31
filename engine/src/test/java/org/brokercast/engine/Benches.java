package org.brokercast.engine;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.model.workload.Weights;

/** Starts benches without a warm-up, and collects what they record. */
public final class Benches {
    /** The value of the environment variable PASSWORD. */
    public static final String PASSWORD = "s3cr3t: with a colon";

    private Benches() {}

    public static Settings settings(Cap cap, Protocol protocol, Profile profile, Duration deadline) {
        return new Settings(cap, protocol, Driver.NETTY, Access.OPEN, profile, deadline, Duration.ZERO, 1);
    }

    public static Bench start(String broker, Profile profile, Path folder) {
        return Bench.open(
                spec(broker),
                settings(Cap.NONE, Protocol.V5, profile, Duration.ofSeconds(15)),
                Preparation.WARM,
                folder,
                Progress.SILENT);
    }

    public static Profile profile(double thinkMs, Weights weights, int topics, int qos, int length) {
        return new Profile(new Think(0, thinkMs), weights, topics, new Payload(12, 64), qos, length);
    }

    public static List<Row> rows(Recording recording) {
        List<Row> rows = new ArrayList<>();
        recording.forEachRow(rows::add);
        return rows;
    }

    public static BrokerSpec spec(String broker) {
        return BrokerEntry.resolve(broker, Map.of(), Map.of()).spec();
    }

    /** Starts a broker as the command line would, with some keys of its entry set. */
    public static Bench start(String broker, Map<String, Object> keys, Settings base, Path folder) {
        BrokerEntry.Resolved resolved =
                BrokerEntry.resolve(broker, keys, Map.of("PASSWORD", PASSWORD, "WRONG", "guess"));
        Settings settings = base.with(
                own -> own.access(resolved.access()).mostWarmup(Duration.ZERO).seed(1));
        return Bench.open(resolved.spec(), settings, Preparation.WARM, folder, Progress.SILENT);
    }

    public static Settings settings(Driver driver, Profile profile) {
        return new Settings(
                Cap.NONE, Protocol.V5, driver, Access.OPEN, profile, Duration.ofSeconds(15), Duration.ZERO, 1);
    }
}
