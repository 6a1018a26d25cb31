package org.brokercast.smc.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AdvantageTest {
    @Test
    void aSteadyRatioShowsThroughADriftThatHitsAllRivals() {
        Map<String, Map<Integer, Double>> latencies = new LinkedHashMap<>();
        latencies.put("slow", Map.of(1, 2.0, 2, 20.0, 3, 200.0));
        latencies.put("fast", Map.of(1, 1.0, 2, 10.0, 3, 100.0));
        latencies.put("erratic", Map.of(1, 5.0, 2, 3.0, 3, 150.0));
        latencies.put("once", Map.of(1, 0.001));

        List<Advantage<String>> all = Advantage.among("p95", false, latencies);

        assertThat(all).hasSize(3);
        assertThat(Advantage.significant(all).keySet()).singleElement().satisfies(shown -> {
            assertThat(List.of(shown.better(), shown.worse())).containsExactly("fast", "slow");
            assertThat(shown.factor().estimate().value()).isCloseTo(2, within(1e-9));
        });
    }
}
