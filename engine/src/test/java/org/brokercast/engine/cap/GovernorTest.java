package org.brokercast.engine.cap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GovernorTest {
    private final List<Double> set = new ArrayList<>();

    @Test
    void theQuotaFollowsTheSlownessButNotItsNoise() {
        Governor governor = new Governor(new Cap(5), 2, quota -> set.add(quota.percent()), Optional::empty);
        DoubleStream.of(1.01, 0.99, 1.5, 1.51, 0.8).forEach(governor::follow);

        assertThat(set).containsExactly(7.5, 4.0);
        assertThat(governor.quota()).isEqualTo(new Governor.Quota(4, false));
    }

    @ParameterizedTest
    @CsvSource({"1.2, 0.2, 0.4", "5, 4, 15", "5, 0.1, 1.667", "150, 2, 200"})
    void aQuotaThatCannotBeSetIsOutOfRange(double cap, double slowness, double nearest) {
        Governor governor = new Governor(new Cap(cap), 2, quota -> set.add(quota.percent()), Optional::empty);
        governor.follow(slowness);

        assertThat(governor.quota()).isEqualTo(new Governor.Quota(nearest, true));
    }

    @Test
    void belowTheSmallestQuotaThePeriodGrows() {
        List<Cap> caps = new ArrayList<>();
        Governor governor = new Governor(new Cap(1), 2, caps::add, Optional::empty);
        DoubleStream.of(1.5, 0.8, 0.5).forEach(governor::follow);

        assertThat(caps).containsExactly(new Cap(1.5), new Cap(0.8, 125), new Cap(0.5, 200));
        assertThat(governor.quota()).isEqualTo(new Governor.Quota(0.5, false));
    }

    @Test
    void whatIsInForceGoesOnRecordAndIsNotAskedForAgain() {
        Governor governor =
                new Governor(new Cap(5), 2, quota -> set.add(quota.percent()), () -> Optional.of(new Cap(6)));

        DoubleStream.of(1.12, 1.12).forEach(governor::follow);

        assertThat(set).containsExactly(5.6);
        assertThat(governor.quota()).isEqualTo(new Governor.Quota(6, false));
    }

    @Test
    void aQuotaThatTheKernelRefusesLeavesTheOldOneOnRecord() {
        Governor governor = new Governor(
                new Cap(5),
                2,
                quota -> {
                    throw new MachineException("refused");
                },
                Optional::empty);
        governor.follow(2);

        assertThat(governor.quota()).isEqualTo(new Governor.Quota(5, true));
    }
}
