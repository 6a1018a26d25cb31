package org.brokercast.model.recording.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.junit.jupiter.api.Test;

class CensoredLatenciesTest {
    private final CensoredLatencies latencies = new CensoredLatencies();

    @Test
    void estimatesRestoreTheDistributionThatLeavingSubscribersHide() {
        SplittableRandom random = new SplittableRandom(1);
        DescriptiveStatistics seen = new DescriptiveStatistics();
        DescriptiveStatistics estimated = new DescriptiveStatistics();
        for (int i = 0; i < 20_000; i++) {
            double arrivesMs = 100 * random.nextDouble();
            double leavesMs = 150 * random.nextDouble();
            Row.Outcome outcome = publish(Math.min(arrivesMs, leavesMs), leavesMs < arrivesMs);
            seen.addValue(outcome.durationMs());
            estimated.addValue(outcome.latencyMs());
        }

        assertThat(seen.getPercentile(50)).isLessThan(40);
        assertThat(estimated.getPercentile(50)).isCloseTo(50, within(1.5));
        assertThat(estimated.getPercentile(95)).isCloseTo(95, within(1.5));
    }

    @Test
    void aWaitLongerThanAnyThatEndedHasNoEstimate() {
        publish(10, false);

        assertThat(publish(5, true).estimateMs()).isEqualTo(10);
        assertThat(publish(20, true))
                .returns(Double.POSITIVE_INFINITY, Row.Outcome::estimateMs)
                .returns(20.0, Row.Outcome::latencyMs);
    }

    private Row.Outcome publish(double ms, boolean censored) {
        Features features = new Features();
        features.set(Feature.SUBSCRIBERS, 1);
        return latencies
                .estimate(new Row(
                        new Row.Place(0, 0, 0, 0, Phase.MEASURE, 0, 0),
                        Operation.PUBLISH,
                        true,
                        0,
                        features,
                        new Row.Outcome(ms, Row.Ending.SUCCEEDED, "", 0, 0, 0, 0, censored, 0, ms)))
                .outcome();
    }
}
