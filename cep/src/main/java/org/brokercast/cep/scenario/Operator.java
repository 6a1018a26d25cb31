package org.brokercast.cep.scenario;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.brokercast.cep.pattern.EventPattern;
import org.brokercast.model.InputException;
import org.brokercast.model.workload.TopicPattern;
import org.jspecify.annotations.Nullable;

/**
 * One thread that offers each of its events to all of its sub-operators.
 *
 * @param inputs a user's own topics that feed it
 * @param keep the share of events that random shedding leaves
 * @param queue the most events that wait
 * @param partialMatches the most that each sub-operator keeps open
 */
public record Operator(
        String name,
        List<SubOperator> subOperators,
        List<Input> inputs,
        Double keep,
        Integer queue,
        Integer partialMatches) {
    private static final int MOST = 1_000_000;

    public Operator {
        name = Topology.named(name, "name");
        subOperators = Topology.listed(subOperators);
        inputs = Topology.listed(inputs);
        keep = Objects.requireNonNullElse(keep, 1.0);
        queue = Objects.requireNonNullElse(queue, 10_000);
        partialMatches = Objects.requireNonNullElse(partialMatches, 100_000);
        if (subOperators.isEmpty()) {
            throw new InputException("operator " + name + " needs 'subOperators', as in [{and: [0, 1], window: 1s}].");
        }
        if (!(keep >= 0 && keep <= 1)
                || Math.min(queue, partialMatches) < 1
                || Math.max(queue, partialMatches) > MOST) {
            throw new InputException(
                    "'keep' lies between 0 and 1, and 'queue' and 'partialMatches' between 1 and " + MOST + ".");
        }
    }

    /** Each message that matches the filter {@code topic} is an event of this type. */
    public record Input(String topic, Integer type) {
        public Input {
            if (topic == null || type == null || type < 0) {
                throw new InputException(
                        "an input has a 'topic' and a 'type' from 0, as in {topic: doors/+, type: 0}.");
            }
            TopicPattern.checkFilter(topic);
        }
    }

    /**
     * One pattern, and where its complex events go.
     *
     * @param emits their type
     */
    public record SubOperator(
            @Nullable List<Integer> and,
            @Nullable List<Integer> sequence,
            Duration window,
            Integer emits,
            List<String> to,
            @Nullable Delay delay) {
        public SubOperator {
            if ((and == null) == (sequence == null) || window == null || (emits != null && emits < 0)) {
                throw new InputException(
                        "a sub-operator has either 'and' or 'sequence', and a 'window'; the type that it 'emits' is not negative.");
            }
            emits = Objects.requireNonNullElse(emits, 0);
            to = Topology.listed(to);
            pattern(and, sequence, window);
        }

        public EventPattern pattern() {
            return pattern(and, sequence, window);
        }

        private static EventPattern pattern(
                @Nullable List<Integer> and, @Nullable List<Integer> sequence, Duration window) {
            return new EventPattern(and == null, and != null ? and : Objects.requireNonNull(sequence), window);
        }
    }

    public List<EventPattern> patterns() {
        return subOperators.stream().map(SubOperator::pattern).toList();
    }

    /** The types of all its patterns in a row, which is what its balance score is about. */
    public List<Integer> types() {
        return patterns().stream().flatMap(pattern -> pattern.types().stream()).toList();
    }
}
