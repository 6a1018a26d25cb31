package org.brokercast.smc.forecast;

import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.brokercast.model.Defaults;
import org.brokercast.model.Percentiles;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Precision;

/** Numbers of clients and thresholds at which a recorded broker's answers are neither all ones nor all zeros. */
public record Questions(List<Integer> clients, List<Double> thresholdsMs) {
    /** Loads, as multiples of the knee. */
    public static final List<Double> LOADS = List.of(0.6, 0.8, 1.0, 1.2, 1.5);

    /** The heaviest load that {@code explore} records, as a multiple of the knee or of the load that stands in for it. */
    public static final double HEAVIEST_EXPLORED = 1.8;

    /** What a small machine simulates. It is assumed, not timed, so that a seed gives the same forecast everywhere. */
    private static final double OPERATIONS_PER_MS = 6000;

    private static final double ROUGHEST = 0.25;
    private static final double[] ROUND_NUMBERS = {1, 1.5, 2, 3, 5, 7, 10};
    private static final double[] PERCENTILES = {30, 55, 75, 95};

    /** The thresholds are those that about half of the sessions met, in lighter and heavier cases. */
    public static Questions from(Recording recording) {
        List<Observation> observations = recording.observations();
        Profile profile = recording.setup().profile();
        List<Case> cases = observations.stream().map(Observation::of).toList();
        double heaviest = cases.stream().mapToDouble(Case::load).max().orElseThrow();
        int knee = Objects.requireNonNullElseGet(
                recording.manifest().knee(),
                () -> recording.setup().plan().equals("explore")
                        ? (int) Math.ceil(heaviest / profile.pace() / HEAVIEST_EXPLORED)
                        : cases.stream().mapToInt(Case::clients).max().orElseThrow());
        double[] typicalMs = observations.stream()
                .filter(seen -> seen.of().load() >= Math.min(heaviest, LOADS.get(0) * knee * profile.pace()))
                .mapToDouble(seen ->
                        Math.min(recording.setup().deadlineMs(), seen.score().thresholdMetBy(0.5)))
                .toArray();
        return new Questions(
                LOADS.stream()
                        .map(load -> (int) Math.max(profile.leastClients(), Math.round(load * knee)))
                        .distinct()
                        .toList(),
                Arrays.stream(PERCENTILES)
                        .mapToObj(p -> round(Percentiles.estimate(typicalMs, p)))
                        .distinct()
                        .toList());
    }

    /** The default precision, or a rougher one where that would take longer than the budget to simulate. */
    public Precision affordable(Profile profile, Duration budget) {
        double operationsPerRun = clients.stream()
                .mapToDouble(count -> MonteCarlo.operationsPerRun(count, count, profile))
                .sum();
        double shortfall = Precision.DEFAULT.samples() * operationsPerRun / (OPERATIONS_PER_MS * Units.toMs(budget));
        return new Precision(Math.min(ROUGHEST, Defaults.EPSILON * Math.sqrt(Math.max(1, shortfall))), Defaults.DELTA);
    }

    private static double round(double ms) {
        double decade = Math.pow(10, Math.floor(Math.log10(ms)));
        return Arrays.stream(ROUND_NUMBERS)
                .mapToObj(number -> Double.parseDouble(Units.brief(number * decade)))
                .min(Comparator.comparingDouble(candidate -> Math.abs(Math.log(candidate / ms))))
                .orElseThrow();
    }
}
