package org.brokercast.cep.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArrivalClockTest {
    private static final long START = 1_800_000_000_000_000L;
    private static final long TRANSIT = 200;
    private static final long GAP = 10_000;

    private final ArrivalClock clock = new ArrivalClock();
    private long now = START;

    /** The wait of the next event, which is read as soon as it comes, from a sender whose clock is ahead by so much. */
    private long waitOfPromptEvent(long ahead) {
        now += GAP;
        return now - clock.arrival(now - TRANSIT + ahead, now);
    }

    @ParameterizedTest
    @CsvSource({"5000,1", "500000,1", "500000,50", "3600000000,1", "3600000000,50", "7000000000000000000,5"})
    void eventsDatedInTheFutureMakeNoOtherWait(long ahead, int count) {
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < count; i++) {
                assertThat(waitOfPromptEvent(ahead)).isZero();
            }
            for (int i = 0; i < 5; i++) {
                assertThat(waitOfPromptEvent(0)).isZero();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 2000, -2000, 5_000_000, -5_000_000})
    void aStallIsSeenInFullWhateverTheSendersClockSays(long ahead) {
        IntStream.range(0, 5).forEach(i -> waitOfPromptEvent(ahead));
        long resumed = now + 9 * GAP;

        LongStream waits = LongStream.rangeClosed(1, 3)
                .map(i -> resumed - clock.arrival(now + i * GAP - TRANSIT + ahead, resumed));

        assertThat(waits).containsExactly(8 * GAP, 7 * GAP, 6 * GAP);
    }

    @Test
    void anEventDatedLongAgoArrivedNoEarlierThanTheOneBeforeIt() {
        IntStream.range(0, 5).forEach(i -> waitOfPromptEvent(0));

        assertThat(waitOfPromptEvent(-START)).isEqualTo(GAP);
    }
}
