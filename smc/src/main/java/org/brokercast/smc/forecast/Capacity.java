package org.brokercast.smc.forecast;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntBiFunction;
import org.brokercast.model.Progress;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.search.Ladder;
import org.brokercast.smc.search.LimitSearch;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Precision;

/**
 * The most clients for which some requirements are forecast to hold; 0 where even the fewest are too many.
 *
 * @param low the most for which even the low end of the forecast's interval meets it
 * @param high the most for which the high end does
 * @param bounded false where the search ended at its limit, so that {@code high} and perhaps more mean "at least"
 */
public record Capacity(int clients, int low, int high, boolean bounded) {
    /** The search goes no farther than this many times the largest recorded load. */
    private static final int FARTHEST = 4;

    private static final double TOLERANCE = 1.01;
    private static final int USUAL_FORECASTS = 15;

    /** The most that one forecast may take of the time that is left. The first ones matter most. */
    private static final double TIME_OF_A_FORECAST = 1.0 / 6;

    /**
     * A search takes many forecasts, and its own steps are coarser than their noise. So it is rough, but fine enough for
     * a forecast of 1 to be told from the required probability.
     */
    public static Precision precisionFor(List<Requirement.Percentile> rules) {
        double share =
                rules.stream().mapToDouble(Requirement.Percentile::share).max().orElseThrow();
        return new Precision(Math.max(0.015, Math.min(0.1, Math.sqrt(1 - Claim.checkRequired(share)) / 2)), 0.05);
    }

    /** At the usual precision, for a forecaster without a budget. */
    public static Capacity find(
            Forecaster forecaster, Profile profile, Requirement.Percentile rule, long seed, Progress progress) {
        return search(forecaster, profile, List.of(rule), precisionFor(List.of(rule)), seed, progress)
                .orElseThrow();
    }

    /**
     * Searches within the forecaster's {@linkplain Forecaster#within budget}. A number of clients that there was no time to
     * simulate lies inside the range, and does not count as meeting the requirement. Empty if there was time for none.
     */
    public static Optional<Capacity> search(
            Forecaster forecaster,
            Profile profile,
            List<Requirement.Percentile> rules,
            Precision precision,
            long seed,
            Progress progress) {
        rules.forEach(rule -> Claim.checkRequired(rule.share()));
        double heaviest = forecaster
                .fleetCosts()
                .map(costs -> (double) new FleetCoverage(forecaster, costs).saturating(forecaster.simulated(profile)))
                .orElseGet(() -> new Coverage(forecaster.stored(), forecaster.cap())
                        .loads(forecaster.simulated(profile))
                        .max());
        int limit = (int) Math.min(forecaster.mostClients(), FARTHEST * Math.max(profile.leastClients(), heaviest));
        int usualClients = Math.max(profile.leastClients(), limit / FARTHEST / 2);
        forecaster.announce(
                Collections.nCopies(USUAL_FORECASTS * rules.size(), usualClients), profile, precision, progress);
        Map<Map.Entry<Requirement.Percentile, Integer>, Optional<Forecast>> known = new HashMap<>();
        BiFunction<Requirement.Percentile, Integer, Optional<Forecast>> forecast =
                (rule, clients) -> known.computeIfAbsent(
                        Map.entry(rule, Math.max(profile.leastClients(), clients)),
                        question -> forecaster
                                .about(rule.scope())
                                .forecastInShare(
                                        TIME_OF_A_FORECAST,
                                        question.getValue(),
                                        profile,
                                        List.of(rule.limitMs()),
                                        precision,
                                        seed,
                                        progress)
                                .map(outlook -> outlook.forecasts().get(0)));
        ToIntBiFunction<ToDoubleFunction<Forecast>, Boolean> mostBy = (share, ifUnknown) -> most(
                limit,
                count -> rules.stream()
                        .allMatch(rule -> forecast.apply(rule, count)
                                .map(each -> share.applyAsDouble(each) >= rule.share())
                                .orElse(ifUnknown)));
        int clients = mostBy.applyAsInt(Forecast::probability, false);
        int low = Math.min(clients, mostBy.applyAsInt(Forecast::low, false));
        int high = Math.max(clients, mostBy.applyAsInt(Forecast::high, true));
        return known.values().stream().allMatch(Optional::isEmpty)
                ? Optional.empty()
                : Optional.of(new Capacity(clients, low, high, high < limit));
    }

    /** Searches with the same limit take the same first steps, and so can share their forecasts. */
    static int most(int limit, IntPredicate meets) {
        return most(limit / (4 * FARTHEST), limit, meets);
    }

    static int most(int first, int limit, IntPredicate meets) {
        return (int) LimitSearch.exact(
                new Ladder(1, first, limit, 2, TOLERANCE, true), clients -> meets.test((int) clients));
    }
}
