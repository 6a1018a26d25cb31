package org.brokercast.engine.tally;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.brokercast.model.MachineException;
import org.brokercast.model.requirement.LoadLatency;

/** What a load did over some time. One thread fills it, without allocating; histograms are in µs. */
public final class Tally {
    private static final long LONGEST_MICROS = TimeUnit.HOURS.toMicros(1);
    private static final int DIGITS = 3;
    private static final int MOST_KINDS_OF_ERROR = 20;

    private final long[] counts = new long[Count.values().length];

    /** The part of each count that may be our own doing. */
    private final long[] own = new long[counts.length];

    private final Map<LoadLatency, Histogram> latencies = new EnumMap<>(LoadLatency.class);

    /** The latencies that met one of our own delays, and the same without it. */
    private final Map<LoadLatency, Histogram> disturbed = new EnumMap<>(LoadLatency.class);

    private final Map<LoadLatency, Histogram> corrected = new EnumMap<>(LoadLatency.class);

    /** All histograms that go from one tally into another. */
    private final Map<String, Histogram> named = new TreeMap<>();

    /** For how long publishers without a schedule could not send, and the same without our own delays. */
    public final Histogram stalls = new Histogram(DIGITS);

    public final Histogram correctedStalls = new Histogram(DIGITS);

    /** How late the generator's own timer was, sampled evenly over time. */
    public final Histogram lag = new Histogram(LONGEST_MICROS, DIGITS);

    /** The same while the clients first connected, when Java is still slow. */
    public final Histogram connectLag = new Histogram(LONGEST_MICROS, DIGITS);

    public final Map<String, Long> errors = new TreeMap<>();

    public enum Count {
        SENT,
        /** Those sent that wait for an acknowledgement. */
        SENT_ABOVE_QOS_0,
        ACKNOWLEDGED,
        REFUSED,
        /** Publishes that never got an answer. */
        UNKNOWN,
        /** One for each inbox that has a filter for a sent message. */
        OFFERED,
        /** The same without slow consumers. */
        OFFERED_TIMED,
        /** The same for those refused or unknown, as far as no ledger has explained them. */
        OFFERED_UNACCEPTED,
        DELIVERED,
        LATE,
        DUPLICATED,
        OUT_OF_ORDER,
        DAMAGED,
        MISDELIVERED,
        DOWNGRADED,
        /** Messages that were planned, but that a full window or a lost connection kept back. */
        UNSENT,
        /** What would have been due of those. */
        UNSENT_DUE,
        /** Retained messages that were due to a new subscription, and came. */
        RETAINED,
        LOST,
        /** Still on their way when the load ended. */
        UNSETTLED,
        /** Their subscriber left while they may have been on their way. */
        EXCUSED,
        /** Published while their subscriber was away, and not due to it. */
        MISSED_WHILE_AWAY,
        /** Deliveries that did not come, of publishes whose fate is unknown. */
        MISSING_UNKNOWN,
        /** Offered deliveries that did not come, for whatever reason the ledger gave. */
        MISSING,
        /** Deliveries that are slower than any, since they were refused or a listening subscriber never got them. */
        NEVER_TIMED,
        /** Deliveries that did not come, and might have been quick. */
        UNTIMED,
        /** How often a subscriber was away without a session that must store all its messages. */
        ABSENCES,
        CONNECTIONS_LOST,
        /** Refusals whose reason code names a quota. */
        OVER_QUOTA,
        /** Publishers that our own window held back. */
        SMALL_WINDOWS,
        /** The time that lay within our own delays. */
        DISTURBED_MICROS,
        ERRORS
    }

    /** A tally on its way from a worker: the counts that are not 0, and the histograms in HdrHistogram's own encoding. */
    public record Packed(
            Map<Count, Long> counts, Map<Count, Long> own, Map<String, String> histograms, Map<String, Long> errors) {
        public long get(Count count) {
            return counts.getOrDefault(count, 0L);
        }
    }

    public Tally() {
        named.putAll(Map.of("lag", lag, "stalls", stalls, "corrected stalls", correctedStalls));
        for (LoadLatency kind : LoadLatency.values()) {
            named.put(kind.toString(), latencies.computeIfAbsent(kind, none -> new Histogram(LONGEST_MICROS, DIGITS)));
            named.put("disturbed " + kind, disturbed.computeIfAbsent(kind, none -> new Histogram(DIGITS)));
            named.put("corrected " + kind, corrected.computeIfAbsent(kind, none -> new Histogram(DIGITS)));
        }
    }

    public long get(Count count) {
        return counts[count.ordinal()];
    }

    public void add(Count count, long more) {
        counts[count.ordinal()] += more;
    }

    /** Adds to a count, of which a part may be our own doing. */
    public void add(Count count, long more, long moreOwn) {
        add(count, more);
        own[count.ordinal()] += moreOwn;
    }

    public long own(Count count) {
        return own[count.ordinal()];
    }

    /** The part of a count that is surely not our own doing. */
    long proven(Count count) {
        return get(count) - own(count);
    }

    /** The copies that did not come as they were sent. */
    public long altered() {
        return get(Count.DAMAGED) + get(Count.MISDELIVERED) + get(Count.DOWNGRADED);
    }

    /** The deliveries that the broker owed, or made although it did not. */
    public long due() {
        return arrived() + get(Count.RETAINED) + get(Count.LOST) + get(Count.UNSETTLED) + get(Count.EXCUSED);
    }

    public long arrived() {
        return get(Count.DELIVERED) + get(Count.LATE);
    }

    public Histogram of(LoadLatency kind) {
        return Objects.requireNonNull(latencies.get(kind));
    }

    public void time(LoadLatency kind, double ms, long times) {
        of(kind).recordValueWithCount(micros(ms), times);
    }

    /** A latency that was timed met our own delays for {@code ownMs}. */
    public void disturbed(LoadLatency kind, double ms, double ownMs) {
        Objects.requireNonNull(disturbed.get(kind)).recordValue(micros(ms));
        Objects.requireNonNull(corrected.get(kind)).recordValue(micros(ms - ownMs));
    }

    public void stalled(double ms, double ownMs) {
        stalls.recordValue(micros(ms));
        correctedStalls.recordValue(micros(ms - ownMs));
    }

    /** 0 for a histogram without values. */
    public static double percentileMs(Histogram micros, double percentile) {
        return (double) micros.getValueAtPercentile(percentile) / 1000;
    }

    private static long micros(double ms) {
        return Math.max(0, Math.min(LONGEST_MICROS, Math.round(1000 * ms)));
    }

    public long slowerThan(LoadLatency kind, double ms) {
        return slowerThan(of(kind), ms);
    }

    /** The same, had we never been delayed ourselves. */
    public long provenSlowerThan(LoadLatency kind, double ms) {
        return slowerThan(kind, ms)
                - slowerThan(Objects.requireNonNull(disturbed.get(kind)), ms)
                + slowerThan(Objects.requireNonNull(corrected.get(kind)), ms);
    }

    private static long slowerThan(Histogram histogram, double ms) {
        return micros(ms) >= histogram.getMaxValue()
                ? 0
                : histogram.getTotalCount() - histogram.getCountBetweenValues(0, micros(ms));
    }

    public void error(String what, boolean maybeOwn) {
        add(Count.ERRORS, 1, maybeOwn ? 1 : 0);
        note(what, 1);
    }

    private void note(String error, long times) {
        errors.merge(
                errors.size() < MOST_KINDS_OF_ERROR || errors.containsKey(error) ? error : "other errors",
                times,
                Long::sum);
    }

    public void add(Tally other) {
        Arrays.setAll(counts, i -> counts[i] + other.counts[i]);
        Arrays.setAll(own, i -> own[i] + other.own[i]);
        other.named.forEach(this::add);
        other.errors.forEach(this::note);
    }

    private void add(String name, Histogram more) {
        if (more.getTotalCount() > 0) {
            Objects.requireNonNull(named.get(name)).add(more);
        }
    }

    /** Takes what counts from the very start of a load: its connects, subscribes and errors. */
    void addConnects(Tally other) {
        other.named.forEach((name, histogram) -> {
            if (name.matches("(.* )?(" + LoadLatency.CONNECT + "|" + LoadLatency.SUBSCRIBE + ")")) {
                add(name, histogram);
            }
        });
        Stream.of(Count.ERRORS, Count.CONNECTIONS_LOST, Count.OVER_QUOTA, Count.ABSENCES)
                .forEach(count -> add(count, other.get(count), other.own(count)));
        other.errors.forEach(this::note);
    }

    private static Map<Count, Long> notZero(long[] numbers) {
        return Stream.of(Count.values())
                .filter(count -> numbers[count.ordinal()] != 0)
                .collect(Collectors.toMap(count -> count, count -> numbers[count.ordinal()]));
    }

    public Packed pack() {
        Map<String, String> encoded = new TreeMap<>();
        named.forEach((name, histogram) -> {
            if (histogram.getTotalCount() > 0) {
                ByteBuffer bytes = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
                int length = histogram.encodeIntoCompressedByteBuffer(bytes);
                encoded.put(name, Base64.getEncoder().encodeToString(Arrays.copyOf(bytes.array(), length)));
            }
        });
        return new Packed(notZero(counts), notZero(own), encoded, new TreeMap<>(errors));
    }

    public void add(Packed other) {
        other.counts.forEach(this::add);
        other.own.forEach((count, more) -> add(count, 0, more));
        other.errors.forEach(this::note);
        named.forEach((name, histogram) -> {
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

    public void clear() {
        Arrays.fill(counts, 0);
        Arrays.fill(own, 0);
        named.values().stream()
                .filter(histogram -> histogram.getTotalCount() > 0)
                .forEach(Histogram::reset);
        errors.clear();
    }
}
