package org.brokercast.smc.stats;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** Repeated measurements of a positive figure, judged by Student's t on their logarithms. */
public final class LogSample {
    /** Figures are read to about 1 %, so repeats that agree more closely than this do so by rounding. */
    private static final double LEAST_DEVIATION = 0.01;

    /** The chance of any false finding among the comparisons that {@link #holm} corrects together. */
    public static final double LEVEL = 0.05;

    private static final double CONFIDENCE = 1 - LEVEL;

    /** Student's t is the normal distribution by then. */
    private static final double MOST_FREEDOM = 1000;

    private final double mean;
    private final double standardError;
    private final double freedom;

    private LogSample(double mean, double standardError, double freedom) {
        this.mean = mean;
        this.standardError = standardError;
        this.freedom = freedom;
    }

    /** The geometric mean of at least one value. For paired measurements, give their ratios. */
    public static LogSample of(double... values) {
        double[] logs = Arrays.stream(values).map(Math::log).toArray();
        double deviation = Math.max(LEAST_DEVIATION, Math.sqrt(StatUtils.variance(logs)));
        return new LogSample(StatUtils.mean(logs), deviation / Math.sqrt(logs.length), logs.length - 1);
    }

    /** The ratio of this sample to an independent one, by Welch's method. */
    public LogSample over(LogSample other) {
        double both = Math.hypot(standardError, other.standardError);
        double parts = Math.pow(standardError, 4) / freedom + Math.pow(other.standardError, 4) / other.freedom;
        return new LogSample(mean - other.mean, both, tells() && other.tells() ? Math.pow(both, 4) / parts : 0);
    }

    /** Whether there are enough values to tell their scatter. */
    public boolean tells() {
        return freedom > 0;
    }

    /** The geometric mean, with its 95 % interval where there is one. */
    public record Estimate(
            double value, @Nullable Double low, @Nullable Double high) {}

    public Estimate estimate() {
        return estimate(CONFIDENCE);
    }

    /** The same sample, with a further error of this deviation in the logarithm that no repeat averages out. */
    LogSample widened(double deviation) {
        return new LogSample(mean, Math.hypot(standardError, deviation), freedom);
    }

    /** The standard deviation of the logarithms of a plain sample. */
    double deviation() {
        return standardError * Math.sqrt(freedom + 1);
    }

    /** A plain sample whose scatter is blended with a usual one, which counts as so many degrees of freedom. */
    LogSample moderated(double usual, double weight) {
        double variance = (weight * usual * usual + freedom * deviation() * deviation()) / (weight + freedom);
        return new LogSample(mean, Math.sqrt(variance / (freedom + 1)), freedom + weight);
    }

    /** The same for an error that is known and not estimated, so that it also adds to the degrees of freedom. */
    public LogSample withKnownError(double deviation) {
        double both = Math.hypot(standardError, deviation);
        return tells()
                ? new LogSample(mean, both, Math.min(MOST_FREEDOM, freedom * Math.pow(both / standardError, 4)))
                : this;
    }

    Estimate estimate(double confidence) {
        if (!tells()) {
            return new Estimate(Math.exp(mean), null, null);
        }
        double reach = standardError * student().inverseCumulativeProbability((1 + confidence) / 2);
        return new Estimate(Math.exp(mean), Math.exp(mean - reach), Math.exp(mean + reach));
    }

    /** The p-value of a ratio being above 1. */
    public double pAbove() {
        return tells() ? student().cumulativeProbability(-mean / standardError) : 1;
    }

    /** The p-value of a ratio being other than 1. */
    public double pDifferent() {
        return tells() ? 2 * student().cumulativeProbability(-Math.abs(mean) / standardError) : 1;
    }

    private TDistribution student() {
        return new TDistribution(freedom);
    }

    /** Holm's correction: the p-values raised so that the chance of any false finding among them is at most the level. */
    public static double[] holm(double... pValues) {
        double[] adjusted = new double[pValues.length];
        double most = 0;
        int left = pValues.length;
        for (int i : IntStream.range(0, pValues.length)
                .boxed()
                .sorted(Comparator.comparingDouble(at -> pValues[at]))
                .toList()) {
            most = Math.max(most, Math.min(1, left-- * pValues[i]));
            adjusted[i] = most;
        }
        return adjusted;
    }
}
