package org.brokercast.smc.stats;

/** One repeat's value of a positive figure, and the range in which the samples behind it leave the truth. */
public record Reading(double value, double low, double high) {
    /** Of a figure whose samples leave no doubt. */
    public static Reading exactly(double value) {
        return new Reading(value, value, value);
    }

    /** A range is about two standard errors to each side. This is one, in the logarithm. */
    double error() {
        return Math.log(high / low) / 4;
    }

    Reading inverse() {
        return new Reading(1 / value, 1 / high, 1 / low);
    }
}
