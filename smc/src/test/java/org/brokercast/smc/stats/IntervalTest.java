package org.brokercast.smc.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalTest {
    @Test
    void theThesisPrecisionTakes1060Samples() {
        assertThat(Precision.DEFAULT.samples()).isEqualTo(1060);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.001, 0.05, 0.3, 0.5, 0.9, 0.999, 1})
    void coversAtItsLevelForEveryProbability(double p) {
        for (int samples : new int[] {1, 10, 100, 1060}) {
            BinomialDistribution successes = new BinomialDistribution(samples, p);
            double covered = IntStream.rangeClosed(0, samples)
                    .filter(k ->
                            Interval.ofMean((double) k / samples, samples, 0.05).contains(p))
                    .mapToDouble(k -> successes.cumulativeProbability(k) - successes.cumulativeProbability(k - 1))
                    .sum();

            assertThat(covered).as("%d samples", samples).isGreaterThanOrEqualTo(0.95);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.1, 0.5, 0.9, 1})
    void isNoWiderThanPlannedAndNeverAPoint(double mean) {
        Interval interval = Interval.ofMean(mean, 1060, 0.01);

        assertThat(interval.low()).isBetween(mean - 0.05, mean);
        assertThat(interval.high()).isBetween(mean, mean + 0.05).isGreaterThan(interval.low());
    }
}
