package org.brokercast.bench;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.bench.record.Recorder;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Feature;

/**
 * Makes a {@link Proxy} drop, delay, double and reorder known shares of the deliveries and acknowledgements, and keeps
 * its own account of what it did to the messages that count. It needs MQTT 5 and publishers at QoS 1.
 */
public final class FaultyNetwork {
    public static final Duration DEADLINE = Duration.ofSeconds(2);
    private static final int PUBACK = 4;

    private final double share;
    private final Map<Fate, LongAdder> deliveries = counters();
    private final Map<Fate, LongAdder> acknowledgements = counters();
    private final Map<Integer, Long> lastPublishedByConnection = new ConcurrentHashMap<>();
    private final Map<Long, Fate> faultedDeliveries = new ConcurrentHashMap<>();
    private final Map<Long, Fate> faultedAcknowledgements = new ConcurrentHashMap<>();
    private volatile boolean mended;

    /** What happens to a packet. One that is held back is overtaken by later ones. */
    public enum Fate {
        DROPPED(Proxy.Fault.DROP),
        LATE(DEADLINE.toMillis() + 500),
        DELAYED(100),
        REORDERED(5),
        DOUBLED(Proxy.Fault.TWICE),
        PASSED(0);

        private final long delayMs;

        Fate(long delayMs) {
            this.delayMs = delayMs;
        }
    }

    /** Each fault meets {@code share} of the messages, and as many of their acknowledgements. */
    public FaultyNetwork(Proxy proxy, double share) {
        this.share = share;
        proxy.tamper(packet -> {
            if (packet.type() == Proxy.PUBLISH) {
                lastPublishedByConnection.put(packet.connection(), idOf(packet.bytes()));
            }
            return 0;
        });
        proxy.inject(packet -> switch (packet.type()) {
            case Proxy.PUBLISH -> decide(idOf(packet.bytes()), 1, faultedDeliveries, deliveries);
            case PUBACK ->
                decide(
                        lastPublishedByConnection.get(packet.connection()),
                        -1,
                        faultedAcknowledgements,
                        acknowledgements);
            default -> 0;
        });
    }

    private static Map<Fate, LongAdder> counters() {
        return Stream.of(Fate.values()).collect(Collectors.toMap(fate -> fate, fate -> new LongAdder()));
    }

    /** The id is the last 38 bits of the stamp's first long, which follows the topic, the packet id and the empty properties. The packet is shorter than 128 bytes. */
    private static long idOf(byte[] publish) {
        int packetIdBytes = (publish[0] & 0b110) == 0 ? 0 : 2;
        return ByteBuffer.wrap(publish).getLong(4 + publish[3] + packetIdBytes + 1) & ((1L << 38) - 1);
    }

    /** All deliveries of one message have the same fate, so a publish's row shows it whoever was subscribed. */
    private long decide(long id, int salt, Map<Long, Fate> faulted, Map<Fate, LongAdder> counts) {
        if (id % 2 == 0) {
            return 0;
        }
        int drawn = (int) Math.min(Fate.PASSED.ordinal(), new SplittableRandom(salt * id).nextDouble() / share);
        Fate fate = faulted.getOrDefault(id, mended ? Fate.PASSED : Fate.values()[drawn]);
        if (fate != Fate.PASSED) {
            faulted.put(id, fate);
        }
        counts.get(fate).increment();
        return fate.delayMs;
    }

    /** What listeners that never leave must report. */
    public Messages messages() {
        long lost = deliveries.get(Fate.DROPPED).sum();
        long late = deliveries.get(Fate.LATE).sum();
        long all = deliveries.values().stream().mapToLong(LongAdder::sum).sum();
        return new Messages(
                all - lost - late, late, lost, 0, deliveries.get(Fate.DOUBLED).sum(), null);
    }

    public long acknowledgements(Fate fate) {
        return acknowledgements.get(fate).sum();
    }

    /** The least time that a publish can have taken; infinite where it cannot have ended in time. */
    public double leastMs(Row publish) {
        long id = 2 * publish.place().globalId() + 1;
        boolean awaited = publish.features().get(Feature.SUBSCRIBERS) > 0;
        return Math.max(leastMs(faultedAcknowledgements.get(id)), awaited ? leastMs(faultedDeliveries.get(id)) : 0);
    }

    private static double leastMs(Fate fate) {
        return fate == Fate.DROPPED || fate == Fate.LATE
                ? Double.POSITIVE_INFINITY
                : fate == null ? 0 : Math.max(0, fate.delayMs);
    }

    /** Whether a row claims a success that was quicker than the network allowed. */
    public boolean tooFast(Row row) {
        return row.outcome().success()
                && !row.outcome().censored()
                && row.outcome().durationMs() < leastMs(row);
    }

    /** Records until so many publishes were acknowledged, and then without faults until those held back have arrived. */
    public Recording record(Bench bench, int clients, long publishes, Path folder) {
        try (Recorder recorder = new Recorder(bench, folder, "clients", Duration.ofHours(1))) {
            recorder.run(Role.TRAIN, clients, bench.settings().profile(), Double.MAX_VALUE, new Watcher() {
                private Countdown settling;

                @Override
                public boolean patient() {
                    return true;
                }

                @Override
                public boolean proceed() {
                    if (settling == null
                            && acknowledgements.values().stream()
                                            .mapToLong(LongAdder::sum)
                                            .sum()
                                    >= publishes) {
                        mended = true;
                        settling = new Countdown(DEADLINE.plusSeconds(1));
                    }
                    return settling == null || !settling.expired();
                }
            });
            recorder.complete();
        }
        return Recording.open(folder);
    }
}
