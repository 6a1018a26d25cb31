package org.brokercast.check;

import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;

/** Plays scenarios on a broker, and keeps a counterexample for each way in which it breaks a rule. */
public final class Checker {

    public static final int SCENARIOS = 1000;

    private final Stage stage;
    private final Progress progress;
    private final CheckFindings findings;
    private final Examiner examiner;

    /** {@code onFound} hears of each counterexample at once, so that an interrupted check loses none. Any thread may call it. */
    public Checker(Stage stage, Collection<Rule> skipped, Progress progress, Consumer<Counterexample> onFound) {
        this.stage = stage;
        this.progress = progress;
        this.findings = new CheckFindings(stage);
        this.examiner = new Examiner(stage, findings, onFound);
        findings.scope.skipped.addAll(skipped);
    }

    /** Makes a search cover more than the basics. */
    public Checker with(AreaChoice areas) {
        findings.scope.choose(areas);
        return this;
    }

    /** Generates scenarios, the protocols in turn, until either limit is reached. The budget includes shrinking. */
    public Checkup search(int scenarios, Duration time, long seed) {
        if (scenarios < 1) {
            throw new InputException("The number of scenarios must be at least 1.");
        }
        examiner.searching = true;
        stage.cover(findings.scope.areas());
        stage.protocols().forEach(findings::evidence);
        noteIf(new ScenarioSearch(stage, findings, examiner, progress, seed).run(scenarios, time));
        return Conclusion.ofSearch(stage, findings, false);
    }

    /** Plays one scenario, without what the broker lacks, within a budget that includes shrinking. A broker that does not speak its protocol gets it in the other. */
    public Checkup check(Scenario scenario, Duration time) {
        Protocol protocol = stage.protocols().contains(scenario.protocol())
                ? scenario.protocol()
                : stage.protocols().get(0);
        noteIf(stage.spends(time, () -> examiner.examine(List.of(new Scenario(protocol, scenario.steps())), progress)));
        return Conclusion.ofOneScenario(
                stage,
                findings,
                rule -> rule.exercises().stream()
                        .anyMatch(exercise -> findings.evidence(protocol).of(exercise) > 0),
                "never came up");
    }

    /** Plays a stored counterexample as it stands, and with the full patience. One that did not recur is played several times. */
    public Checkup replay(Counterexample stored) {
        Scenario scenario = stored.scenario();
        if (scenario.extras().contains(Rule.RESTART)) {
            stage.restartObstacle().ifPresent(need -> {
                throw new InputException("This counterexample restarts the broker, which needs " + need + ".");
            });
        }
        with(AreaChoice.NONE.and(List.of(stored.rule().area.toString())));
        // It was found while other rules may have been broken along the way.
        Set<Rule> others = EnumSet.complementOf(EnumSet.of(stored.symptom()));
        others.addAll(findings.scope.skipped);
        for (int i = stored.recurred() ? 1 : FaultConfirmation.REPLAYS; i > 0 && findings.found.isEmpty(); i--) {
            PlayResult result = findings.count(stage.play(scenario, stage.pace.thorough(), others));
            Fault fault = result.fault();
            if (fault != null && !findings.scope.skipped.contains(fault.rule())) {
                examiner.keep(Counterexample.of(result, stage, true), true);
            }
        }
        return Conclusion.ofOneScenario(
                stage, findings, rule -> rule == stored.rule(), "not the subject of this replay");
    }

    /** What was known when an interrupt ended the work. It never holds. */
    public Checkup interrupted() {
        return examiner.searching
                ? Conclusion.ofSearch(stage, findings, true)
                : Conclusion.ofOneScenario(stage, findings, rule -> false, "interrupted");
    }

    private void noteIf(boolean spent) {
        if (spent) {
            progress.detail("The time for the check is over.");
        }
    }
}
