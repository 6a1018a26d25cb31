package org.brokercast.check.search;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioFeature;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/**
 * A known fault, by its symptom and by all that its smallest scenario uses. It is taken to explain the same symptom in any
 * scenario that uses all of that too.
 */
record Cause(Rule symptom, Set<Object> traits) {
    static Cause of(Counterexample found) {
        return new Cause(found.symptom(), traitsOf(found.scenario()));
    }

    static Set<Object> traitsOf(Scenario scenario) {
        Set<Object> traits = new HashSet<>(scenario.extras());
        Arrays.stream(ScenarioFeature.values())
                .filter(feature -> !feature.removeFrom(scenario).equals(scenario))
                .forEach(traits::add);
        traits.addAll(scenario.options());
        IntStream.range(0, scenario.steps().size()).forEach(first -> traits.addAll(scenario.burstSituations(first)));
        if (scenario.steps(Subscribe.class).map(Subscribe::filter).distinct().count() > 1) {
            traits.add(Seen.OVERLAPPING_FILTERS);
        }
        return traits;
    }

    boolean explains(Cause other) {
        return symptom == other.symptom && other.traits.containsAll(traits);
    }
}
