package org.brokercast.smc.train;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.brokercast.model.Budget;
import org.brokercast.model.Progress;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Outlook;
import org.brokercast.smc.forecast.Trial;
import org.brokercast.smc.stats.Precision;

/** By how much load a forecast is off. Near a broker's limit a probability is so steep that its own error says little. */
final class LoadError {
    /** The search ends at the last of these, so an error is at most 100 % upwards and 50 % downwards. */
    private static final List<Double> FACTORS = List.of(1.05, 1.15, 1.4, 2.0);

    private LoadError() {}

    /** One for each informative point of a test case, whose own forecast is given. None where the forecaster's budget ends. */
    static List<Double> of(
            TestPair pair, Outlook own, Forecaster forecaster, Precision precision, long seed, Progress progress) {
        Map<Integer, Outlook> outlooks = new HashMap<>(Map.of(pair.clients(), own));
        IntFunction<Outlook> outlook = clients -> outlooks.computeIfAbsent(
                clients,
                other -> forecaster.forecast(other, pair.profile(), Trial.THRESHOLDS_MS, precision, seed, progress));
        return Budget.attempt(() -> IntStream.range(0, Trial.THRESHOLDS_MS.size())
                        .filter(t -> Trial.informative(pair.shareWithin(Trial.THRESHOLDS_MS.get(t))))
                        .mapToObj(t -> of(
                                pair.clients(),
                                pair.profile().leastClients(),
                                pair.shareWithin(Trial.THRESHOLDS_MS.get(t)),
                                clients -> outlook.apply(clients)
                                        .forecasts()
                                        .get(t)
                                        .probability()))
                        .toList())
                .orElse(List.of());
    }

    /**
     * The share by which the number of clients must change for the forecast to be what was measured.
     *
     * @param least the fewest clients that the profile allows
     * @param forecast the probability at a number of clients
     */
    static double of(int clients, int least, double measured, IntToDoubleFunction forecast) {
        double before = forecast.applyAsDouble(clients) - measured;
        if (before == 0) {
            return 0;
        }
        boolean more = before > 0;
        int from = clients;
        for (double factor : FACTORS) {
            int to = Math.max(least, (int) (more ? Math.ceil(clients * factor) : Math.floor(clients / factor)));
            double after = forecast.applyAsDouble(to) - measured;
            if (after * before <= 0) {
                return Math.abs((from + (to - from) * before / (before - after)) / clients - 1);
            }
            from = to;
            before = after;
        }
        double most = FACTORS.get(FACTORS.size() - 1);
        return more ? most - 1 : 1 - 1 / most;
    }
}
