package org.brokercast.check;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A known fault, by its symptom and by all that its smallest scenario uses. It is taken to explain the same symptom in any
 * scenario that uses all of that too.
 */
record Cause(Rule symptom, Set<Object> traits) {
    static Cause of(Rule symptom, Scenario scenario) {
        return new Cause(symptom, traitsOf(scenario));
    }

    static Set<Object> traitsOf(Scenario scenario) {
        Set<Object> traits = new HashSet<>(scenario.extras());
        Arrays.stream(ScenarioFeature.values())
                .filter(feature -> !feature.removeFrom(scenario).equals(scenario))
                .forEach(traits::add);
        scenario.steps().forEach(step -> traits.addAll(step.options().values().keySet()));
        List<ScenarioStep> steps = scenario.steps();
        IntStream.range(0, steps.size())
                .forEach(first -> traits.addAll(Burst.situations(steps.subList(first, Burst.last(steps, first) + 1))));
        if (steps.stream()
                        .filter(ScenarioStep.Subscribe.class::isInstance)
                        .map(ScenarioStep::name)
                        .distinct()
                        .count()
                > 1) {
            traits.add(SubscriptionRules.Seen.OVERLAPPING_FILTERS);
        }
        return traits;
    }

    boolean explains(Cause other) {
        return symptom == other.symptom && other.traits.containsAll(traits);
    }
}
