package org.brokercast.bench.load;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.brokercast.model.MachineException;

/** What a load did over some time. One thread fills it, without allocating; histograms are in µs. */
final class Tally {
    private static final long LONGEST_MICROS = TimeUnit.HOURS.toMicros(1);
    private static final int DIGITS = 3;
    private static final int MOST_KINDS_OF_ERROR = 20;

    private final long[] counts = new long[Count.values().length];
    private final Map<LoadLatency, Histogram> latencies = new EnumMap<>(LoadLatency.class);

    /** How late the generator's own timer was, sampled evenly over time. */
    final Histogram lag = new Histogram(LONGEST_MICROS, DIGITS);

    /** The same while the clients first connected, when Java is still slow. */
    final Histogram connectLag = new Histogram(LONGEST_MICROS, DIGITS);

    final Map<String, Long> errors = new TreeMap<>();

    enum Count {
        SENT,
        /** Those sent that wait for an acknowledgement. */
        SENT_ABOVE_QOS_0,
        ACKNOWLEDGED,
        /** One for each inbox that a sent message should reach. */
        DUE,
        DELIVERED,
        LATE,
        DUPLICATED,
        OUT_OF_ORDER,
        /** Messages that were planned, but that a full window or a lost connection kept back. */
        UNSENT,
        /** What would have been due of those. */
        UNSENT_DUE,
        LOST,
        /** Missed by a subscriber that the load itself had taken away. */
        MISSED_WHILE_AWAY,
        /** Still on their way when the load ended early. */
        UNSETTLED,
        /** Lost or unsettled on the way to subscribers whose latency counts. */
        NEVER_TIMED,
        ERRORS
    }

    /** A tally on its way from a worker: the counts that are not 0, and the histograms in HdrHistogram's own encoding. */
    record Packed(Map<Count, Long> counts, Map<String, String> histograms, Map<String, Long> errors) {
        long get(Count count) {
            return counts.getOrDefault(count, 0L);
        }
    }

    Tally() {
        Stream.of(LoadLatency.values()).forEach(kind -> latencies.put(kind, new Histogram(LONGEST_MICROS, DIGITS)));
    }

    long get(Count count) {
        return counts[count.ordinal()];
    }

    void add(Count count, long more) {
        counts[count.ordinal()] += more;
    }

    long arrived() {
        return get(Count.DELIVERED) + get(Count.LATE);
    }

    Histogram of(LoadLatency kind) {
        return Objects.requireNonNull(latencies.get(kind));
    }

    void time(LoadLatency kind, double ms, long times) {
        of(kind).recordValueWithCount(Math.max(0, Math.min(LONGEST_MICROS, Math.round(1000 * ms))), times);
    }

    void error(String what) {
        add(Count.ERRORS, 1);
        note(what, 1);
    }

    private void note(String error, long times) {
        errors.merge(
                errors.size() < MOST_KINDS_OF_ERROR || errors.containsKey(error) ? error : "other errors",
                times,
                Long::sum);
    }

    void add(Tally other) {
        Arrays.setAll(counts, i -> counts[i] + other.counts[i]);
        latencies.forEach((kind, histogram) -> histogram.add(other.of(kind)));
        lag.add(other.lag);
        other.errors.forEach(this::note);
    }

    /** Takes what counts from the very start of a load: its connects and its errors. */
    void addConnects(Tally other) {
        of(LoadLatency.CONNECT).add(other.of(LoadLatency.CONNECT));
        add(Count.ERRORS, other.get(Count.ERRORS));
        other.errors.forEach(this::note);
    }

    Packed pack() {
        Map<Count, Long> some = new EnumMap<>(Count.class);
        Stream.of(Count.values()).filter(count -> get(count) != 0).forEach(count -> some.put(count, get(count)));
        Map<String, String> encoded = new TreeMap<>();
        named().forEach((name, histogram) -> {
            if (histogram.getTotalCount() > 0) {
                ByteBuffer bytes = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
                int length = histogram.encodeIntoCompressedByteBuffer(bytes);
                encoded.put(name, Base64.getEncoder().encodeToString(Arrays.copyOf(bytes.array(), length)));
            }
        });
        return new Packed(some, encoded, new TreeMap<>(errors));
    }

    void add(Packed other) {
        other.counts.forEach(this::add);
        other.errors.forEach(this::note);
        named().forEach((name, histogram) -> {
            String encoded = other.histograms.get(name);
            try {
                if (encoded != null) {
                    histogram.add(Histogram.decodeFromCompressedByteBuffer(
                            ByteBuffer.wrap(Base64.getDecoder().decode(encoded)), 0));
                }
            } catch (DataFormatException e) {
                throw new MachineException("A worker's log holds a damaged histogram. Run the load again.", e);
            }
        });
    }

    private Map<String, Histogram> named() {
        Map<String, Histogram> named = new HashMap<>(Map.of("lag", lag));
        latencies.forEach((kind, histogram) -> named.put(kind.toString(), histogram));
        return named;
    }

    void clear() {
        Arrays.fill(counts, 0);
        latencies.values().forEach(Histogram::reset);
        lag.reset();
        errors.clear();
    }
}
