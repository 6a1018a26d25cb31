package org.brokercast.check;

import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Protocol;

/** A few steps that are sure to put some rules to the test, and the situation which shows that they did. */
record Exercise(Situation situation, UnaryOperator<Script> body, List<Capability> needs) {
    /** The situation cannot arise without each of the {@code needs}. */
    Exercise(Situation situation, UnaryOperator<Script> body, Capability... needs) {
        this(situation, body, List.of(needs));
    }

    /** The exercises of the basic rules. A seed's scenarios depend on this order, so a new rule goes last. */
    static List<Exercise> basic() {
        Stream<Rule> rules = Stream.concat(Stream.of(Rule.CRASH, Rule.DELIVERY), Area.BASICS.rules().stream());
        return rules.flatMap(rule -> rule.exercises().stream()).distinct().toList();
    }

    /** The steps of a basic exercise, on a topic of its own. They connect A and B, and no client is connected after them. */
    List<ScenarioStep> steps(Random random) {
        Script script = new Script("bc/" + Names.RUN + "/x" + basic().indexOf(this), random);
        return body.apply(script.resume().connect("B", false, null))
                .act("A", ScenarioStep.Deed.DISCONNECT)
                .act("B", ScenarioStep.Deed.DISCONNECT)
                .steps;
    }

    /** An exercise beyond the basics is a scenario by itself. It finds B connected, and connects the others. */
    Scenario scenario(Protocol protocol, Random random) {
        return new Scenario(
                protocol, body.apply(new Script("bc/" + Names.RUN + "/t", random).connect("B", false, null)).steps);
    }

    boolean existsIn(Protocol protocol) {
        return needs.stream().allMatch(need -> !(need instanceof Option option) || option.existsIn(protocol))
                && (!(situation instanceof Offence offence) || offence.existsIn(protocol));
    }

    /** Whether it sends what the standard forbids. */
    boolean offends() {
        return situation instanceof Offence;
    }

    /** In how many scenarios of a protocol it must have come up. A forbidden packet is the same each time. */
    int leastScenarios() {
        return offends() ? 1 : RuleEvidence.LEAST_SCENARIOS;
    }
}
