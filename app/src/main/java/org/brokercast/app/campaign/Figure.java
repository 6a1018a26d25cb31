package org.brokercast.app.campaign;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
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

/**
 * Something that brokers are ranked by.
 *
 * @param least smaller values count as this, so that every value has a logarithm
 */
public record Figure(String name, String unit, boolean moreIsBetter, double least) {
    public static final Figure CAPACITY = new Figure("capacity", "clients", true, 0.5);
    public static final Figure CPU = new Figure("CPU per operation", "µs", false, 0.01);
    public static final Figure IDLE = new Figure("CPU when idle", "% of a core", false, 0.001);
    public static final Figure MEMORY = new Figure("memory", "MB", false, 0.01);

    private static final List<Integer> PERCENTILES = List.of(50, 95, 99);

    /** A disconnect is not ranked, because it does not wait for the broker. */
    private static final List<Operation> OPERATIONS =
            List.of(Operation.PUBLISH, Operation.CONNECT, Operation.SUBSCRIBE, Operation.UNSUBSCRIBE);

    /** The figures stand in the order in which they decide a choice. */
    public static final List<Figure> ALL = Stream.of(
                    Stream.of(CAPACITY),
                    OPERATIONS.stream()
                            .flatMap(operation -> PERCENTILES.stream().map(p -> latency(operation, p))),
                    Stream.of(CPU, IDLE, MEMORY))
            .flatMap(figures -> figures)
            .toList();

    private static Figure latency(Operation operation, int percentile) {
        return new Figure(operation + " p" + percentile, "ms", false, 0.001);
    }

    /**
     * The figures of the case that all rivals ran, without those of too few {@link Samples}. A percentile that lies among the
     * failures counts as the deadline.
     */
    public static Map<String, Double> of(Observation seen, double deadlineMs) {
        Map<String, Double> figures = new LinkedHashMap<>();
        for (Operation operation : OPERATIONS) {
            Latencies.Distribution latencies = seen.score().latencies().of(operation);
            PERCENTILES.stream()
                    .filter(p -> Samples.enough(latencies.count(), p))
                    .forEach(p ->
                            figures.put(latency(operation, p).name, Math.min(deadlineMs, latencies.percentileMs(p))));
        }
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
                ? findings.capacity() != null && findings.recording().all().count() < Thinness.LEAST_OPERATIONS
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

    /** Its values over some repeats, if all have one. A capacity is missing where it was out of reach, so the rest would be too low. */
    public Optional<LogSample> across(List<CellResult> repeats) {
        double[] values =
                repeats.stream().flatMapToDouble(result -> in(result).stream()).toArray();
        return values.length == 0 || values.length < repeats.size()
                ? Optional.empty()
                : Optional.of(LogSample.of(values));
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
        return equals(CAPACITY)
                ? "is forecast to serve " + amount
                : equals(CPU)
                        ? "uses " + amount + " of CPU time for an operation"
                        : equals(IDLE) ? "uses " + amount + " when idle" : "needs " + amount + " of memory";
    }

    /** A value with its unit. */
    public String amount(double value) {
        return Units.brief(value) + " " + unit;
    }

    public String label() {
        return name + " (" + unit + ")";
    }
}
