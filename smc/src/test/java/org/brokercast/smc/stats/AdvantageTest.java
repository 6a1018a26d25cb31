package org.brokercast.smc.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AdvantageTest {
    @Test
    void aSteadyRatioShowsThroughADriftThatHitsAllRivals() {
        Map<String, Map<Integer, Reading>> latencies = new LinkedHashMap<>();
        latencies.put("slow", exact(5, 50, 500));
        latencies.put("fast", exact(1, 10, 100));
        latencies.put("twin", exact(5.4, 47, 520));
        latencies.put("once", exact(0.001));

        List<Advantage<String>> all = Advantage.among("p95", false, 0.05, latencies);

        assertThat(all).hasSize(3);
        assertThat(Advantage.significant(all, 1).keySet())
                .extracting(shown -> shown.better() + " beats " + shown.worse())
                .containsExactly("fast beats slow", "fast beats twin");
        assertThat(all.get(0).factor().estimate().value()).isCloseTo(5, within(1e-9));
    }

    @Test
    void aPlainGapShowsInThreeRepeatsAmongManyComparisonsThoughItScatters() {
        List<Advantage<String>> all = new ArrayList<>(Advantage.among(
                "p95", false, 0.1, Map.of("fast", exact(0.42, 0.4, 0.6), "slow", exact(388, 190, 900))));
        Stream.of("p50", "memory")
                .forEach(figure -> all.addAll(Advantage.among(
                        figure, false, 0.1, Map.of("fast", exact(1, 1.1, 0.9), "slow", exact(1, 1, 1)))));

        assertThat(Advantage.significant(all, 50).keySet())
                .extracting(Advantage::figure)
                .containsExactly("p95");
    }

    @Test
    void percentilesOnACliffAreNotToldApartByTheSideThatTheyFellOn() {
        Reading below = new Reading(0.5, 0.4, 60);
        Reading above = new Reading(40, 0.45, 70);

        assertThat(Advantage.significant(
                        Advantage.among(
                                "p95",
                                false,
                                0.1,
                                Map.of(
                                        "a",
                                        Map.of(1, below, 2, below, 3, below),
                                        "b",
                                        Map.of(1, above, 2, above, 3, above))),
                        10))
                .isEmpty();
    }

    private static Map<Integer, Reading> exact(double... values) {
        return IntStream.range(0, values.length)
                .boxed()
                .collect(Collectors.toMap(i -> i + 1, i -> Reading.exactly(values[i])));
    }
}
