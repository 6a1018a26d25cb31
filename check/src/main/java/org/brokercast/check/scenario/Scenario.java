package org.brokercast.check.scenario;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.scenario.ScenarioStep.Wait;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;
import org.brokercast.engine.mqtt.Protocol;

/** What several clients do on one broker, one step after another. */
public record Scenario(Protocol protocol, List<ScenarioStep> steps) {
    /** Leaves out or changes the steps that cannot be played or judged as they stand. */
    public Scenario {
        steps = PlayableSteps.of(protocol, steps);
    }

    public Scenario with(List<ScenarioStep> others) {
        return new Scenario(protocol, others);
    }

    public Scenario map(UnaryOperator<ScenarioStep> change) {
        return with(steps.stream().map(change).toList());
    }

    /** The same steps with other topics and filters. */
    public Scenario renamed(UnaryOperator<String> rename) {
        return map(step -> step.renamed(rename));
    }

    public Scenario without(Predicate<ScenarioStep> gone) {
        return with(steps.stream().filter(gone.negate()).toList());
    }

    public Scenario first(int most) {
        return with(steps.stream().limit(most).toList());
    }

    public <T extends ScenarioStep> Stream<T> steps(Class<T> kind) {
        return steps.stream().filter(kind::isInstance).map(kind::cast);
    }

    /** In the order in which they enter. */
    public List<String> clients() {
        return steps.stream().map(ScenarioStep::client).distinct().toList();
    }

    /** The options that its steps use, in the order of their first use. */
    public List<Option> options() {
        return steps.stream()
                .flatMap(step -> step.options().values().keySet().stream())
                .distinct()
                .toList();
    }

    /** Whether most of a play of it goes into waiting, so that several can be played side by side. */
    public boolean waits() {
        return steps.stream().anyMatch(step -> step instanceof Wait || step.is(Deed.RESTART));
    }

    public int waitingSeconds() {
        return steps(Wait.class).mapToInt(Wait::seconds).sum();
    }

    /** The rules beyond the basics whose steps or options it uses. The first is the likeliest cause of a fault. */
    public List<Rule> extras() {
        Set<Rule> rules = new LinkedHashSet<>();
        steps.stream()
                .flatMap(Scenario::ruleOf)
                .sorted(Comparator.reverseOrder())
                .forEach(rules::add);
        options().stream().sorted().map(Option::rule).forEach(rules::add);
        if (steps.stream().anyMatch(step -> step.is(Deed.CATCH_UP) || step.is(Deed.REJECT))) {
            rules.add(Rule.RECEIVE_MAXIMUM);
        }
        return List.copyOf(rules);
    }

    private static Stream<Rule> ruleOf(ScenarioStep step) {
        return step instanceof ScenarioStep.Offend offend
                ? Stream.of(offend.offence().rule())
                : Stream.ofNullable(step.is(Deed.RESTART) ? Rule.RESTART : step.is(Deed.BURST) ? Rule.BURST : null);
    }

    /** The index of the last step that is played together with the one at {@code first}, which is itself outside a burst. */
    public int burstEnd(int first) {
        Set<String> begun = new HashSet<>();
        String client = "";
        int next = first;
        for (; next < steps.size(); next++) {
            ScenarioStep step = steps.get(next);
            if (step.is(Deed.BURST)) {
                client = step.client();
                continue;
            }
            // A client that takes over its own connection would never learn whether the broker took its messages.
            boolean fits = step instanceof ScenarioStep.Connect
                    ? !begun.contains(client)
                    : step.name().isPresent();
            if (!fits || !step.client().equals(client)) {
                break;
            }
            begun.add(client);
        }
        return Math.max(first, next - 1);
    }

    /** The situations that the burst which begins at an index brings about. */
    public Set<Seen> burstSituations(int first) {
        Set<Seen> seen = EnumSet.noneOf(Seen.class);
        for (int i = burstEnd(first); i > first; i--) {
            ScenarioStep step = steps.get(i);
            if (step instanceof ScenarioStep.Publish) {
                seen.add(Seen.BURST_OF_MESSAGES);
            } else if (step instanceof ScenarioStep.Connect) {
                seen.add(Seen.BURST_WITH_A_CONNECT);
            } else if (step.name().isPresent()) {
                seen.add(Seen.BURST_WITH_A_SUBSCRIPTION);
            } else if (step.client().equals(steps.get(i - 1).client())) {
                seen.add(Seen.BURST_AFTER_RELEASES);
            }
        }
        return seen;
    }

    @Override
    public String toString() {
        return "MQTT " + protocol + "\n" + String.join("\n", new Transcript(this).lines());
    }
}
