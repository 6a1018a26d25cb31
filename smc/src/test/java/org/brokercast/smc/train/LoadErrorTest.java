package org.brokercast.smc.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadErrorTest {
    private static double falling(double clients, double knee) {
        return 1 / (1 + Math.pow(clients / knee, 12));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.8, 0.97, 1, 1.02, 1.1})
    void aCurveThatIsShiftedAlongTheLoadIsOffByThatShift(double shift) {
        assertThat(LoadError.of(400, 1, falling(400, 390), clients -> falling(clients, 390 * shift)))
                .isCloseTo(Math.abs(shift - 1), within(0.01));
    }

    @Test
    void aCurveThatNeverComesNearCountsWithTheEndOfTheSearch() {
        assertThat(LoadError.of(400, 1, 0.5, clients -> 1)).isEqualTo(1);
        assertThat(LoadError.of(1, 1, 0.5, clients -> 0)).isEqualTo(0.5);
    }
}
