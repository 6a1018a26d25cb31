package org.brokercast.smc.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.apache.commons.math3.stat.inference.TTest;
import org.junit.jupiter.api.Test;

class LogSampleTest {
    @Test
    void theIntervalIsStudentsOnLogarithms() {
        LogSample.Estimate estimate =
                LogSample.of(Math.exp(1), Math.exp(2), Math.exp(3)).estimate();

        // With two degrees of freedom, the table gives t = 4.303.
        assertThat(Math.log(estimate.value())).isCloseTo(2, within(1e-9));
        assertThat(Math.log(estimate.high())).isCloseTo(2 + 4.303 / Math.sqrt(3), within(1e-3));
    }

    @Test
    void welchsTestAgreesWithCommonsMath() {
        double[] first = {1.0, 1.4, 0.9, 1.3};
        double[] second = {0.2, 1.0, 0.5, 0.7, -0.1};

        assertThat(exponentials(first).over(exponentials(second)).pDifferent())
                .isCloseTo(new TTest().tTest(first, second), within(1e-9));
    }

    @Test
    void oneValueShowsNothing() {
        assertThat(LogSample.of(100).estimate().low()).isNull();
        assertThat(LogSample.of(100).over(LogSample.of(1, 1, 1)).pAbove()).isEqualTo(1);
    }

    @Test
    void holmRaisesTheSmallestValueMostAndKeepsTheOrder() {
        assertThat(LogSample.holm(0.04, 0.01, 0.03, 0.9))
                .containsExactly(new double[] {0.09, 0.04, 0.09, 0.9}, within(1e-12));
    }

    private static LogSample exponentials(double[] logs) {
        return LogSample.of(Arrays.stream(logs).map(Math::exp).toArray());
    }
}
