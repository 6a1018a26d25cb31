package org.brokercast.smc.forecast;

import java.util.List;
import org.brokercast.model.recording.Latencies;

/** What the simulation says of one number of clients: a forecast for each threshold, and the operations' latencies.
 *
 * @param runs how many simulated runs the forecasts rest on; 0 where that is not known
 */
public record Outlook(int clients, List<Forecast> forecasts, Latencies latencies, int runs) {
    public Outlook(int clients, List<Forecast> forecasts, Latencies latencies) {
        this(clients, forecasts, latencies, 0);
    }
}
