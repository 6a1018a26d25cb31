package org.brokercast.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Verdict;

/** Draws the verdict from what a check has learned. It serves for one result. */
final class Conclusion {
    private final Stage stage;
    private final CheckFindings findings;
    private final CheckScope scope;
    private final Map<Rule, Outcome> outcomes = new EnumMap<>(Rule.class);
    private final Map<Rule, String> untested = new EnumMap<>(Rule.class);
    private final List<String> remarks = new ArrayList<>();

    /** What keeps the verdict from holding. */
    private final List<String> missing = new ArrayList<>();

    private Conclusion(Stage stage, CheckFindings findings) {
        this.stage = stage;
        this.findings = findings;
        this.scope = findings.scope;
    }

    /** The result of a search, which holds only if every rule that the broker lets us test has come up often enough. */
    static Checkup ofSearch(Stage stage, CheckFindings findings, boolean interrupted) {
        Conclusion conclusion = new Conclusion(stage, findings);
        List<Rule> lacking = findings.scope.rules().stream()
                .filter(conclusion::lacksEvidence)
                .toList();
        if (!lacking.isEmpty()) {
            conclusion.missing.add("To pass, a rule must come up in " + RuleEvidence.LEAST_SCENARIOS
                    + " scenarios of each protocol that reach their end. " + "That is missing for "
                    + StringUtils.join(lacking, ", ")
                    + ". Allow more scenarios or a longer budget, or remove what stops them.");
        }
        if (interrupted) {
            conclusion.missing.add("The check was interrupted.");
        }
        return conclusion.result(true);
    }

    /** The result of playing one scenario, which says nothing about the rules that it was not meant for. */
    static Checkup ofOneScenario(Stage stage, CheckFindings findings, Predicate<Rule> judged, String otherwise) {
        Conclusion conclusion = new Conclusion(stage, findings);
        boolean completed = findings.completed.get() > 0;
        for (Rule rule : findings.scope.rules()) {
            if (!completed) {
                conclusion.leave(rule, Outcome.UNDECIDED, "the scenario did not reach its end");
            } else if (!judged.test(rule)) {
                conclusion.leave(rule, Outcome.SKIPPED, otherwise);
            }
        }
        if (!completed) {
            conclusion.missing.add("The scenario did not reach its end.");
        }
        return conclusion.result(false);
    }

    private void leave(Rule rule, Outcome outcome, String why) {
        outcomes.put(rule, outcome);
        untested.put(rule, why);
    }

    private boolean lacksEvidence(Rule rule) {
        Map<Protocol, List<Exercise>> testable = scope.testable(rule);
        if (scope.skipped.contains(rule) || findings.breaks(rule)) {
            return false;
        } else if (testable.isEmpty() && scope.avoids(rule) && hadEvidence(rule)) {
            return false;
        } else if (testable.isEmpty()) {
            leave(
                    rule,
                    scope.avoids(rule) ? Outcome.SKIPPED : Outcome.NOT_OFFERED,
                    "cannot be tested without " + scope.obstacle(rule));
            return false;
        }
        boolean ever = false;
        boolean lacking = false;
        for (Map.Entry<Protocol, List<Exercise>> entry : testable.entrySet()) {
            for (Exercise exercise : entry.getValue()) {
                int count = findings.evidence(entry.getKey()).of(exercise);
                ever |= count > 0;
                lacking |= count < exercise.leastScenarios();
            }
        }
        if (lacking) {
            leave(rule, Outcome.UNDECIDED, ever ? "came up too rarely" : "never came up");
        }
        return lacking;
    }

    /** A rule may have come up often enough before its feature was left out. */
    private boolean hadEvidence(Rule rule) {
        return scope.protocols.stream()
                .allMatch(protocol -> rule.exercises().stream()
                        .allMatch(exercise -> findings.evidence(protocol).of(exercise) >= exercise.leastScenarios()));
    }

    private Checkup result(boolean search) {
        Map<String, List<String>> limits = new LinkedHashMap<>();
        for (Protocol protocol : scope.protocols) {
            stage.knownLimits(protocol)
                    .map(known -> known.phrases(stage.topicPrefix()))
                    .filter(phrases -> !phrases.isEmpty())
                    .ifPresent(phrases -> limits.put(protocol.toString(), phrases));
        }
        limits.forEach((protocol, phrases) -> remarks.add(
                "Beyond the limits on MQTT " + protocol + ", and left out: " + String.join(", ", phrases) + "."));
        remarkOnFaults();
        remarkOnEndedScenarios();
        remarkOnDoubts();
        scope.skipped.stream()
                .filter(scope.rules()::contains)
                .forEach(rule -> leave(rule, Outcome.SKIPPED, "on request"));
        scope.rules().forEach(rule -> outcomes.putIfAbsent(rule, Outcome.HOLDS));
        findings.found.forEach(found -> {
            outcomes.put(found.rule(), Outcome.FAILS);
            untested.remove(found.rule());
        });
        Verdict verdict =
                !findings.found.isEmpty() ? Verdict.FAILS : missing.isEmpty() ? Verdict.HOLDS : Verdict.UNDECIDED;
        remarks.addAll(missing);
        if (search) {
            scope.leftOut().ifPresent(remarks::add);
        }
        Map<String, Long> situations = new LinkedHashMap<>();
        scope.areas().stream()
                .flatMap(Judge::situations)
                .distinct()
                .filter(situation -> search || findings.covered.containsKey(situation))
                .forEach(situation ->
                        situations.merge(situation.label(), findings.covered.getOrDefault(situation, 0L), Long::sum));
        return new Checkup(
                verdict,
                stage.brokerName(),
                List.copyOf(scope.protocols),
                findings.played.get(),
                findings.completed.get(),
                findings.steps.get(),
                Units.toMs(findings.clock.spent()) / 1000,
                situations,
                untested.keySet(),
                remarks,
                findings.found.stream()
                        .sorted(Comparator.comparing(
                                found -> found.rule().area == Area.BASICS ? Rule.CRASH : found.rule()))
                        .toList(),
                untested,
                limits,
                outcomes,
                stage.brokerVersion().orElse(null),
                findings.killLoss);
    }

    private void remarkOnFaults() {
        scope.avoided.forEach((feature, rule) -> remarks.add(
                "Left out after a breach of " + rule + ", so that it hides no other fault: " + feature.phrase() + "."));
        findings.unfinished.forEach(found -> remarks.add("The counterexample of " + found.name()
                + " is the shortest that was found in the time, and a shorter one may exist."));
        findings.unrefused.forEach((protocol, offences) -> {
            List<String> phrases = offences.stream()
                    .filter(offence -> findings.breaks(offence.rule())
                            && findings.evidence(protocol).of(offence.exercise()) == 0)
                    .map(offence -> offence.phrase)
                    .toList();
            if (!phrases.isEmpty()) {
                remarks.add("Not refused on MQTT " + protocol + ": " + String.join("; ", phrases) + ".");
            }
        });
        Optional.ofNullable(findings.killLoss).map(Checkup.KillLoss::tell).ifPresent(remarks::add);
    }

    private void remarkOnEndedScenarios() {
        List<String> refusals = findings.refusals;
        if (!refusals.isEmpty()) {
            (2 * refusals.size() > findings.played.get() ? missing : remarks)
                    .add(Checkup.REFUSED + Units.counted(refusals.size(), "scenario") + ", first by " + refusals.get(0)
                            + ". If it has an ACL, give a --topic-prefix that it allows.");
        }
        if (findings.tooSlow.get() > 0) {
            remarks.add(Units.counted(findings.tooSlow.get(), "scenario")
                    + " could not be judged, because a delay or expiry may have run out in the middle of a step.");
        }
        if (stage.knownLost()) {
            missing.add("The broker went away and did not come back.");
        }
    }

    private void remarkOnDoubts() {
        findings.unconfirmed.forEach((rule, sightings) -> {
            String seen = "Rule " + rule + " seemed broken in " + Units.counted(sightings, "scenario")
                    + ", but no replay confirmed it. ";
            if (findings.shows(rule) || findings.breaks(rule)) {
                return;
            } else if (findings.suspect.contains(rule)) {
                leave(rule, Outcome.UNDECIDED, Checkup.UNCONFIRMED);
                missing.add(seen + "A longer check, or one on a quiet machine, may tell.");
            } else {
                remarks.add(seen + "A broker that was still busy with the step before would look the same.");
            }
        });
    }
}
