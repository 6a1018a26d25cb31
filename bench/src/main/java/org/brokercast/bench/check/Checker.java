package org.brokercast.bench.check;

import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;

/** Plays scenarios on a broker, and keeps one counterexample for each rule that it breaks. */
public final class Checker {

    public static final Duration BUDGET = Defaults.CHECK_BUDGET;
    public static final int SCENARIOS = 1000;

    /** A fault that a hold-up might explain is believed without a replay once it has been seen this often. */
    private static final int SIGHTINGS = 3;

    /** A tolerated fault is looked into when it has ended so many scenarios. Each look is later than the last. */
    private static final Set<Integer> LOOKS_AFTER = Set.of(2, 6, 20, 60);

    private final Stage stage;
    private final Progress progress;
    private final Consumer<Counterexample> onFound;
    private final CheckFindings findings;
    private final Map<Rule, Integer> endedBy = new EnumMap<>(Rule.class);
    private CheckDeadlines budget = CheckDeadlines.endless();
    private boolean searching;

    /** After a fault that a race might explain, each step is followed by a pause, which leaves less room for races. */
    private boolean careful;

    /** {@code onFound} hears of each counterexample at once, so that an interrupted check loses none. */
    public Checker(Stage stage, Collection<Rule> skipped, Progress progress, Consumer<Counterexample> onFound) {
        this.stage = stage;
        this.progress = progress;
        this.onFound = onFound;
        this.findings = new CheckFindings(stage);
        findings.skipped.addAll(skipped);
    }

    /** Generates scenarios, the protocols in turn, until either limit is reached. The budget includes shrinking. */
    public Checkup search(int scenarios, Duration time, long seed) {
        if (scenarios < 1) {
            throw new InputException("The number of scenarios must be at least 1.");
        }
        searching = true;
        List<Protocol> protocols = stage.protocols();
        protocols.forEach(findings::evidence);
        ScenarioSource source = new ScenarioSource(seed);
        within(time, () -> {
            while (findings.played() < scenarios && !budget.work.expired() && !stage.lost()) {
                progress.update(
                        "Checking, " + Units.counted(findings.played(), "scenario") + " and "
                                + Units.counted(findings.found.size(), "fault"),
                        budget.work.left());
                Protocol protocol = protocols.get(findings.played() % protocols.size());
                BrokerLimits limits = stage.limits(protocol);
                examine(limits.fit(source.next(
                        protocol, findings.evidence(protocol).nextAims(exercise -> useful(protocol, exercise)))));
            }
        });
        return findings.ofSearch(false);
    }

    private boolean useful(Protocol protocol, Exercise exercise) {
        return findings.obstacle(protocol, exercise).isEmpty()
                && EnumSet.complementOf(EnumSet.copyOf(findings.tolerated())).stream()
                        .anyMatch(rule -> rule.exercise.equals(exercise));
    }

    /** Plays one scenario, without what the broker lacks. A broker that does not speak its protocol gets it in the other. */
    public Checkup check(Scenario scenario) {
        return check(scenario, BUDGET);
    }

    /** The same within a budget, which includes shrinking. */
    public Checkup check(Scenario scenario, Duration time) {
        Protocol protocol = stage.protocols().contains(scenario.protocol())
                ? scenario.protocol()
                : stage.protocols().get(0);
        within(time, () -> examine(stage.limits(protocol).fit(new Scenario(protocol, scenario.steps()))));
        return findings.ofOneScenario(rule -> findings.evidence(protocol).of(rule.exercise) > 0, "never came up");
    }

    /** Plays a stored counterexample as it stands, and with the full patience. One that did not recur is played several times. */
    public Checkup replay(Counterexample stored) {
        // It was found while other rules may have been broken along the way.
        Set<Rule> others = EnumSet.complementOf(EnumSet.of(stored.rule()));
        others.addAll(findings.skipped);
        for (int i = stored.recurred() ? 1 : FaultConfirmation.REPLAYS; i > 0 && findings.found.isEmpty(); i--) {
            PlayResult result = findings.count(stage.play(stored.scenario(), stage.pace.thorough(), others));
            Fault fault = result.fault();
            if (fault != null && !findings.skipped.contains(fault.rule())) {
                keep(Counterexample.of(result, stage, true));
            }
        }
        return findings.ofOneScenario(rule -> rule == stored.rule(), "not the subject of this replay");
    }

    /** What was known when an interrupt ended the work. It never holds. */
    public Checkup interrupted() {
        return searching ? findings.ofSearch(true) : findings.ofOneScenario(rule -> false, "interrupted");
    }

    private void within(Duration time, Runnable work) {
        budget = new CheckDeadlines(time);
        stage.keepTo(budget);
        try {
            work.run();
        } catch (CheckDeadlines.Spent spent) {
            progress.note("The budget is spent.");
        } finally {
            stage.keepTo(CheckDeadlines.endless());
        }
    }

    private void examine(Scenario wanted) {
        Set<Rule> tolerated = findings.tolerated();
        Scenario scenario = wanted;
        for (ScenarioFeature feature : findings.avoided.keySet()) {
            scenario = feature.removeFrom(scenario);
        }
        PlayResult result = findings.count(stage.play(scenario, stage.pace.quick(tolerated, careful), tolerated));
        Fault fault = result.fault();
        if (fault == null) {
            return;
        }
        FaultConfirmation confirmation = new FaultConfirmation(stage, progress, budget, result, tolerated);
        if (!tolerated.contains(fault.rule())) {
            investigate(confirmation, result, fault);
        } else if (searching && LOOKS_AFTER.contains(endedBy.merge(fault.rule(), 1, Integer::sum))) {
            confirmation
                    .triggerOfKnownFault()
                    .ifPresent(feature -> findings.avoided.putIfAbsent(feature, fault.rule()));
        }
    }

    private void investigate(FaultConfirmation confirmation, PlayResult result, Fault fault) {
        boolean known = false;
        try {
            confirmation.confirm();
            Optional<ScenarioFeature> shared = confirmation.triggerSharedWithKnownFault();
            shared.ifPresent(feature -> findings.avoided.putIfAbsent(feature, confirmation.knownRule()));
            known = shared.isPresent();
        } finally {
            // The end of the budget and an interrupt pass through here too, and must not lose what is known.
            Optional<Counterexample> found = known ? Optional.empty() : confirmation.counterexample();
            if (found.isPresent()) {
                if (found.get().recurred() && !confirmation.shrunk()) {
                    findings.unfinished.add(found.get().rule());
                }
                keep(found.get());
            } else if (!known) {
                doubt(result, fault, confirmation.finished());
            }
        }
        Rule rule = confirmation.fault().rule();
        if (searching && rule.derails() && findings.found.containsKey(rule)) {
            confirmation.trigger().ifPresent(feature -> findings.avoided.putIfAbsent(feature, rule));
        }
    }

    /** Keeps count of a fault that no replay bore out, so that one which shows only now and then is not dropped. */
    private void doubt(PlayResult result, Fault fault, boolean replayedInFull) {
        int sightings = findings.unconfirmed.merge(fault.rule(), 1, Integer::sum);
        boolean racy = fault.certainty() == Fault.Certainty.RACY;
        careful |= racy;
        if (!racy && sightings >= SIGHTINGS) {
            keep(Counterexample.of(result, stage, false));
        } else if (!racy || !replayedInFull || sightings >= SIGHTINGS) {
            findings.suspect.add(fault.rule());
        }
    }

    private void keep(Counterexample counterexample) {
        findings.found.put(counterexample.rule(), counterexample);
        onFound.accept(counterexample);
    }
}
