package org.brokercast.smc.forecast;

import org.brokercast.smc.stats.Interval;

/**
 * A probability, and how far the machine's drift moves it.
 *
 * @param whenSlow the probability when the broker is at the slow end of the drift's central 90 %
 * @param whenFast the same at the fast end
 */
record DriftBand(double probability, double whenSlow, double whenFast) {
    /** The end of a normal distribution's central 90 %, in standard deviations. */
    static final double END = Interval.normalQuantile(0.95);

    /** The drift, the model's error and the sampling error are taken as independent, and add in squares. */
    Interval widen(double modelError, Interval sampling) {
        return new Interval(
                Math.min(sampling.low(), bound(-1, whenSlow, modelError, sampling.low())),
                Math.max(sampling.high(), bound(1, whenFast, modelError, sampling.high())));
    }

    private double bound(int direction, double drifted, double modelError, double sampled) {
        double centre = Interval.angle(probability);
        double drift = Math.max(0, direction * (Interval.angle(drifted) - centre));
        return Interval.probability(
                centre + direction * Math.hypot(Math.hypot(drift, END * modelError), Interval.angle(sampled) - centre));
    }
}
