package org.brokercast.bench.check;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Countdown;
import org.jspecify.annotations.Nullable;

/** What a check has learned so far. Any thread may add to it. */
final class CheckFindings {
    /** A symptom is looked into again this often if its fault did not recur, or is steered around, so that it may have another cause. */
    private static final int MOST_SECOND_LOOKS = 3;

    final CheckScope scope;
    final Countdown clock = new Countdown(Duration.ZERO);
    final List<Counterexample> found = new CopyOnWriteArrayList<>();

    /** The breaches of skipped rules that have been seen. */
    final Set<Breach> muted = ConcurrentHashMap.newKeySet();

    /** For each symptom, how often a look into it has led to a known breach. */
    final Map<Rule, Integer> futileLooks = new ConcurrentHashMap<>();

    /** For each rule, how often it seemed broken although no replay bore that out. */
    final Map<Rule, Integer> unconfirmed = new ConcurrentSkipListMap<>();

    /** The unconfirmed rules that no race excuses, and which therefore cannot pass. */
    final Set<Rule> suspect = ConcurrentHashMap.newKeySet();

    /** The breaches whose counterexample may not be the shortest. */
    final List<Breach> unfinished = new CopyOnWriteArrayList<>();

    /** By protocol, the forbidden packets that the broker let pass. */
    final Map<Protocol, Set<Offence>> unrefused = new ConcurrentSkipListMap<>();

    final Map<Situation, Long> covered = new ConcurrentHashMap<>();
    final List<String> refusals = Collections.synchronizedList(new ArrayList<>());
    final AtomicInteger played = new AtomicInteger();
    final AtomicInteger completed = new AtomicInteger();
    final AtomicInteger tooSlow = new AtomicInteger();
    final AtomicLong steps = new AtomicLong();
    volatile Checkup.@Nullable KillLoss killLoss;

    private final Map<Protocol, RuleEvidence> evidence = new ConcurrentHashMap<>();

    CheckFindings(Stage stage) {
        scope = new CheckScope(stage);
    }

    RuleEvidence evidence(Protocol protocol) {
        scope.protocols.add(protocol);
        return evidence.computeIfAbsent(protocol, key -> new RuleEvidence());
    }

    boolean breaks(Rule rule) {
        return found.stream().anyMatch(counterexample -> counterexample.rule() == rule);
    }

    boolean knows(Breach breach) {
        return scope.skipped.contains(breach.rule()) || known().anyMatch(breach::equals);
    }

    /** A counterexample that did not recur may yet give way to one that does. */
    private Stream<Breach> known() {
        return Stream.concat(
                found.stream()
                        .filter(counterexample ->
                                counterexample.recurred() || !worthAnotherLook(counterexample.symptom()))
                        .map(Counterexample::breach),
                muted.stream());
    }

    /** The rules whose breach in a scenario would be no news. */
    Set<Rule> tolerated(Scenario scenario) {
        List<Rule> extras = scenario.extras();
        Set<Rule> tolerated = EnumSet.noneOf(Rule.class);
        tolerated.addAll(scope.skipped);
        known().filter(breach -> breach.rule() == breach.symptom()
                        ? extras.isEmpty()
                                || !(scope.avoided.containsValue(breach.symptom())
                                        && worthAnotherLook(breach.symptom()))
                        : extras.contains(breach.rule()))
                .forEach(breach -> tolerated.add(breach.symptom()));
        return tolerated;
    }

    private boolean worthAnotherLook(Rule symptom) {
        return futileLooks.getOrDefault(symptom, 0) < MOST_SECOND_LOOKS;
    }

    PlayResult count(PlayResult result) {
        Scenario scenario = result.scenario();
        played.incrementAndGet();
        steps.addAndGet(scenario.steps().size());
        result.seen().forEach((situation, times) -> covered.merge(situation, times, Long::sum));
        evidence(scenario.protocol()).add(result.completed() ? result.seen().keySet() : Set.of());
        if (result.completed()) {
            completed.incrementAndGet();
        } else if (result.refused()) {
            refusals.add(Objects.requireNonNull(result.refusal()));
        } else if (result.fault() == null) {
            tooSlow.incrementAndGet();
        } else if (scenario.steps().get(scenario.steps().size() - 1) instanceof ScenarioStep.Offend offend
                && result.breaks(offend.offence().rule())) {
            unrefused
                    .computeIfAbsent(scenario.protocol(), key -> new ConcurrentSkipListSet<>())
                    .add(offend.offence());
        }
        return result;
    }
}
