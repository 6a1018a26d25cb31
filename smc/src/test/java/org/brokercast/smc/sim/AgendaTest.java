package org.brokercast.smc.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.TreeMap;
import org.brokercast.model.lifecycle.Agenda;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgendaTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 50})
    void agreesWithASortedMap(int capacity) {
        Random random = new Random(1);
        Agenda agenda = new Agenda(capacity);
        TreeMap<Double, Integer> expected = new TreeMap<>();
        for (int step = 0; step < 20_000; step++) {
            if (expected.isEmpty() || (expected.size() < capacity && random.nextBoolean())) {
                double timeMs = random.nextDouble();
                agenda.add(step, timeMs);
                expected.put(timeMs, step);
            } else {
                assertThat(agenda.takeFirst())
                        .isEqualTo(expected.pollFirstEntry().getValue());
            }
            assertThat(agenda.firstMs()).isEqualTo(expected.isEmpty() ? Double.POSITIVE_INFINITY : expected.firstKey());
        }
    }
}
