package org.brokercast.bench.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A real Mosquitto behind a proxy, on which a test runs loads. */
abstract class ProxiedLoad {
    @TempDir
    Path folder;

    Proxy proxy;
    Protocol protocol = Protocol.V5;
    private Bench mosquitto;

    @BeforeEach
    void start() throws IOException {
        Needs.program("mosquitto");
        mosquitto = Benches.start("mosquitto", Profile.DEFAULT, folder);
        proxy = new Proxy(mosquitto.broker().endpoint());
    }

    @AfterEach
    void stop() throws IOException {
        if (proxy != null) {
            proxy.close();
            mosquitto.close();
        }
    }

    LoadResult run(String yaml, int seconds, Proxy.Fault fault, String... required) throws IOException {
        return run(Profile.read(Files.writeString(folder.resolve("profile.yaml"), yaml)), seconds, fault, required);
    }

    /** The fault begins once the probes are over. */
    LoadResult run(Profile profile, int seconds, Proxy.Fault fault, String... required) {
        LoadPlan plan = new LoadPlan(
                Roster.scaled(profile, 1),
                1,
                1,
                Duration.ofSeconds(seconds),
                Duration.ZERO,
                Duration.ofSeconds(2),
                2,
                List.of(),
                true,
                1);
        List<Requirement> requirements = Requirement.parse(List.of(required));
        try (Bench bench = Benches.start(
                proxy.url(), Map.of(), Benches.settings(Driver.NETTY, profile).withProtocol(protocol), folder)) {
            proxy.inject(fault);
            return LoadResult.of(bench, plan, requirements, new LoadWatcher() {});
        }
    }
}
