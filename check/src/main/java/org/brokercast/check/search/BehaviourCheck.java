package org.brokercast.check.search;

import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.brokercast.check.generate.Exercise;
import org.brokercast.check.generate.RuleEvidence;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.play.PlayResult;
import org.brokercast.check.result.CheckRemedy;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.result.Untested.Why;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;

/** Plays scenarios on a broker, and keeps a counterexample for each way in which it breaks a rule. */
public final class BehaviourCheck {

    public static final int SCENARIOS = 1000;

    private final BrokerUnderCheck broker;
    private final Progress progress;
    private final Observations observed;
    private final FaultHunt hunt;

    /** {@code onFound} hears of each counterexample at once, so that an interrupted check loses none. Any thread may call it. */
    public BehaviourCheck(
            BrokerUnderCheck broker, Collection<Rule> skipped, Progress progress, Consumer<Counterexample> onFound) {
        this.broker = broker;
        this.progress = progress;
        this.observed = new Observations(broker);
        this.hunt = new FaultHunt(broker, observed, onFound);
        observed.scope.skipped.addAll(skipped);
    }

    /** Makes a search cover more than the basics. */
    public BehaviourCheck with(AreaChoice areas) {
        observed.scope.choose(areas);
        return this;
    }

    /** Generates scenarios, the protocols in turn, until either limit is reached. The budget includes shrinking. */
    public CheckResult search(int scenarios, Duration time, long seed) {
        if (scenarios < 1) {
            throw new InputException("The number of scenarios must be at least 1.");
        }
        hunt.searching = true;
        broker.cover(observed.scope.areas());
        broker.protocols().forEach(observed::evidence);
        noteIf(new ScenarioSearch(broker, observed, hunt, progress, seed).run(scenarios, time));
        return grading().ofSearch();
    }

    /** Plays one scenario, without what the broker lacks, within a budget that includes shrinking. A broker that does not speak its protocol gets it in the other. */
    public CheckResult check(Scenario scenario, Duration time) {
        Protocol protocol = broker.protocols().contains(scenario.protocol())
                ? scenario.protocol()
                : broker.protocols().get(0);
        noteIf(broker.spends(time, () -> hunt.examine(List.of(new Scenario(protocol, scenario.steps())), progress)));
        RuleEvidence evidence = observed.evidence(protocol);
        return grading().ofOneScenario(rule -> evidence.hasAny(Exercise.testing(rule)), Why.NOT_IN_THE_SCENARIO);
    }

    /** Plays a stored counterexample as it stands, and with the full patience. One that did not recur is played several times. {@code words} are for the refusal of one that this broker cannot play. */
    public CheckResult replay(Counterexample stored, Function<CheckRemedy, String> words) {
        Scenario scenario = stored.scenario();
        if (scenario.extras().contains(Rule.RESTART)) {
            observed.scope.restartObstacle().ifPresent(why -> {
                throw new InputException(
                        "This counterexample restarts the broker, which needs " + why.need(words) + ".");
            });
        }
        with(AreaChoice.NONE.and(List.of(stored.rule().area().toString())));
        // It was found while other rules may have been broken along the way.
        Set<Rule> others = EnumSet.complementOf(EnumSet.of(stored.symptom()));
        others.addAll(observed.scope.skipped);
        for (int i = stored.recurred() ? 1 : FaultConfirmation.REPLAYS; i > 0 && observed.found.isEmpty(); i--) {
            PlayResult result =
                    observed.count(broker.play(scenario, broker.pace().thorough(), others));
            if (result.faulty()
                    && !observed.scope.skipped.contains(result.fault().rule())) {
                hunt.keep(Counterexample.of(result, broker, true), true);
            }
        }
        return grading().ofOneScenario(rule -> rule == stored.rule(), Why.NOT_REPLAYED);
    }

    /** What was known when an interrupt ended the work. It never holds. */
    public CheckResult interrupted() {
        RuleGrading grading = new RuleGrading(broker, observed, true);
        return hunt.searching ? grading.ofSearch() : grading.ofOneScenario(rule -> false, Why.INTERRUPTED);
    }

    private RuleGrading grading() {
        return new RuleGrading(broker, observed, false);
    }

    private void noteIf(boolean spent) {
        if (spent) {
            progress.detail("The time for the check is over.");
        }
    }
}
