package org.brokercast.bench.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.sessions.JqwikSession;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Session;
import org.brokercast.model.session.Step;
import org.junit.jupiter.api.Test;

class MqttArbitrariesTest {

    @Test
    void theSameSeedGivesTheSameSessions() {
        assertThat(first(5)).isEqualTo(first(5)).isNotEqualTo(first(6));
    }

    @Test
    void operationsTopicsAndThinkTimesFollowTheProfile() {
        RandomGenerator<Session> sessions = generator();
        Random random = new Random(1);
        List<Session> drawn = Stream.generate(() -> sessions.next(random).value())
                .limit(10_000)
                .toList();
        // Right after connecting there is nothing to unsubscribe from, which leaves the weights 3, 4 and 1.
        Map<Operation, Long> second = drawn.stream()
                .collect(Collectors.groupingBy(session -> session.steps().get(1).operation(), Collectors.counting()));
        List<Step> steps =
                drawn.stream().flatMap(session -> session.steps().stream()).toList();

        assertThat(second).containsOnlyKeys(Operation.SUBSCRIBE, Operation.PUBLISH, Operation.DISCONNECT);
        assertThat(second.get(Operation.PUBLISH)).isBetween(4850L, 5150L);
        assertThat(second.get(Operation.SUBSCRIBE)).isBetween(3600L, 3900L);
        assertThat(steps.stream().mapToDouble(Step::thinkMs).average().orElseThrow())
                .isCloseTo(250, within(2.0));
        assertThat(steps.stream()
                        .filter(step -> step.operation() == Operation.PUBLISH)
                        .mapToInt(Step::topic)
                        .average()
                        .orElseThrow())
                .isCloseTo(49.5, within(0.6));
    }

    private static Session first(long seed) {
        return generator().next(new Random(seed)).value();
    }

    private static RandomGenerator<Session> generator() {
        List<RandomGenerator<Session>> made = new ArrayList<>();
        JqwikSession.run(() -> made.add(MqttArbitraries.sessions().generator(1000)));
        return made.get(0);
    }
}
