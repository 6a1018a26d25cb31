package org.brokercast.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LagClockTest {
    private static final long MS = 1_000_000;

    @Test
    void runsOnlyWhileAHeartbeatIsOverdue() {
        LagClock clock = new LagClock(0);
        clock.beat(5 * MS);
        assertThat(clock.read(10 * MS)).isZero();
        assertThat(clock.read(31 * MS)).isEqualTo(20 * MS);

        clock.beat(41 * MS);

        assertThat(clock.read(44 * MS)).isEqualTo(30 * MS);
    }
}
