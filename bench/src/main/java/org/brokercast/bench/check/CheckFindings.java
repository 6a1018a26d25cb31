package org.brokercast.bench.check;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;
import org.brokercast.smc.stats.Verdict;

/** What a check has learned so far, and the verdict that follows from it. */
final class CheckFindings {

    final Set<Rule> skipped = EnumSet.noneOf(Rule.class);
    final Map<Rule, Counterexample> found = new LinkedHashMap<>();

    /** The features that are left out of further scenarios, each with the rule whose fault it sets off. */
    final Map<ScenarioFeature, Rule> avoided = new EnumMap<>(ScenarioFeature.class);

    /** For each rule, how often it seemed broken although no replay bore that out. */
    final Map<Rule, Integer> unconfirmed = new EnumMap<>(Rule.class);

    /** The unconfirmed rules that no race excuses, and which therefore cannot pass. */
    final Set<Rule> suspect = EnumSet.noneOf(Rule.class);

    /** The broken rules whose counterexample may not be the shortest. */
    final Set<Rule> unfinished = EnumSet.noneOf(Rule.class);

    private final Stage stage;
    private final Map<Protocol, RuleEvidence> evidence = new LinkedHashMap<>();
    private final Map<Situation, Long> covered = new HashMap<>();
    private final List<String> refusals = new ArrayList<>();
    private final Countdown clock = new Countdown(Duration.ZERO);
    private int played;
    private int completed;
    private long steps;

    CheckFindings(Stage stage) {
        this.stage = stage;
    }

    int played() {
        return played;
    }

    RuleEvidence evidence(Protocol protocol) {
        return evidence.computeIfAbsent(protocol, key -> new RuleEvidence());
    }

    /** The rules whose breach is no news. */
    Set<Rule> tolerated() {
        Set<Rule> tolerated = EnumSet.copyOf(skipped);
        tolerated.addAll(found.keySet());
        return tolerated;
    }

    /** A feature that an exercise needs and that scenarios must do without. */
    Optional<ScenarioFeature> obstacle(Protocol protocol, Exercise exercise) {
        return Arrays.stream(ScenarioFeature.values())
                .filter(exercise.needs()::contains)
                .filter(feature -> avoided.containsKey(feature)
                        || stage.knownLimits(protocol)
                                .filter(limits -> limits.lacking().contains(feature))
                                .isPresent())
                .findFirst();
    }

    PlayResult count(PlayResult result) {
        played++;
        steps += result.scenario().steps().size();
        result.seen().forEach((situation, times) -> covered.merge(situation, times, Long::sum));
        evidence(result.scenario().protocol())
                .add(result.completed() ? result.seen().keySet() : Set.of());
        completed += result.completed() ? 1 : 0;
        if (result.refusal() != null) {
            refusals.add(result.refusal());
        }
        return result;
    }

    /** The result of a search, which holds only if every rule that the broker lets us test has come up often enough. */
    Checkup ofSearch(boolean interrupted) {
        Map<Rule, String> untested = new EnumMap<>(Rule.class);
        List<Rule> lacking = new ArrayList<>();
        for (Rule rule : Rule.values()) {
            IntSummaryStatistics counts = evidence.keySet().stream()
                    .filter(protocol -> obstacle(protocol, rule.exercise).isEmpty())
                    .mapToInt(protocol -> evidence(protocol).of(rule.exercise))
                    .summaryStatistics();
            if (tolerated().contains(rule)) {
                continue;
            }
            if (counts.getCount() == 0) {
                Protocol any = evidence.keySet().iterator().next();
                untested.put(
                        rule,
                        "cannot be tested without "
                                + obstacle(any, rule.exercise).orElseThrow());
            } else if (counts.getMin() < RuleEvidence.LEAST_SCENARIOS) {
                untested.put(rule, counts.getMax() == 0 ? "never came up" : "came up too rarely");
                lacking.add(rule);
            }
        }
        List<String> missing = new ArrayList<>();
        if (!lacking.isEmpty()) {
            missing.add("To pass, a rule must come up in " + RuleEvidence.LEAST_SCENARIOS
                    + " scenarios of each protocol that reach their end. " + "That is missing for "
                    + StringUtils.join(lacking, ", ")
                    + ". Allow more scenarios or a longer budget, or remove what stops them.");
        }
        if (interrupted) {
            missing.add("The check was interrupted.");
        }
        return result(untested, missing, true);
    }

    /** The result of playing one scenario, which says nothing about the rules that it was not meant for. */
    Checkup ofOneScenario(Predicate<Rule> judged, String otherwise) {
        Map<Rule, String> untested = new EnumMap<>(Rule.class);
        Arrays.stream(Rule.values())
                .filter(rule -> completed == 0 || !judged.test(rule))
                .forEach(rule -> untested.put(rule, completed == 0 ? "the scenario did not reach its end" : otherwise));
        return result(untested, completed > 0 ? List.of() : List.of("The scenario did not reach its end."), false);
    }

    private Checkup result(Map<Rule, String> untested, List<String> lackOfEvidence, boolean everySituation) {
        List<String> missing = new ArrayList<>(lackOfEvidence);
        List<String> remarks = new ArrayList<>();
        Map<String, List<String>> limits = new LinkedHashMap<>();
        for (Protocol protocol : evidence.keySet()) {
            stage.knownLimits(protocol)
                    .map(known -> known.phrases(stage.topicPrefix()))
                    .filter(phrases -> !phrases.isEmpty())
                    .ifPresent(phrases -> limits.put(protocol.toString(), phrases));
        }
        limits.forEach((protocol, phrases) -> remarks.add(
                "Beyond the limits on MQTT " + protocol + ", and left out: " + String.join(", ", phrases) + "."));
        avoided.forEach((feature, rule) -> remarks.add(
                "Left out after a breach of " + rule + ", so that it hides no other fault: " + feature + "."));
        unfinished.forEach(rule -> remarks.add("The counterexample of " + rule
                + " is the shortest that was found in the time, and a shorter one may exist."));
        if (!refusals.isEmpty()) {
            (2 * refusals.size() > played ? missing : remarks)
                    .add("The broker refused a request in " + Units.counted(refusals.size(), "scenario") + ", first by "
                            + refusals.get(0) + ". If it has an ACL, give a topic prefix that it allows.");
        }
        if (stage.knownLost()) {
            missing.add("The broker went away and did not come back.");
        }
        unconfirmed.keySet().stream().filter(rule -> !found.containsKey(rule)).forEach(rule -> {
            String seen = "Rule " + rule + " seemed broken in "
                    + Units.counted(unconfirmed.getOrDefault(rule, 0), "scenario") + ", but no replay confirmed it. ";
            if (suspect.contains(rule)) {
                untested.put(rule, Checkup.UNCONFIRMED);
                missing.add(seen + "A longer check, or one on a quiet machine, may tell.");
            } else {
                remarks.add(seen + "A broker that was still busy with the step before would look the same.");
            }
        });
        skipped.forEach(rule -> untested.put(rule, "on request"));
        untested.keySet().removeAll(found.keySet());
        Verdict verdict = !found.isEmpty() ? Verdict.FAILS : missing.isEmpty() ? Verdict.HOLDS : Verdict.UNDECIDED;
        remarks.addAll(missing);
        Map<String, Long> situations = new LinkedHashMap<>();
        Judge.situations()
                .filter(situation -> everySituation || covered.containsKey(situation))
                .forEach(situation -> situations.put(situation.label(), covered.getOrDefault(situation, 0L)));
        return new Checkup(
                verdict,
                stage.brokerName(),
                List.copyOf(evidence.keySet()),
                played,
                completed,
                steps,
                Units.toMs(clock.spent()) / 1000,
                situations,
                untested.keySet(),
                remarks,
                List.copyOf(found.values()),
                untested,
                limits);
    }
}
