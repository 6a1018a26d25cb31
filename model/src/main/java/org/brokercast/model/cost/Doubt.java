package org.brokercast.model.cost;

import static org.brokercast.model.InputException.require;

/**
 * How far a model's forecasts may be from what a real run will show.
 *
 * @param drift the standard deviation, from case to case, of the logarithm of the broker's costs. Forecasts average
 *     over it
 * @param lastingDrift the same from one run of a few minutes to another. Intervals span it
 * @param modelError the standard deviation of what drift does not explain, as a distance in arcsin √p
 * @param cases how many steady cases all this was estimated from
 */
public record Doubt(double drift, double lastingDrift, double modelError, int cases) {
    /** The largest drift that a model may state. */
    public static final double MOST_DRIFT = 3;

    public Doubt {
        require(
                drift >= 0 && drift <= MOST_DRIFT && lastingDrift >= 0 && lastingDrift <= MOST_DRIFT && modelError >= 0,
                "a drift must lie between 0 and 3, and the model error must not be negative.");
    }
}
