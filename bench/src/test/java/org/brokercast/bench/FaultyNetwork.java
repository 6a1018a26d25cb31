package org.brokercast.bench;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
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
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;

/**
 * Makes a {@link Proxy} drop, delay, double and reorder known shares of the deliveries and acknowledgements, and keeps
 * its own account of what it did. It needs MQTT 5 and publishers at QoS 1.
 */
public final class FaultyNetwork {
    public static final Duration DEADLINE = Duration.ofSeconds(2);
    private static final int PUBACK = 4;

    private final double share;
    private final Map<Fate, LongAdder> deliveries = counters();
    private final Map<Long, Integer> copies = new ConcurrentHashMap<>();
    private final Map<Fate, LongAdder> acknowledgements = counters();
    private final Map<Integer, Long> lastPublishedByConnection = new ConcurrentHashMap<>();
    private final Map<Long, Fate> faultedDeliveries = new ConcurrentHashMap<>();
    private final Map<Long, Fate> faultedAcknowledgements = new ConcurrentHashMap<>();
    private final Set<Long> published = ConcurrentHashMap.newKeySet();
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
                published.add(idOf(packet.bytes()));
            }
            return 0;
        });
        proxy.inject(packet -> switch (packet.type()) {
            case Proxy.PUBLISH -> {
                copies.merge(idOf(packet.bytes()), 1, Integer::sum);
                yield decide(idOf(packet.bytes()), 1, faultedDeliveries).delayMs;
            }
            case PUBACK -> {
                Fate fate = decide(lastPublishedByConnection.get(packet.connection()), -1, faultedAcknowledgements);
                acknowledgements.get(fate).increment();
                yield fate.delayMs;
            }
            default -> 0;
        });
    }

    private static Map<Fate, LongAdder> counters() {
        return Stream.of(Fate.values()).collect(Collectors.toMap(fate -> fate, fate -> new LongAdder()));
    }

    /** A message goes by its start in µs. That ends the stamp, which follows the topic, the packet id and the empty properties. The packet is shorter than 128 bytes. */
    private static long idOf(byte[] publish) {
        int packetIdBytes = (publish[0] & 0b110) == 0 ? 0 : 2;
        return Integer.toUnsignedLong(ByteBuffer.wrap(publish).getInt(4 + publish[3] + packetIdBytes + 1 + Long.BYTES));
    }

    /** The log has rounded the start, which the stamp cuts off. */
    private long idOf(Row publish) {
        long micros = (long) (1000 * publish.startMs() + 0.06);
        return published.contains(micros) ? micros : micros - 1;
    }

    /** All deliveries of one message have the same fate, so a publish's row shows it whoever was subscribed. */
    private Fate decide(long id, int salt, Map<Long, Fate> faulted) {
        int drawn = (int) Math.min(Fate.PASSED.ordinal(), new SplittableRandom(salt * id).nextDouble() / share);
        Fate fate = faulted.getOrDefault(id, mended ? Fate.PASSED : Fate.values()[drawn]);
        if (fate != Fate.PASSED) {
            faulted.put(id, fate);
        }
        return fate;
    }

    /** What listeners that never leave must report of the messages that count. */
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
        if (publish.operation() != Operation.PUBLISH) {
            return 0;
        }
        long id = idOf(publish);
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
        Recording recording = Recording.open(folder);
        recording.forEachRow(row -> {
            if (row.operation() == Operation.PUBLISH && row.place().phase() == Phase.MEASURE) {
                deliveries
                        .get(faultedDeliveries.getOrDefault(idOf(row), Fate.PASSED))
                        .add(copies.getOrDefault(idOf(row), 0));
            }
        });
        return recording;
    }
}
