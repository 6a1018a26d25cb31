package org.brokercast.bench.junit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import net.jqwik.api.Assume;
import org.brokercast.bench.check.Scenario;
import org.brokercast.check.result.CheckRemedy;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.CheckText;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.search.AreaChoice;
import org.brokercast.check.search.BehaviourCheck;
import org.brokercast.check.standard.Rule;
import org.brokercast.model.Defaults;
import org.brokercast.model.requirement.Verdict;
import org.jspecify.annotations.Nullable;

/** The property that a broker keeps to the MQTT standard, in generated scenarios of several clients. */
public final class Behaviour {
    private final TestBroker broker;
    private final Set<Rule> skipped = EnumSet.noneOf(Rule.class);
    private AreaChoice areas = AreaChoice.NONE;
    private @Nullable Duration budget;
    private @Nullable Integer scenarios;
    private long seed = Defaults.SEED;
    private int maxQos = 2;

    Behaviour(TestBroker broker) {
        this.broker = broker;
    }

    /**
     * Names areas to cover beyond the basics, such as {@code shared} and {@code will}, or {@code all}. For {@code restart}, the
     * broker needs {@code with("durable", true)}.
     */
    public Behaviour with(String... names) {
        areas = areas.and(List.of(names));
        return this;
    }

    /** How long the check may take, shrinking included: by default a minute, or three beyond the basics. */
    public Behaviour budget(Duration time) {
        budget = time;
        return this;
    }

    /** The most scenarios: by default 1,000, or no limit beyond the basics. */
    public Behaviour scenarios(int most) {
        scenarios = most;
        return this;
    }

    /** By default 1, so that a build plays the same scenarios each time. */
    public Behaviour seed(long value) {
        seed = value;
        return this;
    }

    /** The highest QoS that scenarios use: by default the highest that the broker allows. */
    public Behaviour maxQos(int qos) {
        maxQos = qos;
        return this;
    }

    /** Names rules, such as {@code overlap-qos}, that the broker is known to break. */
    public Behaviour skip(String... rules) {
        Arrays.stream(rules).map(Rule::parse).forEach(skipped::add);
        return this;
    }

    /** Generates and plays scenarios. Throws an {@link AssertionError} with the shrunk stories, and also where it is undecided. */
    public void check() {
        new LoggedProgress()
                .note(conclude(
                        check -> check.with(areas)
                                .search(Objects.requireNonNullElse(scenarios, areas.usualScenarios()), budget(), seed),
                        "Seed " + seed + ". ",
                        false));
    }

    /**
     * Plays one scenario of {@link MqttArbitraries#scenarios()}. It shrinks a failure itself, so turn jqwik's shrinking off.
     * Where a skipped rule or a race cut the scenario short, the try is rejected as by a jqwik assumption.
     */
    public void check(Scenario scenario) {
        conclude(check -> check.check(scenario.content(), budget()), "", true);
    }

    /** Plays a stored counterexample, as a regression test. */
    public void replay(Path file) {
        Counterexample stored = Counterexample.read(file);
        areas = areas.and(stored.areas());
        conclude(check -> check.replay(stored, Behaviour::remedy), "", false);
    }

    private static String remedy(CheckRemedy remedy) {
        return switch (remedy) {
            case MORE_EVIDENCE -> "Raise scenarios(...) or budget(...), or remove what stops the scenarios.";
            case TOPIC_PREFIX ->
                "If it has an ACL, give the TestBroker a prefix that it allows: with(\"topicPrefix\", ...).";
            case ALL_AREAS -> "Add with(\"all\").";
            case ALL_AREAS_AND_ERRORS -> "For a broker given by URL, name it: with(\"all\", \"errors\").";
            case ERRORS -> "with(\"errors\")";
            case DURABLE -> "the TestBroker's with(\"durable\", true)";
        };
    }

    private Duration budget() {
        return Objects.requireNonNullElse(budget, areas.usualBudget());
    }

    private String conclude(Function<BehaviourCheck, CheckResult> work, String heading, boolean oneTry) {
        return Calls.get(() -> decide(work, heading, oneTry));
    }

    private String decide(Function<BehaviourCheck, CheckResult> work, String heading, boolean oneTry) {
        Path folder = broker.newFolder("check");
        broker.prefer(areas.brokerKeys());
        broker.stage().limitQos(maxQos);
        CheckResult result = work.apply(
                new BehaviourCheck(broker.stage(), skipped, new LoggedProgress(), found -> found.save(folder)));
        Assume.that(!oneTry || result.verdict() != Verdict.UNDECIDED || result.suspectsAFault());
        String text = heading + new CheckText(result, Behaviour::remedy).tell(true);
        if (result.verdict() != Verdict.HOLDS) {
            throw new AssertionError(
                    text + (result.counterexamples().isEmpty() ? "" : "\nThe counterexamples are in " + folder + "."));
        }
        return text;
    }
}
