package org.brokercast.check.generate;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;

/**
 * The scenarios of some areas, for one seed. It goes round the areas' exercises. The first rounds play them as they are, for
 * the evidence. Later ones mix other areas into them, or work the area into a random scenario instead.
 */
public final class AreaScenarios {
    /** Of a random scenario that waits. A short one shrinks in fewer plays. */
    private static final int MOST_TIMED_STEPS = 14;

    private final List<Turn> turns = new ArrayList<>();
    private final List<Area> mixers;
    private final ScenarioSource source;
    private final Random random;
    private final AreaVariations variations;
    private int next;
    private int round;

    private record Turn(Area area, Protocol protocol, Exercise exercise) {}

    /**
     * Plays the chosen ones among the areas of a check, and mixes in any of them that does not wait.
     *
     * @param testable by protocol, the exercises of a rule that can be played
     */
    public AreaScenarios(
            Predicate<Area> chosen,
            Set<Area> areas,
            Function<Rule, Map<Protocol, List<Exercise>>> testable,
            long seed) {
        random = new Random(new SplittableRandom(seed).split().nextLong());
        source = new ScenarioSource(random.nextLong());
        variations = new AreaVariations(random);
        mixers = areas.stream()
                .filter(area -> area != Area.BASICS && area != Area.RESTART && !area.waits())
                .toList();
        for (Rule rule : Rule.values()) {
            if (rule.area() != Area.BASICS && areas.contains(rule.area()) && chosen.test(rule.area())) {
                testable.apply(rule)
                        .forEach((protocol, exercises) ->
                                exercises.forEach(exercise -> turns.add(new Turn(rule.area(), protocol, exercise))));
            }
        }
    }

    /** Empty where nothing is left to play. A forbidden packet is played only twice: alone, and after random steps once the other areas have their evidence. */
    public synchronized Optional<Scenario> next() {
        while (!turns.isEmpty()) {
            if (next == turns.size()) {
                next = 0;
                round++;
                turns.removeIf(turn -> turn.area == Area.ERRORS && round > RuleEvidence.LEAST_SCENARIOS);
            } else {
                Turn turn = turns.get(next++);
                if (turn.area != Area.ERRORS || round % RuleEvidence.LEAST_SCENARIOS == 0) {
                    return Optional.of(scenario(turn));
                }
            }
        }
        return Optional.empty();
    }

    private Scenario scenario(Turn turn) {
        Scenario exercise = turn.exercise.scenario(turn.protocol, random);
        if (turn.area == Area.ERRORS && round > 0) {
            List<ScenarioStep> steps =
                    new ArrayList<>(mixed(brief(turn), turn.area).steps());
            steps.addAll(exercise.steps());
            return exercise.with(steps);
        } else if (round < RuleEvidence.LEAST_SCENARIOS || round % 4 == 2) {
            return exercise;
        } else if (round % 4 == 0) {
            return mixed(exercise, turn.area);
        } else if (turn.area == Area.RESTART || turn.area.waits()) {
            ScenarioStep interlude = turn.area == Area.RESTART
                    ? ScenarioStep.Deed.RESTART.by("A")
                    : new ScenarioStep.Wait("A", 2 * Script.SHORT_SECONDS);
            Scenario before = variations.around(interlude, mixed(brief(turn), turn.area));
            return variations.apply(turn.area, before);
        }
        return mixed(variations.apply(turn.area, source.next(turn.protocol, List.of())), turn.area);
    }

    private Scenario brief(Turn turn) {
        return source.next(turn.protocol, List.of()).first(MOST_TIMED_STEPS);
    }

    /** About one other area comes in. */
    private Scenario mixed(Scenario scenario, Area own) {
        Scenario mixed = scenario;
        for (Area other : mixers) {
            if (other != own && random.nextDouble() < 1.0 / Math.max(2, mixers.size())) {
                mixed = variations.apply(other, mixed);
            }
        }
        return mixed;
    }
}
