package org.brokercast.model.learning;

import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;

/** The values between two bounds, both included. */
public record Range(double min, double max) {
    public static Range of(DoubleStream values) {
        DoubleSummaryStatistics seen = values.summaryStatistics();
        return new Range(seen.getMin(), seen.getMax());
    }

    /** Min-max scaling. A range without width maps everything to 0. */
    public double scale(double value) {
        return max > min ? (value - min) / (max - min) : 0;
    }

    public boolean contains(double value) {
        return value >= min && value <= max;
    }
}
