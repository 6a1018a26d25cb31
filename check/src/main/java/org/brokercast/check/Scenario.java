package org.brokercast.check;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Protocol;
import org.jspecify.annotations.Nullable;

/** What several clients do on one broker, one step after another. */
public final class Scenario {
    private final Protocol protocol;
    private final List<ScenarioStep> steps;

    /** Leaves out or changes the steps that cannot be played or judged as they stand. */
    Scenario(Protocol protocol, List<ScenarioStep> wanted) {
        this.protocol = protocol;
        this.steps = PlayableSteps.of(protocol, wanted);
    }

    Protocol protocol() {
        return protocol;
    }

    List<ScenarioStep> steps() {
        return steps;
    }

    Scenario with(List<ScenarioStep> others) {
        return new Scenario(protocol, others);
    }

    Scenario map(UnaryOperator<ScenarioStep> change) {
        return with(steps.stream().map(change).toList());
    }

    /** Whether most of a play of it goes into waiting, so that several can be played side by side. */
    boolean waits() {
        return steps.stream().anyMatch(step -> step instanceof ScenarioStep.Wait || step.is(ScenarioStep.Deed.RESTART));
    }

    int waitingSeconds() {
        return steps.stream()
                .mapToInt(step -> step instanceof ScenarioStep.Wait wait ? wait.seconds() : 0)
                .sum();
    }

    /** The rules beyond the basics whose steps or options it uses. The first is the likeliest cause of a fault. */
    List<Rule> extras() {
        Stream<Rule> ofSteps =
                steps.stream().flatMap(step -> ruleOf(step).stream()).sorted(Comparator.reverseOrder());
        Stream<Rule> ofOptions = steps.stream()
                .flatMap(step -> step.options().values().keySet().stream())
                .sorted()
                .map(Option::rule);
        Stream<Rule> ofAcknowledging = steps.stream()
                .filter(step -> step.is(ScenarioStep.Deed.CATCH_UP) || step.is(ScenarioStep.Deed.REJECT))
                .map(step -> Rule.RECEIVE_MAXIMUM);
        return Stream.of(ofSteps, ofOptions, ofAcknowledging)
                .flatMap(rules -> rules)
                .distinct()
                .toList();
    }

    private static Optional<Rule> ruleOf(ScenarioStep step) {
        if (step instanceof ScenarioStep.Offend offend) {
            return Optional.of(offend.offence().rule());
        }
        return step.is(ScenarioStep.Deed.RESTART)
                ? Optional.of(Rule.RESTART)
                : Optional.of(Rule.BURST).filter(any -> step.is(ScenarioStep.Deed.BURST));
    }

    /** The same steps with other topics and filters. */
    Scenario renamed(UnaryOperator<String> rename) {
        return map(step -> step.with(step.client(), rename));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Scenario that && protocol == that.protocol && steps.equals(that.steps);
    }

    @Override
    public int hashCode() {
        return Objects.hash(protocol, steps);
    }

    @Override
    public String toString() {
        return "MQTT " + protocol + "\n" + String.join("\n", new Transcript(this).lines(steps.size()));
    }
}
