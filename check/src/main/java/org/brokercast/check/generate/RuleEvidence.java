package org.brokercast.check.generate;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.brokercast.check.standard.Situation;

/** Counts, in one protocol, the scenarios that put each rule to the test and reached their end. */
public final class RuleEvidence {

    /** A rule passes only after it came up in this many scenarios. */
    public static final int LEAST_SCENARIOS = 3;

    private static final int MOST_AIMS = 4;

    private final Map<Situation, Integer> counts = new HashMap<>();
    private final Map<Exercise, Integer> tries = new HashMap<>();

    public synchronized void add(Set<Situation> seen) {
        seen.forEach(situation -> counts.merge(situation, 1, Integer::sum));
    }

    public synchronized int of(Situation situation) {
        return counts.getOrDefault(situation, 0);
    }

    public boolean hasAny(List<Exercise> exercises) {
        return exercises.stream().anyMatch(exercise -> of(exercise.situation()) > 0);
    }

    /** A forbidden packet is the same each time, so once is enough for that. */
    public boolean suffices(Exercise exercise) {
        return of(exercise.situation()) >= (exercise.offends() ? 1 : LEAST_SCENARIOS);
    }

    /**
     * What the next basic scenario should begin with: several exercises while evidence is lacking, and later the rarest one. An
     * exercise that keeps ending its scenario is from then on played alone and in turn, so that it blocks no other.
     */
    public List<Exercise> nextAims(Predicate<Exercise> useful) {
        List<Exercise> ranked = BasicExercises.ALL.stream()
                .filter(useful)
                .sorted(Comparator.comparingInt(
                        exercise -> Math.max(of(exercise.situation()), tries.getOrDefault(exercise, 0))))
                .toList();
        List<Exercise> lacking = ranked.stream()
                .filter(exercise -> !suffices(exercise) && tries.getOrDefault(exercise, 0) <= LEAST_SCENARIOS)
                .limit(MOST_AIMS)
                .toList();
        List<Exercise> aims = lacking.isEmpty() ? ranked.stream().limit(1).toList() : lacking;
        aims.forEach(exercise -> tries.merge(exercise, 1, Integer::sum));
        return aims;
    }
}
