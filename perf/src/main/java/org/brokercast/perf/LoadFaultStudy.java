package org.brokercast.perf;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.Settings;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;

/** Compares what {@code load} reports with what a faulty network really did to the messages of a real Mosquitto. */
final class LoadFaultStudy {
    private static final double SHARE = 0.001;
    private static final Duration DEADLINE = Duration.ofSeconds(3);
    private static final int SECONDS = 60;
    private static final int PAYLOAD_BYTES = 32;
    private static final String FLEET = """
        groups:
          - {name: devices, count: 50, stay: true, rate: 100/s, topic: "d/{client}", payload: 32}
          - {name: listeners, count: 2, listen: true, qos: 0, filters: ["d/+"]}
        """;

    private final Map<Fate, LongAdder> counts = new EnumMap<>(Fate.class);
    private volatile boolean faulty;

    /** What the network does to a delivery. */
    private enum Fate {
        DROPPED,
        LATE,
        OVERTAKEN,
        DOUBLED,
        DAMAGED,
        MISDELIVERED,
        PASSED
    }

    private LoadFaultStudy() {
        Stream.of(Fate.values()).forEach(fate -> counts.put(fate, new LongAdder()));
    }

    /** Returns whether the two agree. */
    static boolean run(Path folder, PrintStream out) throws IOException {
        Profile profile = Profile.read(Files.writeString(folder.resolve("load.yaml"), FLEET));
        Settings settings = Benches.settings(Cap.NONE, Protocol.V5, profile, DEADLINE);
        LoadFaultStudy study = new LoadFaultStudy();
        try (Bench broker = Benches.start("mosquitto", profile, folder);
                Proxy proxy = new Proxy(broker.broker().endpoint());
                Bench bench =
                        Bench.open(Benches.spec(proxy.url()), settings, Preparation.WARM, folder, Progress.SILENT)) {
            proxy.inject(study::decide);
            return study.compare(study.load(bench, profile), out);
        }
    }

    /** The faults begin after the first second that counts, and end before the last, so that none meets the warm-up. */
    private LoadResult load(Bench bench, Profile profile) {
        LoadPlan plan = new LoadPlan(
                Roster.scaled(profile, 1),
                1,
                1,
                Duration.ofSeconds(SECONDS),
                Defaults.LOAD_WARMUP,
                DEADLINE,
                1,
                List.of(),
                true,
                1);
        return LoadResult.of(bench, plan, List.of(), new LoadWatcher() {
            private int measured;

            @Override
            public void second(Second second, Function<LoadLatency, Histogram> histograms) {
                measured += second.phase() == Phase.MEASURING ? 1 : 0;
                faulty = measured > 0 && measured < SECONDS - 2;
            }
        });
    }

    private long decide(Proxy.Packet packet) {
        if (!faulty || packet.type() != Proxy.PUBLISH) {
            return 0;
        }
        byte[] bytes = packet.bytes();
        int drawn = (int) (ThreadLocalRandom.current().nextDouble() / SHARE);
        Fate fate = Fate.values()[Math.min(Fate.PASSED.ordinal(), drawn)];
        Objects.requireNonNull(counts.get(fate)).increment();
        if (fate == Fate.DAMAGED) {
            bytes[bytes.length - 1 - ThreadLocalRandom.current().nextInt(PAYLOAD_BYTES)] ^= 1;
        } else if (fate == Fate.MISDELIVERED) {
            // The first letter of the topic follows the fixed header and the topic's length.
            bytes[4] ^= 1;
        }
        return switch (fate) {
            case DROPPED -> Proxy.Fault.DROP;
            case LATE -> DEADLINE.toMillis() + 500;
            case OVERTAKEN -> 800;
            case DOUBLED -> Proxy.Fault.TWICE;
            default -> 0;
        };
    }

    private long sum(Fate... fates) {
        return Stream.of(fates)
                .mapToLong(fate -> Objects.requireNonNull(counts.get(fate)).sum())
                .sum();
    }

    private boolean compare(LoadResult load, PrintStream out) {
        List<Long> reported = List.of(
                load.messages().lost(),
                load.messages().late(),
                Objects.requireNonNull(load.messages().outOfOrder()),
                load.messages().duplicated(),
                load.troubles().damaged(),
                load.troubles().misdelivered());
        List<Long> done = List.of(
                sum(Fate.DROPPED, Fate.DAMAGED, Fate.MISDELIVERED),
                sum(Fate.LATE),
                sum(Fate.LATE, Fate.OVERTAKEN),
                sum(Fate.DOUBLED),
                sum(Fate.DAMAGED),
                sum(Fate.MISDELIVERED));
        out.println("  Of " + load.messages().due()
                + " deliveries: lost, late, out of order, duplicated, damaged, misdelivered");
        out.println("  Load:  " + reported + "\n  Proxy: " + done);
        return reported.equals(done)
                && load.messages().due() == 2 * load.messages().sent();
    }
}
