package org.brokercast.smc.forecast;

import java.util.List;
import org.brokercast.model.recording.Latencies;

/** What the simulation says of one number of clients: a forecast for each threshold, and the operations' latencies. */
public record Outlook(int clients, List<Forecast> forecasts, Latencies latencies) {}
