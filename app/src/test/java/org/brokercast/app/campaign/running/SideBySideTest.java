package org.brokercast.app.campaign.running;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class SideBySideTest {
    @Test
    void jobsThatFitRunTogetherAndOneThatNeedsTheMachineRunsAlone() {
        Phaser three = new Phaser(3);
        AtomicInteger ended = new AtomicInteger();
        AtomicInteger endedBeforeTheLarge = new AtomicInteger();
        SideBySide.Job small = new SideBySide.Job(30, () -> {
            three.arriveAndAwaitAdvance();
            ended.incrementAndGet();
        });

        SideBySide.run(
                List.of(small, small, small, new SideBySide.Job(100, () -> endedBeforeTheLarge.set(ended.get()))),
                100,
                () -> {});

        assertThat(endedBeforeTheLarge).hasValue(3);
    }

    @Test
    void aJobThatThrowsEndsTheOthersBeforeItIsPassedOn() {
        AtomicBoolean tidied = new AtomicBoolean();
        SideBySide.Job endless = new SideBySide.Job(1, () -> {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            tidied.set(true);
        });
        SideBySide.Job broken = new SideBySide.Job(1, () -> {
            throw new IllegalStateException("a slip");
        });

        assertThatThrownBy(() -> SideBySide.run(List.of(endless, broken), 100, () -> {}))
                .hasMessage("a slip");
        assertThat(tidied).isTrue();
    }
}
