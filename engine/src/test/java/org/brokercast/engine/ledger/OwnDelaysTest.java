package org.brokercast.engine.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OwnDelaysTest {
    private final OwnDelays delays = new OwnDelays();

    @Test
    void stretchesThatOverlapCountOnce() {
        delays.add(10, 20);
        delays.add(30, 40);
        delays.add(50, 60);
        delays.add(35, 55);

        assertThat(Stream.of(
                        delays.within(0, 100),
                        delays.within(15, 33),
                        delays.within(0, 12),
                        delays.within(20, 30),
                        delays.within(59, 70),
                        delays.within(60, 70)))
                .containsExactly(40.0, 8.0, 2.0, 0.0, 1.0, 0.0);
    }

    @Test
    void aPauseDisturbsOnceItsLengthBeforeAndFourTimesAfter() {
        delays.paused(1000, 1100);

        assertThat(delays.within(0, 1000)).isEqualTo(100);
        assertThat(delays.within(1100, 9000)).isEqualTo(400);
    }

    @Test
    void onePauseOfTwoThreadsCountsOnce() {
        delays.paused(1000, 1100);
        delays.paused(1010, 1120);
        delays.paused(1020, 1110);
        delays.paused(5000, 5030);

        assertThat(delays.pausedMs()).isEqualTo(150);
    }
}
