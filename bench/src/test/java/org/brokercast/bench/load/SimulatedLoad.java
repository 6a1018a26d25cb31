package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.netty.util.ResourceLeakDetector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.engine.LoadRun;
import org.brokercast.engine.drive.LoadLoops;
import org.brokercast.engine.drive.OtherWorkers;
import org.brokercast.engine.drive.SharedState;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.VirtualDialer;
import org.brokercast.engine.publish.StampReader;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Measured;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.LoadStage;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;

/** Runs the real clients, ledger and judges of a load in virtual time, against a {@link SimulatedBroker}. */
public final class SimulatedLoad extends VirtualSite {
    static final double DEADLINE_MS = 2000;

    private static final YAMLMapper YAML = new YAMLMapper();

    final Profile profile;
    final StampReader stamps;
    final List<Fault> faults = new ArrayList<>();

    /** The faults of deliveries hit the topics that hold this. */
    String faultyTopics = "";

    int receiveMaximum = 10_000;
    double delayMs = 1;
    double durationMs;
    double rateFactor = 1;
    long seed = 1;

    SharedState shared;
    Truth truth;

    /** When the stretch that counts began. */
    double startMs = Double.POSITIVE_INFINITY;

    private SimulatedBroker broker;

    /** Every group needs a count. It lasts as long as its stages, or else for 4 s. */
    public SimulatedLoad(String yaml) {
        profile = profile(yaml);
        stamps = new StampReader(profile);
        durationMs = profile.stages().isEmpty()
                ? 4000
                : profile.stages().stream()
                        .mapToDouble(stage -> Units.toMs(stage.length()))
                        .sum();
    }

    public static Profile profile(String yaml) {
        try {
            return Documents.fromTree(YAML.readTree(yaml), Profile.class, yaml);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    SimulatedLoad with(Fault... more) {
        faults.addAll(List.of(more));
        return this;
    }

    /** The share that a fault hits just now. */
    double shareOf(Fault.Kind kind) {
        double sinceMs = time.nowMs() - startMs;
        double share = 0;
        for (Fault fault : faults) {
            boolean active = fault.kind() == kind && sinceMs >= fault.atMs() && sinceMs < fault.atMs() + fault.forMs();
            share += active ? fault.share() : 0;
        }
        return share;
    }

    long drops() {
        return profile.stages().stream().filter(stage -> stage.drop() != null).count();
    }

    public LoadPlan plan() {
        return new LoadPlan(
                Roster.scaled(profile, 1),
                rateFactor,
                1,
                Units.ofMs(durationMs),
                Duration.ofMillis(900),
                Units.ofMs(DEADLINE_MS),
                1,
                List.of(),
                true,
                seed);
    }

    LoadResult run(String... required) {
        return LoadResult.of(
                measure(), profile, Stream.of(required).map(Requirement::parse).toList());
    }

    Measured measure() {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        LoadPlan plan = plan();
        truth = new Truth(time, this, plan.roster());
        broker = new SimulatedBroker(time, truth, this, seed);
        shared = new SharedState(plan, this, false, new OtherWorkers() {
            @Override
            public int key() {
                return (int) seed;
            }
        });
        try (LoadLoops loops = new LoadLoops(shared)) {
            Measured measured = new LoadRun(shared, loops, new LoadWatcher() {}, () -> {}).run();
            assertThat(String.valueOf(measured.stoppedBy())).doesNotContain("not to blame");
            return measured;
        }
    }

    @Override
    public void sleep(double ms) {
        if (shared.round == 1 && Double.isInfinite(startMs)) {
            startMs = time.nowMs() + 20;
            faults.forEach(fault -> time.at(startMs + fault.atMs(), () -> broker.begin(fault)));
            double atMs = startMs;
            for (LoadStage stage : profile.stages()) {
                if (stage.drop() != null) {
                    time.at(
                            atMs,
                            () -> truth.dropping(client -> shared.plan.roster().drops(stage, client)));
                }
                atMs += Units.toMs(stage.length());
            }
        }
        time.sleep(ms);
    }

    @Override
    public MqttChannel connect(
            Device device, Connection.Start start, Dialer.Route route, MqttChannel.Listener listener) {
        int client = Integer.parseInt(device.clientId().substring(shared.name.length()), Character.MAX_RADIX)
                % shared.plan.roster().clients();
        truth.dialled(client);
        return VirtualDialer.open(
                new VirtualLink(client, time, broker, delayMs), protocol, device, start, route, listener);
    }

    @Override
    public Optional<Failure> probe(Duration patience) {
        return broker.answers() ? Optional.empty() : Optional.of(Failure.CLOSED);
    }
}
