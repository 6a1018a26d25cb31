package org.brokercast.smc.forecast;

import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.brokercast.model.recording.Latencies;

/** What the simulation says of one number of clients: a forecast for each threshold, and the operations' latencies.
 *
 * @param runs how many simulated runs the forecasts rest on; 0 where that is not known
 */
public record Outlook(int clients, List<Forecast> forecasts, Latencies latencies, int runs) {

    /** Of two moments of one fleet: the lower forecast for each threshold, and the latencies of the harder moment. */
    Outlook worse(Outlook other) {
        Comparator<Forecast> byProbability =
                Comparator.comparingDouble(Forecast::probability).thenComparingDouble(Forecast::low);
        return new Outlook(
                clients,
                IntStream.range(0, forecasts.size())
                        .mapToObj(t ->
                                BinaryOperator.minBy(byProbability).apply(forecasts.get(t), other.forecasts.get(t)))
                        .toList(),
                other.total() < total() ? other.latencies : latencies,
                Math.min(runs, other.runs));
    }

    private double total() {
        return forecasts.stream().mapToDouble(Forecast::probability).sum();
    }
}
