package org.brokercast.check.generate;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.brokercast.check.scenario.Capability;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Offence;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Situation;
import org.brokercast.engine.mqtt.Protocol;

/**
 * A few steps that are sure to put a rule to the test, and the situation which shows that they did.
 *
 * @param needs what the situation cannot arise without
 */
public record Exercise(Rule rule, Situation situation, List<Capability> needs, UnaryOperator<Script> body) {
    /** The offender has a will, which its closed connection owes, and the others must still be served. */
    private static final List<Exercise> OFFENCES = Arrays.stream(Offence.values())
            .filter(offence -> offence.rule().area() == Area.ERRORS)
            .map(offence -> new Exercise(
                    offence.rule(),
                    offence,
                    offence.shares() ? List.of(Option.SHARE) : List.of(),
                    steps -> steps.listen(1)
                            .testator(false, false)
                            .add(new ScenarioStep.Offend("C", offence))
                            .publish(1)))
            .toList();

    /** It has no steps before {@link #by} gives it some. */
    static Exercise of(Rule rule, Situation situation, Capability... needs) {
        return new Exercise(rule, situation, List.of(needs), steps -> steps);
    }

    Exercise by(UnaryOperator<Script> steps) {
        return new Exercise(rule, situation, needs, steps);
    }

    /** What puts a rule to the test. Some rules come up in the exercise of another. */
    public static List<Exercise> testing(Rule rule) {
        Rule aim =
                switch (rule) {
                    case ANSWER, PROTOCOL, CONNECTION, DUPLICATE, PAYLOAD -> Rule.CRASH;
                    case RETAIN_FLAG -> Rule.RETAINED;
                    default -> rule;
                };
        return Stream.of(
                        BasicExercises.ALL, RoutingExercises.ALL, ConnectionExercises.ALL, TimedExercises.ALL, OFFENCES)
                .flatMap(List::stream)
                .filter(exercise -> exercise.rule == aim)
                .toList();
    }

    /** The steps of a basic exercise, on a topic of its own. They connect A and B, and no client is connected after them. */
    List<ScenarioStep> steps(Random random) {
        Script script = new Script(TopicNames.ROOT + "/x" + BasicExercises.ALL.indexOf(this), random);
        return body.apply(script.resume().connect("B", false, null))
                .act("A", ScenarioStep.Deed.DISCONNECT)
                .act("B", ScenarioStep.Deed.DISCONNECT)
                .steps;
    }

    /** An exercise beyond the basics is a scenario by itself. It finds B connected, and connects the others. */
    Scenario scenario(Protocol protocol, Random random) {
        return new Scenario(
                protocol, body.apply(new Script(TopicNames.ROOT + "/t", random).connect("B", false, null)).steps);
    }

    public boolean existsIn(Protocol protocol) {
        return needs.stream().allMatch(need -> !(need instanceof Option option) || option.existsIn(protocol))
                && (!(situation instanceof Offence offence) || offence.existsIn(protocol));
    }

    /** Whether it sends what the standard forbids. */
    public boolean offends() {
        return situation instanceof Offence;
    }
}
