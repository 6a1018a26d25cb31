package org.brokercast.engine.even;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllowanceTest {
    private static final long PERIOD = 2_000_000;

    @ParameterizedTest
    @CsvSource({"0.01, 0", "0.01, 60000", "0.05, 25000", "0.05, -15000", "0.5, 25000", "0.99, 0"})
    void aBusyProgramGetsItsShareThoughEachSliceIsOffByTheSameTime(double share, long offNanos) {
        Allowance allowance = new Allowance();
        long total = 0;
        long used = 0;
        for (int i = 0; i < 5000; i++) {
            long slice = allowance.next(share, PERIOD, PERIOD, used);
            used = slice == 0 ? 0 : slice + offNanos;
            total += used;
        }

        assertThat(total / (5000.0 * PERIOD)).isCloseTo(share, withinPercentage(0.5));
    }

    @Test
    void anIdleProgramSavesNothingUp() {
        Allowance allowance = new Allowance();
        for (int i = 0; i < 1000; i++) {
            assertThat(allowance.next(0.05, PERIOD, PERIOD, 0)).isEqualTo(100_000);
        }

        assertThat(allowance.next(0.05, PERIOD, PERIOD, 100_000)).isEqualTo(100_000);
    }

    @Test
    void aProgramThatRanAheadWaitsUntilItHasPaidForThat() {
        Allowance allowance = new Allowance();
        int skipped = 0;
        for (long used = 1_000_000; allowance.next(0.05, PERIOD, PERIOD, used) == 0; used = 0) {
            skipped++;
        }

        assertThat(skipped).isEqualTo(10);
    }
}
