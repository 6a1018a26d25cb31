package org.brokercast.check.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.brokercast.check.generate.Exercise;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.result.Remark;
import org.brokercast.check.result.RuleStatus;
import org.brokercast.check.result.Untested;
import org.brokercast.check.result.Untested.Why;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Offence;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;
import org.brokercast.check.standard.Situation;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;

/** Says of each rule whether it holds, and what limits the verdict, from what a check has observed. It serves for one result. */
final class RuleGrading {
    private final BrokerUnderCheck broker;
    private final Observations observed;
    private final CheckScope scope;
    private final Map<Rule, Untested> untested = new EnumMap<>(Rule.class);
    private final List<Remark> remarks = new ArrayList<>();

    RuleGrading(BrokerUnderCheck broker, Observations observed, boolean interrupted) {
        this.broker = broker;
        this.observed = observed;
        this.scope = observed.scope;
        if (interrupted) {
            remarks.add(Remark.Stopped.INTERRUPTED);
        }
    }

    /** A search holds only if every rule that the broker lets us test has come up often enough. */
    CheckResult ofSearch() {
        scope.rules().stream()
                .filter(rule -> !scope.skipped.contains(rule) && !observed.breaks(rule))
                .forEach(this::weighEvidence);
        List<Rule> lacking = untested.keySet().stream()
                .filter(rule -> !scope.testable(rule).isEmpty())
                .toList();
        if (!lacking.isEmpty()) {
            remarks.add(0, new Remark.TooLittleEvidence(lacking));
        }
        return result(true);
    }

    /** One scenario says nothing about the rules that it was not meant for. */
    CheckResult ofOneScenario(Predicate<Rule> judged, Why otherwise) {
        boolean completed = observed.completed.get() > 0;
        scope.rules().stream()
                .filter(rule -> !completed || !judged.test(rule))
                .forEach(rule -> untested.put(rule, new Untested(completed ? otherwise : Why.CUT_SHORT)));
        if (!completed) {
            remarks.add(Remark.Stopped.SCENARIO_CUT_SHORT);
        }
        return result(false);
    }

    private void weighEvidence(Rule rule) {
        Map<Protocol, List<Exercise>> testable = scope.testable(rule);
        if (testable.isEmpty()) {
            Untested obstacle = scope.obstacle(rule);
            // A rule may have come up often enough before its feature was left out.
            if (obstacle.reason() != Why.AVOIDED
                    || !scope.protocols.stream().allMatch(protocol -> suffices(protocol, Exercise.testing(rule)))) {
                untested.put(rule, obstacle);
            }
        } else if (!testable.entrySet().stream().allMatch(each -> suffices(each.getKey(), each.getValue()))) {
            boolean ever = testable.entrySet().stream()
                    .anyMatch(each -> observed.evidence(each.getKey()).hasAny(each.getValue()));
            untested.put(rule, new Untested(ever ? Why.TOO_RARE : Why.NEVER_CAME_UP));
        }
    }

    private boolean suffices(Protocol protocol, List<Exercise> exercises) {
        return exercises.stream().allMatch(observed.evidence(protocol)::suffices);
    }

    private CheckResult result(boolean search) {
        remarkOnFaults();
        remarkOnEndedScenarios();
        remarks.sort(Comparator.comparing(Remark::undecides));
        scope.leftOut().filter(any -> search).ifPresent(remarks::add);
        scope.rules().stream()
                .filter(scope.skipped::contains)
                .forEach(rule -> untested.put(rule, new Untested(Why.ON_REQUEST)));
        List<Counterexample> found = observed.found.stream()
                .sorted(Comparator.comparing(one -> one.rule().area() == Area.BASICS ? Rule.CRASH : one.rule()))
                .toList();
        found.forEach(one -> untested.remove(one.rule()));
        Map<Rule, RuleStatus> rules = new EnumMap<>(Rule.class);
        scope.rules().forEach(rule -> rules.put(rule, RuleStatus.HOLDS));
        untested.forEach((rule, why) -> rules.put(rule, why.status()));
        found.forEach(one -> rules.put(one.rule(), RuleStatus.FAILS));
        String version = broker.version().orElse(null);
        return new CheckResult(
                broker.name(), version, limits(), plays(search), rules, untested, found, remarks, observed.killLoss);
    }

    private Map<Protocol, List<String>> limits() {
        Map<Protocol, List<String>> limits = new LinkedHashMap<>();
        scope.protocols.forEach(protocol -> broker.knownLimits(protocol)
                .map(known -> known.phrases(broker.topicPrefix()))
                .filter(phrases -> !phrases.isEmpty())
                .ifPresent(phrases -> limits.put(protocol, phrases)));
        return limits;
    }

    /** A search also lists the situations that never arose. */
    private CheckResult.Plays plays(boolean search) {
        Set<Situation> listed = new LinkedHashSet<>(Seen.basic());
        scope.rules().forEach(rule -> Exercise.testing(rule).forEach(exercise -> listed.add(exercise.situation())));
        Map<String, Long> covered = new LinkedHashMap<>();
        listed.stream()
                .filter(situation -> search || observed.covered.containsKey(situation))
                .forEach(situation ->
                        covered.merge(situation.label(), observed.covered.getOrDefault(situation, 0L), Long::sum));
        return new CheckResult.Plays(
                List.copyOf(scope.protocols),
                observed.played.get(),
                observed.completed.get(),
                observed.steps.get(),
                Units.toMs(observed.clock.spent()) / 1000,
                covered);
    }

    private void remarkOnFaults() {
        scope.avoided.forEach((feature, rule) -> remarks.add(new Remark.Avoided(feature, rule)));
        observed.unfinished.forEach(found -> remarks.add(new Remark.Unshrunk(found)));
        observed.unrefused.forEach((protocol, offences) -> {
            List<Offence> never = offences.stream()
                    .filter(offence -> observed.breaks(offence.rule())
                            && observed.evidence(protocol).of(offence) == 0)
                    .toList();
            if (!never.isEmpty()) {
                remarks.add(new Remark.Unrefused(protocol, never));
            }
        });
        observed.unconfirmed.forEach((rule, sightings) -> {
            if (!observed.shows(rule) && !observed.breaks(rule)) {
                remarks.add(new Remark.Unconfirmed(rule, sightings, observed.suspect.contains(rule)));
                if (observed.suspect.contains(rule)) {
                    untested.put(rule, new Untested(Why.UNCONFIRMED));
                }
            }
        });
    }

    private void remarkOnEndedScenarios() {
        int refused = observed.refusals.size();
        if (refused > 0) {
            remarks.add(new Remark.Refused(refused, observed.refusals.get(0), 2 * refused > observed.played.get()));
        }
        if (observed.tooSlow.get() > 0) {
            remarks.add(new Remark.TooSlow(observed.tooSlow.get()));
        }
        if (broker.knownLost()) {
            remarks.add(Remark.Stopped.BROKER_LOST);
        }
    }
}
