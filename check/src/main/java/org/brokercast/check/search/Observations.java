package org.brokercast.check.search;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.brokercast.check.generate.RuleEvidence;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.play.KillTrial;
import org.brokercast.check.play.PlayResult;
import org.brokercast.check.result.Breach;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep.Offend;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Offence;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Situation;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Countdown;
import org.jspecify.annotations.Nullable;

/** What a check has learned so far. Any thread may add to it. */
final class Observations {
    /** How many faults with one symptom are looked into for each rule, and how many of them are kept. */
    private static final int MOST_LOOKS = 6;

    private static final int MOST_KEPT = 3;

    final CheckScope scope;
    final Countdown clock = new Countdown(Duration.ZERO);
    final List<Counterexample> found = new CopyOnWriteArrayList<>();

    /** The faults that have been replayed and shrunk, also those that were not kept. */
    private final List<Cause> causes = new CopyOnWriteArrayList<>();

    private final Map<Breach, Integer> looks = new ConcurrentHashMap<>();

    /** For each rule, how often it seemed broken although no replay bore that out. */
    final Map<Rule, Integer> unconfirmed = new ConcurrentSkipListMap<>();

    /** The unconfirmed rules that no race excuses, and which therefore cannot pass. */
    final Set<Rule> suspect = ConcurrentHashMap.newKeySet();

    /** The counterexamples that may not be the shortest. */
    final List<Counterexample> unfinished = new CopyOnWriteArrayList<>();

    /** By protocol, the forbidden packets that the broker let pass. */
    final Map<Protocol, Set<Offence>> unrefused = new ConcurrentSkipListMap<>();

    final Map<Situation, Long> covered = new ConcurrentHashMap<>();
    final List<String> refusals = Collections.synchronizedList(new ArrayList<>());
    final AtomicInteger played = new AtomicInteger();
    final AtomicInteger completed = new AtomicInteger();
    final AtomicInteger tooSlow = new AtomicInteger();
    final AtomicLong steps = new AtomicLong();
    volatile KillTrial.@Nullable Loss killLoss;

    private final Map<Protocol, RuleEvidence> evidence = new ConcurrentHashMap<>();

    Observations(BrokerUnderCheck broker) {
        scope = new CheckScope(broker);
    }

    RuleEvidence evidence(Protocol protocol) {
        scope.protocols.add(protocol);
        return evidence.computeIfAbsent(protocol, key -> new RuleEvidence());
    }

    boolean breaks(Rule rule) {
        return found.stream().anyMatch(counterexample -> counterexample.rule() == rule);
    }

    boolean shows(Rule symptom) {
        return found.stream().anyMatch(counterexample -> counterexample.symptom() == symptom);
    }

    /** The rules whose breach in a scenario would be no news. */
    Set<Rule> tolerated(Scenario scenario) {
        Set<Rule> tolerated = EnumSet.copyOf(scope.skipped);
        Stream.concat(
                        looks.keySet().stream().filter(breach -> looks.getOrDefault(breach, 0) >= MOST_LOOKS),
                        found.stream()
                                .filter(kept -> kept.recurred() && looksOnce(kept.rule()))
                                .map(Counterexample::breach))
                .filter(breach -> Breach.of(breach.symptom(), scenario).equals(breach))
                .forEach(breach -> tolerated.add(breach.symptom()));
        Set<Object> traits = causes.isEmpty() ? Set.of() : Cause.traitsOf(scenario);
        causes.stream()
                .filter(cause -> traits.containsAll(cause.traits()))
                .forEach(cause -> tolerated.add(cause.symptom()));
        return tolerated;
    }

    /** Whether a second breach of a rule is left alone. A fault in another area may still shrink to one. */
    private static boolean looksOnce(Rule rule) {
        return rule.area() == Area.BASICS || rule.area() == Area.ERRORS;
    }

    void lookedInto(Breach breach) {
        looks.merge(breach, 1, Integer::sum);
    }

    /**
     * Keeps a counterexample if it is news, and returns it under the number that it gets. It takes the place of one that did not
     * recur, or that it explains with less.
     */
    synchronized Optional<Counterexample> keep(Counterexample fresh, boolean shrunk) {
        Cause cause = Cause.of(fresh);
        boolean explained = causes.stream().anyMatch(known -> known.explains(cause));
        if (shrunk && !explained) {
            causes.add(cause);
        }
        List<Counterexample> alike = found.stream()
                .filter(kept -> kept.breach().equals(fresh.breach()))
                .toList();
        Optional<Counterexample> worse = alike.stream()
                .filter(kept -> fresh.recurred()
                        && (!kept.recurred()
                                || (shrunk && unfinished.contains(kept))
                                || (!explained && cause.explains(Cause.of(kept)))))
                .findFirst();
        // What has not been shrunk does not tell its cause from that of another fault with the same symptom.
        boolean news = !explained
                && (shrunk || !shows(fresh.symptom()))
                && (alike.isEmpty() || scope.areas().size() > 1)
                && alike.size() < (fresh.rule().area() == Area.ERRORS ? 1 : MOST_KEPT);
        if (scope.skipped.contains(fresh.rule()) || !(news || worse.isPresent())) {
            return Optional.empty();
        }
        Counterexample kept = fresh.withNumber(worse.map(Counterexample::number).orElse(alike.size() + 1));
        worse.ifPresent(found::remove);
        worse.ifPresent(unfinished::remove);
        found.add(kept);
        if (kept.recurred() && !shrunk) {
            unfinished.add(kept);
        }
        return Optional.of(kept);
    }

    PlayResult count(PlayResult result) {
        Scenario scenario = result.scenario();
        played.incrementAndGet();
        steps.addAndGet(scenario.steps().size());
        result.seen().forEach((situation, times) -> covered.merge(situation, times, Long::sum));
        evidence(scenario.protocol()).add(result.completed() ? result.seen().keySet() : Set.of());
        if (result.completed()) {
            completed.incrementAndGet();
        } else if (result.refusal().isPresent()) {
            refusals.add(result.refusal().get());
        } else if (!result.faulty()) {
            tooSlow.incrementAndGet();
        } else if (scenario.steps().get(scenario.steps().size() - 1) instanceof Offend offend
                && result.breaks(offend.offence().rule())) {
            unrefused
                    .computeIfAbsent(scenario.protocol(), key -> new ConcurrentSkipListSet<>())
                    .add(offend.offence());
        }
        return result;
    }
}
