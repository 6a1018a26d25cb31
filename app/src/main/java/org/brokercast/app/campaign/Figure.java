package org.brokercast.app.campaign;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.app.view.RecordingView;
import org.brokercast.model.Samples;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Thinness;
import org.brokercast.model.recording.files.Description;
import org.brokercast.model.session.Operation;
import org.brokercast.smc.stats.LogSample;
import org.brokercast.smc.stats.Reading;

/**
 * Something that brokers are ranked by.
 *
 * @param least smaller values count as this, so that every value has a logarithm
 */
public record Figure(String name, String unit, boolean moreIsBetter, double least) {
    public static final Figure CAPACITY = new Figure("capacity", "clients", true, 0.5);
    public static final Figure MESSAGES = new Figure("throughput", "messages a second", true, 0.1);
    public static final Figure CPU = new Figure("CPU per operation", "µs", false, 0.01);
    public static final Figure IDLE = new Figure("CPU when idle", "% of a core", false, 0.001);
    public static final Figure MEMORY = new Figure("memory", "MB", false, 0.01);

    /** One stall holds up several operations, so that they tell no more than one. */
    private static final double OPERATIONS_IN_A_STALL = 4;

    /** A reading of a few seconds may miss a timer that costs so much, in percent of a core. */
    private static final double IDLE_DOUBT = 0.1;

    private static final List<Integer> PERCENTILES = List.of(50, 95, 99);

    /** A disconnect is not ranked, because it does not wait for the broker. */
    private static final List<Operation> OPERATIONS =
            List.of(Operation.PUBLISH, Operation.CONNECT, Operation.SUBSCRIBE, Operation.UNSUBSCRIBE);

    /** The figures stand in the order in which they decide a choice. */
    public static final List<Figure> ALL = Stream.of(
                    Stream.of(CAPACITY),
                    OPERATIONS.stream()
                            .flatMap(operation -> PERCENTILES.stream().map(p -> latency(operation, p))),
                    Stream.of(MESSAGES, CPU, IDLE, MEMORY))
            .flatMap(figures -> figures)
            .toList();

    public static Figure latency(Operation operation, int percentile) {
        return new Figure(operation + " p" + percentile, "ms", false, 0.001);
    }

    /**
     * The figures of the case that all rivals ran, without those of too few {@link Samples}. A percentile that lies among the
     * failures counts as the deadline.
     */
    public static Map<String, Double> of(Observation seen, double deadlineMs) {
        Map<String, Double> figures = new LinkedHashMap<>();
        percentiles(seen, deadlineMs).forEach((name, reading) -> figures.put(name, reading.value()));
        Case.Result result = seen.result();
        if (result.cpuPercent() != null
                && seen.score().latencies().of(Operation.ALL).count() >= Samples.LEAST
                && result.sawCpuUse()
                && result.traffic() != null
                && result.traffic().operationsPerSecond() > 0) {
            figures.put(CPU.name, 1e4 * result.cpuPercent() / result.traffic().operationsPerSecond());
        }
        if (result.memoryBytes() != null) {
            figures.put(MEMORY.name, result.memoryBytes() / 1e6);
        }
        return figures;
    }

    /** The percentiles among those figures, each between the ranks that lie two standard errors to its sides. */
    public static Map<String, Reading> percentiles(Observation seen, double deadlineMs) {
        Map<String, Reading> readings = new LinkedHashMap<>();
        for (Operation operation : OPERATIONS) {
            Latencies.Distribution latencies = seen.score().latencies().of(operation);
            DoubleUnaryOperator at = p -> Math.min(deadlineMs, latencies.percentileMs(Math.max(0, Math.min(100, p))));
            PERCENTILES.stream()
                    .filter(p -> Samples.enough(latencies.count(), p))
                    .forEach(p -> {
                        double reach =
                                2 * Math.sqrt(p * (100.0 - p) * OPERATIONS_IN_A_STALL / (double) latencies.count());
                        readings.put(
                                latency(operation, p).name,
                                new Reading(
                                        at.applyAsDouble(p), at.applyAsDouble(p - reach), at.applyAsDouble(p + reach)));
                    });
        }
        return readings;
    }

    /** The deviation, in the logarithm, by which two processes of one broker are taken to differ; 0 where each repeat had its own. */
    public double processDeviation(List<CellResult> repeats) {
        boolean shared = repeats.stream()
                .flatMap(result -> Stream.ofNullable(result.findings()))
                .anyMatch(findings -> findings.rankedDetail() != null
                        && findings.rankedDetail().sharedProcess());
        return !shared ? 0 : equals(CPU) || moreIsBetter ? 0.05 : equals(IDLE) ? 0.25 : 0.1;
    }

    /** Some of its values as a sample, whose interval includes what one process may have made of them all. */
    public LogSample sample(double[] values, List<CellResult> repeats) {
        return LogSample.of(values).withKnownError(processDeviation(repeats) / Math.sqrt(2));
    }

    /** Its value in a cell that has one, with the range in which that cell leaves it. */
    public Reading readingIn(CellResult result) {
        double value = in(result).orElseThrow();
        double reach = equals(CAPACITY) ? 1 : equals(IDLE) ? IDLE_DOUBT : 0;
        Reading range = Optional.ofNullable(result.findings())
                .map(Findings::rankedDetail)
                .map(detail -> detail.percentiles().get(name))
                .orElse(new Reading(value, value - reach, value + reach));
        return new Reading(value, Math.max(least, range.low()), Math.max(value, range.high()));
    }

    public boolean timesOperations() {
        return unit.equals("ms");
    }

    /** Whether a cell ran too few operations for this figure. A capacity needs as many as a cost model does. */
    public boolean thinIn(CellResult result) {
        Findings findings = result.findings();
        RecordingView ranked = findings == null ? null : findings.ranked();
        if (findings == null || ranked == null) {
            return false;
        }
        if (timesOperations()) {
            return !Samples.enough(timed(ranked), Integer.parseInt(StringUtils.substringAfter(name, " p")));
        }
        return equals(CAPACITY)
                ? findings.confirmed() == null
                        && findings.capacity() != null
                        && findings.recording().all().count() < Thinness.LEAST_OPERATIONS
                : equals(CPU) && ranked.all().count() < Samples.LEAST;
    }

    /** Whether a cell measured something for this figure, but too little. A profile may have no such operation at all. */
    public boolean withheldIn(CellResult result) {
        return thinIn(result)
                && (!timesOperations()
                        || timed(Objects.requireNonNull(result.findings()).rankedOrRecording()) > 0);
    }

    /** Says how many operations these figures need. */
    public static String needsOf(List<Figure> figures) {
        return Samples.rule()
                + (figures.contains(CAPACITY)
                        ? " A capacity needs " + Units.grouped(Thinness.LEAST_OPERATIONS) + " in the model's recording."
                        : "");
    }

    /** Their names, for a sentence. */
    public static String names(List<Figure> figures) {
        return figures.stream().map(Figure::name).collect(Collectors.joining(", "));
    }

    private long timed(RecordingView ranked) {
        Description.Statistics own = ranked.operations().get(StringUtils.substringBefore(name, " p"));
        return own == null ? 0 : own.count();
    }

    /** Its value in a cell that has one, of enough operations. CPU per operation is at the reference speed, where the canary ran. */
    public OptionalDouble in(CellResult result) {
        Double value =
                result.findings() == null ? null : result.findings().figures().get(name);
        return value == null || thinIn(result)
                ? OptionalDouble.empty()
                : OptionalDouble.of(Math.max(
                        least,
                        value
                                / (equals(CPU)
                                        ? Objects.requireNonNull(result.findings())
                                                .rankedSlowness()
                                        : 1)));
    }

    /**
     * Its values over some repeats, if all have one. A search may run out of time, so a capacity needs only most of them. Where it is
     * missing more often, it was out of reach, and the rest would be too low.
     */
    public Optional<LogSample> across(List<CellResult> repeats) {
        double[] values =
                repeats.stream().flatMapToDouble(result -> in(result).stream()).toArray();
        boolean searched = equals(CAPACITY) && repeats.stream().allMatch(CellResult::searched);
        return values.length == 0 || values.length < (searched ? repeats.size() / 2 + 1 : repeats.size())
                ? Optional.empty()
                : Optional.of(sample(values, repeats));
    }

    /** What a broker with this value does, as in {@code needs 9 MB of memory}. */
    public String clause(double value) {
        String amount = amount(value);
        if (timesOperations()) {
            String[] words = name.split(" p", 2);
            return "answers " + (words[1].equals("50") ? "half" : words[1] + " %") + " of the "
                    + new Scope(null, Operation.valueOf(words[0].toUpperCase(Locale.ROOT))).plural() + " within "
                    + amount;
        }
        return moreIsBetter
                ? (equals(CAPACITY) ? "serves " : "passes on ") + amount
                : equals(CPU)
                        ? "uses " + amount + " of CPU time for an operation"
                        : equals(IDLE) ? "uses " + amount + " when idle" : "needs " + amount + " of memory";
    }

    /** A value with its unit. */
    public String amount(double value) {
        return equals(CAPACITY)
                ? value < 1 ? "no client" : Units.counted(Math.round(value), "client")
                : Units.brief(value) + " " + unit;
    }

    public String label() {
        return name + " (" + unit + ")";
    }
}
