package org.brokercast.smc.stats;

import static org.brokercast.model.InputException.require;

import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;

/** How exact a Monte Carlo estimate must be: within {@code epsilon}, except with probability {@code delta}. */
public record Precision(double epsilon, double delta) {
    public static final Precision DEFAULT = new Precision(Defaults.EPSILON, Defaults.DELTA);

    private static final int MOST_SAMPLES = 10_000_000;

    public Precision {
        require(
                epsilon > 0 && epsilon < 1 && delta > 0 && delta < 1,
                Setting.EPSILON + " and " + Setting.DELTA + " must lie above 0 and below 1.");
        if (samples(epsilon, delta) > MOST_SAMPLES) {
            throw new InputException("That precision needs more than " + MOST_SAMPLES + " simulated runs. Raise "
                    + Setting.EPSILON + ".");
        }
    }

    /** The number of independent samples, by the Chernoff-Hoeffding bound. */
    public int samples() {
        return (int) samples(epsilon, delta);
    }

    private static double samples(double epsilon, double delta) {
        return Math.ceil(Math.log(2 / delta) / (2 * epsilon * epsilon));
    }
}
