package org.brokercast.bench.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SeenCapacityTest {
    @Test
    void theAnswerIsTheLoadThatWasConfirmedAndTheRangeSpansTheRunsThatDisagree() {
        SeenCapacity seen =
                SeenCapacity.of(List.of(met(100), missed(115), met(107), met(112), missed(110), confirmed(107)));
        assertThat(Arrays.asList(seen.measuredLow(), seen.measured(), seen.measuredHigh()))
                .containsExactly(107, 107, 115);
    }

    @Test
    void noLoadIsConfirmedAtOrAboveOneThatMissed() {
        assertThat(SeenCapacity.of(List.of(met(140), missed(149), confirmed(151), missed(161)))
                        .measured())
                .isNull();
        assertThat(SeenCapacity.of(List.of(met(140), missed(149), confirmed(149)))
                        .limit()
                        .confirmed())
                .isEmpty();
    }

    @Test
    void aLimitThatWasNeverReachedIsOnlyABound() {
        SeenCapacity seen = SeenCapacity.of(List.of(met(100), met(115), confirmed(115)));
        assertThat(Arrays.asList(seen.measuredLow(), seen.measured(), seen.measuredHigh()))
                .containsExactly(115, null, null);
        seen = SeenCapacity.of(List.of(missed(100), missed(87)));
        assertThat(Arrays.asList(seen.measuredLow(), seen.measured(), seen.measuredHigh()))
                .containsExactly(0, null, 87);
    }

    private static SeenCapacity.Step confirmed(int clients) {
        return new SeenCapacity.Step(clients, 1, true, true);
    }

    private static SeenCapacity.Step met(int clients) {
        return new SeenCapacity.Step(clients, 1, true, null);
    }

    private static SeenCapacity.Step missed(int clients) {
        return new SeenCapacity.Step(clients, 0, false, null);
    }
}
