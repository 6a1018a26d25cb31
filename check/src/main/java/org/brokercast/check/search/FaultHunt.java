package org.brokercast.check.search;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.play.PlayResult;
import org.brokercast.check.result.Breach;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioFeature;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Fault.Certainty;
import org.brokercast.check.standard.Rule;
import org.brokercast.model.Progress;

/** Plays scenarios, and looks into each fault that is news. Several threads may use it at once. */
final class FaultHunt {
    /** A fault that a hold-up might explain is believed without a replay once it has been seen this often. */
    private static final int SIGHTINGS = 3;

    /** A tolerated fault is looked into when it has ended so many scenarios. Each look is later than the last. */
    private static final Set<Integer> LOOKS_AFTER = Set.of(2, 6, 20, 60);

    private final BrokerUnderCheck broker;
    private final Observations observed;
    private final Consumer<Counterexample> onFound;
    private final Map<Rule, Integer> endedBy = new ConcurrentHashMap<>();
    private final Map<Breach, Integer> quickSightings = new HashMap<>();

    /** The breaches that some thread is looking into. */
    private final Set<Breach> inHand = ConcurrentHashMap.newKeySet();

    /** The scenarios that are being played or looked into. */
    private final Queue<Scenario> underWay = new ConcurrentLinkedQueue<>();

    /** Whether it steers around the faults that it finds, as a search must. */
    boolean searching;

    /** After a fault that a race might explain, each step is followed by a pause, which leaves less room for races. */
    private volatile boolean careful;

    FaultHunt(BrokerUnderCheck broker, Observations observed, Consumer<Counterexample> onFound) {
        this.broker = broker;
        this.observed = observed;
        this.onFound = onFound;
    }

    /** Plays scenarios at once, without what the broker lacks and what is being avoided. */
    void examine(List<Scenario> wanted, Progress progress) {
        List<Scenario> scenarios = wanted.stream().map(observed.scope::fit).toList();
        Set<Rule> tolerated = observed.tolerated(scenarios.get(0));
        scenarios.forEach(scenario -> tolerated.retainAll(observed.tolerated(scenario)));
        // Each forbidden packet gets the full deadline, since the result lists all that were not refused.
        Set<Rule> hasty =
                tolerated.stream().filter(rule -> rule.area() != Area.ERRORS).collect(Collectors.toSet());
        underWay.addAll(scenarios);
        List<PlayResult> results = broker.play(scenarios, broker.pace().quick(hasty, careful), tolerated);
        results.forEach(observed::count);
        results.stream().filter(result -> result.faulty()).forEach(result -> follow(result, progress));
        scenarios.forEach(underWay::remove);
    }

    /** Finds out which of the scenarios that were under way brought the broker down, by playing each alone. */
    void sortOut(BrokerUnderCheck.Disturbed disturbed, Progress progress) {
        List<Scenario> suspects =
                underWay.stream().sorted(Comparator.comparing(Scenario::waits)).toList();
        underWay.clear();
        broker.goOneAtATime();

        try {
            for (int i = 0; i < suspects.size() && !crashExplained() && !broker.lost(); i++) {
                examine(List.of(suspects.get(i)), progress);
            }
        } finally {
            if (!crashExplained() && disturbed.died) {
                keep(Counterexample.of(disturbed.play, broker, false), false);
            } else if (!crashExplained()) {
                observed.unconfirmed.merge(Rule.CRASH, 1, Integer::sum);
                observed.suspect.add(Rule.CRASH);
            }
        }
    }

    private boolean crashExplained() {
        return observed.scope.skipped.contains(Rule.CRASH) || observed.shows(Rule.CRASH);
    }

    private void follow(PlayResult result, Progress progress) {
        Breach breach = Breach.of(result);
        Set<Rule> tolerated = observed.tolerated(result.scenario());
        FaultConfirmation confirmation = new FaultConfirmation(broker, progress, result, tolerated);
        if (tolerated.contains(breach.symptom())) {
            if (searching
                    && breach.rule().area() == Area.BASICS
                    && !result.scenario().waits()
                    && LOOKS_AFTER.contains(endedBy.merge(breach.rule(), 1, Integer::sum))) {
                confirmation
                        .triggerOfKnownFault()
                        .ifPresent(feature -> observed.scope.avoided.putIfAbsent(feature, breach.rule()));
            }
        } else if (inHand.add(breach)) {
            try {
                investigate(confirmation, result);
            } finally {
                inHand.remove(breach);
            }
        }
    }

    private void investigate(FaultConfirmation confirmation, PlayResult result) {
        boolean known = false;
        try {
            confirmation.confirm();
            Optional<ScenarioFeature> shared = confirmation.breach().rule().area() == Area.BASICS
                    ? confirmation.triggerSharedWithKnownFault()
                    : Optional.empty();
            shared.ifPresent(feature -> observed.scope.avoided.putIfAbsent(feature, confirmation.knownRule()));
            known = shared.isPresent();
        } finally {
            // The end of the budget and an interrupt pass through here too, and must not lose what is known.
            if (!known) {
                record(confirmation, result);
            }
        }
        Rule rule = confirmation.breach().rule();
        if (searching
                && rule.area() == Area.BASICS
                && rule.derails()
                && observed.breaks(rule)
                && !observed.scope.avoided.containsValue(rule)) {
            confirmation.trigger().ifPresent(feature -> observed.scope.avoided.putIfAbsent(feature, rule));
        }
    }

    private synchronized void record(FaultConfirmation confirmation, PlayResult result) {
        observed.lookedInto(Breach.of(result));
        confirmation
                .counterexample()
                .ifPresentOrElse(
                        found -> keep(found, found.recurred() && confirmation.shrunk()),
                        () -> doubt(result, confirmation.finished()));
    }

    /** Keeps count of a fault that no replay bore out, so that one which shows only now and then is not dropped. */
    private void doubt(PlayResult result, boolean replayedInFull) {
        // Nothing shows which of its steps matter, so the doubt falls on the symptom. A restart is too rare to be
        // chance.
        Breach breach = Breach.of(result);
        Rule rule = breach.rule() == Rule.RESTART ? Rule.RESTART : breach.symptom();
        int sightings = observed.unconfirmed.merge(rule, 1, Integer::sum);
        boolean racy = result.fault().certainty() == Certainty.RACY;
        careful |= racy;
        // One hold-up is seen by all the scenarios that wait side by side, so their sightings do not add up to a fault.
        boolean quick = !result.scenario().waits() && !breach.rule().area().waits();
        if (!racy && quick && quickSightings.merge(breach, 1, Integer::sum) >= SIGHTINGS) {
            keep(Counterexample.of(result, broker, false), false);
        } else if (!racy || !replayedInFull || sightings >= SIGHTINGS) {
            observed.suspect.add(rule);
        }
    }

    synchronized void keep(Counterexample counterexample, boolean shrunk) {
        observed.keep(counterexample, shrunk).ifPresent(onFound);
    }
}
