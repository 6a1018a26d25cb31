package org.brokercast.smc.forecast;

import org.brokercast.smc.stats.Interval;

/**
 * The probability that every operation of a session succeeds within a threshold.
 *
 * @param low with {@code high}, a 90 % interval for what a real run of a few minutes will show: drift, model error and sampling error
 * @param samplingLow with {@code samplingHigh}, the simulation's sampling error alone
 */
public record Forecast(
        int clients,
        double withinMs,
        double probability,
        double low,
        double high,
        double samplingLow,
        double samplingHigh) {
    public Interval interval() {
        return new Interval(low, high);
    }
}
