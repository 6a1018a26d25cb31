package org.brokercast.engine.tally;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;

/**
 * What a load did over some time. One thread fills it, without allocating; histograms are in µs. What concerns one stream or
 * one group is counted once more in a {@link #part}.
 */
public final class Tally {
    /** In the place of a part's stream or group. */
    public static final int NONE = -1;

    private static final int PLACES = Profile.MAX_GROUPS + 1;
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
    public final Histogram lag;

    /** The same while the clients first connected, when Java is still slow. */
    public final Histogram connectLag = new Histogram(DIGITS);

    public final Map<String, Long> errors = new TreeMap<>();

    private final boolean whole;
    private @Nullable Tally[] parts = {};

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
        /** Deliveries that came, and could not be timed, but may have come after the deadline. */
        MAYBE_LATE,
        /** How often a subscriber was away without a session that must store all its messages. */
        ABSENCES,
        CONNECTIONS_LOST,
        /** Refusals whose reason code names a quota. */
        OVER_QUOTA,
        /** Publishers that our own window held back. */
        SMALL_WINDOWS,
        /** The time that lay within our own delays. */
        DISTURBED_MICROS,
        ERRORS,
        /** The answers that requests should get, and those that came. */
        ASKED,
        ANSWERED,
        /** Answers that came, and of which it is not known after how long. */
        ANSWERED_UNTIMED,
        /** The messages sent, and those that arrived, before the stretch that counts. They count nevertheless. */
        SENT_EARLY,
        ARRIVED_EARLY
    }

    /** A tally on its way from a worker: the counts that are not 0, and the histograms in HdrHistogram's own encoding. */
    public record Packed(
            Map<Count, Long> counts,
            Map<Count, Long> own,
            Map<String, String> histograms,
            Map<String, Long> errors,
            Map<Integer, Packed> parts) {
        public long get(Count count) {
            return counts.getOrDefault(count, 0L);
        }
    }

    public Tally() {
        this(true);
    }

    /** The histograms of a part are made when they are needed, and grow, since a load may have many parts. */
    private Tally(boolean whole) {
        this.whole = whole;
        this.lag = newHistogram();
        named.putAll(Map.of("lag", lag, "stalls", stalls, "corrected stalls", correctedStalls));
        if (whole) {
            Stream.of(LoadLatency.values()).forEach(this::of);
        }
    }

    private Histogram newHistogram() {
        return whole ? new Histogram(LONGEST_MICROS, DIGITS) : new Histogram(DIGITS);
    }

    /**
     * The part for the stream at an index and the group at a place. With both, it holds what that group got of the
     * stream. With a stream alone it holds the sending, and with a group alone what its connections did.
     */
    public Tally part(int stream, int group) {
        return part((stream + 1) * PLACES + group + 1);
    }

    private Tally part(int key) {
        if (key >= parts.length) {
            parts = Arrays.copyOf(parts, key + 1);
        }
        Tally part = parts[key];
        if (part == null) {
            part = new Tally(false);
            parts[key] = part;
        }
        return part;
    }

    private void forEachPart(ObjIntConsumer<Tally> action) {
        for (int key = 0; key < parts.length; key++) {
            Tally part = parts[key];
            if (part != null) {
                action.accept(part, key);
            }
        }
    }

    /** The sum of the parts whose stream and group pass a test. */
    public Tally sum(BiPredicate<Integer, Integer> chosen) {
        Tally sum = new Tally(false);
        forEachPart((part, key) -> {
            if (chosen.test(key / PLACES - 1, key % PLACES - 1)) {
                sum.add(part);
            }
        });
        return sum;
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
        Histogram known = latencies.get(kind);
        if (known != null) {
            return known;
        }
        named.put("disturbed " + kind, disturbed.computeIfAbsent(kind, none -> new Histogram(DIGITS)));
        named.put("corrected " + kind, corrected.computeIfAbsent(kind, none -> new Histogram(DIGITS)));
        return named.computeIfAbsent(kind.toString(), name -> latencies.computeIfAbsent(kind, none -> newHistogram()));
    }

    private Histogram of(String name) {
        if (!named.containsKey(name)) {
            Stream.of(LoadLatency.values())
                    .filter(kind -> name.endsWith(kind.toString()))
                    .forEach(this::of);
        }
        return Objects.requireNonNull(named.get(name));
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
        other.forEachPart((part, key) -> part(key).add(part));
        other.errors.forEach(this::note);
    }

    private void add(String name, Histogram more) {
        if (more.getTotalCount() > 0) {
            of(name).add(more);
        }
    }

    /** Takes what counts from the very start of a load: its connects, subscribes and errors, and the streams that connects set off. */
    void addEarly(Tally other, List<MessageStream> streams) {
        addConnects(other);
        other.forEachPart((part, key) -> {
            if (key < PLACES) {
                part(key).addConnects(part);
            } else if (streams.get(key / PLACES - 1).countsEarly()) {
                for (Tally sum : List.of(this, part(key))) {
                    sum.add(part);
                    sum.add(Count.SENT_EARLY, part.get(Count.SENT));
                    sum.add(Count.ARRIVED_EARLY, part.arrived());
                }
            }
        });
    }

    private void addConnects(Tally other) {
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
                encoded.put(name, HistogramText.of(histogram));
            }
        });
        Map<Integer, Packed> packed = new TreeMap<>();
        forEachPart((part, key) -> packed.put(key, part.pack()));
        return new Packed(notZero(counts), notZero(own), encoded, new TreeMap<>(errors), packed);
    }

    public void add(Packed other) {
        other.counts.forEach(this::add);
        other.own.forEach((count, more) -> add(count, 0, more));
        other.errors.forEach(this::note);
        other.histograms.forEach((name, encoded) -> of(name).add(HistogramText.read(encoded)));
        other.parts.forEach((key, part) -> part(key).add(part));
    }

    public void clear() {
        Arrays.fill(counts, 0);
        Arrays.fill(own, 0);
        named.values().stream()
                .filter(histogram -> histogram.getTotalCount() > 0)
                .forEach(Histogram::reset);
        errors.clear();
        forEachPart((part, key) -> part.clear());
    }
}
