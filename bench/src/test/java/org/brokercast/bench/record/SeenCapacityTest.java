package org.brokercast.bench.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SeenCapacityTest {
    @Test
    void theRangeSpansTheTriesThatDisagree() {
        SeenCapacity seen = SeenCapacity.of(List.of(met(100), missed(115), met(107), met(112), missed(110)));

        assertThat(Arrays.asList(seen.measuredLow(), seen.measured(), seen.measuredHigh()))
                .containsExactly(107, 110, 115);
    }

    @Test
    void aLimitThatWasNeverReachedIsOnlyABound() {
        SeenCapacity seen = SeenCapacity.of(List.of(met(100), met(115)));

        assertThat(Arrays.asList(seen.measuredLow(), seen.measured(), seen.measuredHigh()))
                .containsExactly(115, null, null);
        assertThat(seen.phrase()).contains("at least 115");
        assertThat(SeenCapacity.of(List.of(missed(100), missed(87))).phrase()).contains("fewer than 87");
    }

    private static SeenCapacity.Step met(int clients) {
        return new SeenCapacity.Step(clients, 1, true);
    }

    private static SeenCapacity.Step missed(int clients) {
        return new SeenCapacity.Step(clients, 0, false);
    }
}
