package org.brokercast.check.search;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.lang3.ObjectUtils;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.play.PlayResult;
import org.brokercast.check.play.Timeouts;
import org.brokercast.check.result.Breach;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioFeature;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Fault.Certainty;
import org.brokercast.check.standard.Rule;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.jspecify.annotations.Nullable;

/** Decides whether a fault that was seen once is real, shrinks it, and finds what sets it off. It serves for one sighting. */
final class FaultConfirmation {

    private static final Duration MOST_SHRINKING = Duration.ofSeconds(30);

    /** For a scenario that waits, whose every play takes seconds. */
    private static final Duration MOST_TIMED_SHRINKING = Duration.ofSeconds(50);

    /** A scenario that waits longer is only replayed. */
    private static final int MOST_SHRUNK_WAITING_SECONDS = 15;

    /** How often a scenario is played to see its fault again. A fault that shows in every third play is missed once in 25. */
    static final int REPLAYS = 8;

    /** A fault that a race might explain needs this many recurrences, where the time ends before a thorough play. */
    private static final int RACY_RECURRENCES = 3;

    private final BrokerUnderCheck broker;
    private final Progress progress;

    private final PlayResult first;
    private final Set<Rule> tolerated;

    /** The smallest play that has shown the fault. */
    private PlayResult best;

    private int recurrences;
    private int candidatesPlayed;
    private boolean steady;
    private boolean confirmed;
    private boolean refuted;
    private boolean shrunk;
    private boolean finished;

    /** The last play smaller than the best one that ended in a tolerated fault. */
    private @Nullable PlayResult known;

    FaultConfirmation(BrokerUnderCheck broker, Progress progress, PlayResult first, Set<Rule> tolerated) {
        this.broker = broker;
        this.progress = progress;

        this.first = first;
        this.best = first;
        this.tolerated = tolerated;
    }

    Fault fault() {
        return best.fault();
    }

    Breach breach() {
        return Breach.of(best);
    }

    /** Whether shrinking ran until nothing smaller showed the fault. */
    boolean shrunk() {
        return shrunk;
    }

    /** Whether {@link #confirm} ran to its end. */
    boolean finished() {
        return finished;
    }

    /** The rule of the fault behind {@link #triggerSharedWithKnownFault}. */
    Rule knownRule() {
        return Objects.requireNonNull(known).fault().rule();
    }

    /** Replays and shrinks. However it ends, {@link #counterexample} gives what is known by then. */
    void confirm() {
        if (first.scenario().waitingSeconds() > MOST_SHRUNK_WAITING_SECONDS) {
            confirmBest(REPLAYS);
        } else if (recurs()) {
            PlayResult unshrunk = best;
            Duration most = best.scenario().waits() ? MOST_TIMED_SHRINKING : MOST_SHRINKING;
            shrink(ObjectUtils.min(most, broker.timeLeft().multipliedBy(3).dividedBy(4)));
            confirmBest(steady ? 2 : REPLAYS);
            if (!confirmed) {
                best = unshrunk;
                refuted = true;
                shrunk = false;
                known = null;
                confirmBest(1);
            }
        }
        finished = true;
    }

    private void confirmBest(int tries) {
        Optional<PlayResult> shown = replay(best, thorough(fault()), tries);
        confirmed = shown.isPresent();
        best = shown.orElse(best);
    }

    /** Empty while timing might explain all that was seen. */
    Optional<Counterexample> counterexample() {
        // A replay does not wait long for a missing packet, so it cannot tell one from a slow broker.
        boolean recurred = confirmed
                || (!refuted
                        && fault().came() != null
                        && recurrences >= (fault().certainty() == Certainty.RACY ? RACY_RECURRENCES : 1));
        if (recurred) {
            Counterexample found = Counterexample.of(best, broker, true);
            // Where nothing shows that its other steps matter, it counts against its symptom.
            boolean attributed = shrunk || confirmed || candidatesPlayed >= Shrinker.WITHOUT_EXTRAS;
            return Optional.of(attributed ? found : found.withRule(found.symptom()));
        }
        boolean proven = first.fault().certainty() == Certainty.PROVEN;
        return proven ? Optional.of(Counterexample.of(first, broker, false)) : Optional.empty();
    }

    /** For a fault that is already known or skipped, and still ends scenarios: what to leave out, after a short shrinking. */
    Optional<ScenarioFeature> triggerOfKnownFault() {
        if (!recurs()) {
            return Optional.empty();
        }
        shrink(ObjectUtils.min(MOST_SHRINKING.dividedBy(6), broker.timeLeft().dividedBy(4)));
        return trigger();
    }

    /** The narrowest feature without which the fault does not show. */
    Optional<ScenarioFeature> trigger() {
        return steady ? triggerOf(best, feature -> true) : Optional.empty();
    }

    /** Where a part of the shrunk scenario already shows a tolerated fault, the feature that both faults need. */
    Optional<ScenarioFeature> triggerSharedWithKnownFault() {
        return known == null ? Optional.empty() : triggerOf(known, feature -> cures(feature, best));
    }

    private Optional<ScenarioFeature> triggerOf(PlayResult faulty, Predicate<ScenarioFeature> also) {
        // The last replay tells a cure from a fault that has merely stayed away.
        return Arrays.stream(ScenarioFeature.values())
                .filter(feature -> cures(feature, faulty) && also.test(feature))
                .findFirst()
                .filter(feature -> replay(faulty, quick(faulty.fault()), 1).isPresent());
    }

    private boolean cures(ScenarioFeature feature, PlayResult faulty) {
        Fault fault = faulty.fault();
        Scenario without = feature.removeFrom(faulty.scenario());
        return !without.equals(faulty.scenario())
                && replay(without, fault.rule(), quick(fault), 2).isEmpty();
    }

    private boolean recurs() {
        int atOnce = Math.min(REPLAYS, broker.width(first.scenario()));
        for (int i = 0; i < REPLAYS && recurrences == 0; i += atOnce) {
            progress.update("Replaying a breach of " + fault().rule(), broker.timeLeft());
            replay(first, quick(fault()), atOnce).ifPresent(this::improve);
            steady = i < 2;
        }
        return recurrences > 0;
    }

    private void improve(PlayResult smaller) {
        best = smaller;
        known = null;
        recurrences++;
    }

    private void shrink(Duration most) {
        Countdown time = new Countdown(most);
        Shrinker.shrink(
                best.scenario(),
                broker::width,
                candidates -> tryOut(candidates, time),
                () -> time.expired() || broker.lost());
        shrunk = !time.expired();
    }

    /** The smallest of some scenarios that still shows the fault, up to the step at which it does. */
    private Optional<Scenario> tryOut(List<Scenario> candidates, Countdown time) {
        progress.update("Shrinking a breach of " + fault().rule(), time.left());
        List<PlayResult> results = broker.play(candidates, quick(fault()), tolerated);
        Optional<PlayResult> smaller = results.stream()
                .filter(result -> result.breaks(fault().rule()))
                .min(Comparator.comparingInt(result -> result.scenario().steps().size()))
                .or(() ->
                        results.stream().filter(PlayResult::faulty).findFirst().flatMap(this::showsTheCause));
        smaller.ifPresent(this::improve);
        candidatesPlayed += candidates.size();
        return smaller.map(PlayResult::scenario);
    }

    /**
     * One cause can break several rules, depending on what else the scenario holds. Shrinking therefore follows a fault from
     * rule to rule, and the rule that the smallest scenario breaks names the cause.
     */
    private Optional<PlayResult> showsTheCause(PlayResult result) {
        Fault other = result.fault();
        if (tolerated.contains(other.rule())) {
            known = result.scenario().steps().size() < best.scenario().steps().size() ? result : known;
            return Optional.empty();
        }
        // A hasty wait proves nothing about a rule that it was not meant for.
        return other.came() == null
                        || other.rule() == Rule.CRASH
                        || result.scenario().waits()
                        || tolerated.contains(fault().rule())
                ? Optional.empty()
                : replay(result, thorough(other), 1);
    }

    /** A missing message is not waited for to the deadline. An answer is, unless it is the subject. */
    private Timeouts quick(Fault fault) {
        Set<Rule> hasty = fault.rule() == Rule.CRASH
                ? EnumSet.allOf(Rule.class)
                : EnumSet.complementOf(EnumSet.of(Rule.CRASH, Rule.ANSWER));
        hasty.add(fault.rule());
        return broker.pace().quick(hasty, fault.certainty() == Certainty.RACY);
    }

    private Timeouts thorough(Fault fault) {
        return fault.certainty() == Certainty.PROVEN
                ? broker.pace().quick(Set.of(), false)
                : broker.pace().thorough();
    }

    private Optional<PlayResult> replay(PlayResult faulty, Timeouts timeouts, int tries) {
        return replay(faulty.scenario(), faulty.fault().rule(), timeouts, tries);
    }

    private Optional<PlayResult> replay(Scenario scenario, Rule rule, Timeouts timeouts, int tries) {
        int atOnce = Math.min(tries, broker.width(scenario));
        for (int i = 0; i < tries && !broker.lost(); i += atOnce) {
            Optional<PlayResult> shown =
                    broker.play(Collections.nCopies(atOnce, scenario), timeouts, tolerated).stream()
                            .filter(result -> result.breaks(rule))
                            .findFirst();
            if (shown.isPresent()) {
                return shown;
            }
        }
        return Optional.empty();
    }
}
