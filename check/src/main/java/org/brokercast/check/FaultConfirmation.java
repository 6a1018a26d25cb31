package org.brokercast.check;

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

    private final Stage stage;
    private final Progress progress;
    private final CheckDeadlines budget;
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

    FaultConfirmation(Stage stage, Progress progress, PlayResult first, Set<Rule> tolerated) {
        this.stage = stage;
        this.progress = progress;
        this.budget = stage.budget();
        this.first = first;
        this.best = first;
        this.tolerated = tolerated;
    }

    Fault fault() {
        return Objects.requireNonNull(best.fault());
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
        return Objects.requireNonNull(Objects.requireNonNull(known).fault()).rule();
    }

    /** Replays and shrinks. However it ends, {@link #counterexample} gives what is known by then. */
    void confirm() {
        if (first.scenario().waitingSeconds() > MOST_SHRUNK_WAITING_SECONDS) {
            Optional<PlayResult> shown = replay(first.scenario(), fault().rule(), thorough(fault()), REPLAYS);
            confirmed = shown.isPresent();
            best = shown.orElse(best);
        } else if (recurs()) {
            PlayResult unshrunk = best;
            shrink(Collections.min(List.of(
                    best.scenario().waits() ? MOST_TIMED_SHRINKING : MOST_SHRINKING,
                    budget.work.left().multipliedBy(3).dividedBy(4))));
            Optional<PlayResult> shown =
                    replay(best.scenario(), fault().rule(), thorough(fault()), steady ? 2 : REPLAYS);
            if (shown.isEmpty()) {
                best = unshrunk;
                refuted = true;
                shrunk = false;
                known = null;
                shown = replay(best.scenario(), fault().rule(), thorough(fault()), 1);
            }
            confirmed = shown.isPresent();
            best = shown.orElse(best);
        }
        finished = true;
    }

    /** Empty while timing might explain all that was seen. */
    Optional<Counterexample> counterexample() {
        // A replay does not wait long for a missing packet, so it cannot tell one from a slow broker.
        boolean recurred = confirmed
                || (!refuted
                        && !fault().came().equals("nothing")
                        && recurrences >= (fault().certainty() == Fault.Certainty.RACY ? RACY_RECURRENCES : 1));
        if (recurred) {
            Counterexample found = Counterexample.of(best, stage, true);
            return Optional.of(
                    shrunk || confirmed || candidatesPlayed >= Shrinker.WITHOUT_EXTRAS ? found : found.unattributed());
        }
        boolean proven = Objects.requireNonNull(first.fault()).certainty() == Fault.Certainty.PROVEN;
        return proven ? Optional.of(Counterexample.of(first, stage, false)) : Optional.empty();
    }

    /** For a fault that is already known or skipped, and still ends scenarios: what to leave out, after a short shrinking. */
    Optional<ScenarioFeature> triggerOfKnownFault() {
        if (!recurs()) {
            return Optional.empty();
        }
        shrink(Collections.min(
                List.of(MOST_SHRINKING.dividedBy(6), budget.work.left().dividedBy(4))));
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
        Fault fault = Objects.requireNonNull(faulty.fault());
        // The last replay tells a cure from a fault that has merely stayed away.
        return Arrays.stream(ScenarioFeature.values())
                .filter(feature -> cures(feature, faulty) && also.test(feature))
                .findFirst()
                .filter(feature ->
                        replay(faulty.scenario(), fault.rule(), quick(fault), 1).isPresent());
    }

    private boolean cures(ScenarioFeature feature, PlayResult faulty) {
        Fault fault = Objects.requireNonNull(faulty.fault());
        Scenario without = feature.removeFrom(faulty.scenario());
        return !without.equals(faulty.scenario())
                && replay(without, fault.rule(), quick(fault), 2).isEmpty();
    }

    private boolean recurs() {
        int atOnce = Math.min(REPLAYS, stage.mode.width(first.scenario()));
        for (int i = 0; i < REPLAYS && recurrences == 0; i += atOnce) {
            progress.update("Replaying a breach of " + fault().rule(), budget.work.left());
            replay(first.scenario(), fault().rule(), quick(fault()), atOnce).ifPresent(this::improve);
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
                stage.mode::width,
                candidates -> {
                    progress.update("Shrinking a breach of " + fault().rule(), time.left());
                    List<PlayResult> results = stage.play(candidates, quick(fault()), tolerated);
                    Optional<PlayResult> smaller = results.stream()
                            .filter(result -> result.breaks(fault().rule()))
                            .min(Comparator.comparingInt(
                                    result -> result.scenario().steps().size()))
                            .or(() -> results.stream()
                                    .filter(result -> result.fault() != null)
                                    .findFirst()
                                    .flatMap(this::showsTheCause));
                    smaller.ifPresent(this::improve);
                    candidatesPlayed += candidates.size();
                    return smaller.map(PlayResult::scenario);
                },
                () -> time.expired() || stage.lost());
        shrunk = !time.expired();
    }

    /**
     * One cause can break several rules, depending on what else the scenario holds. Shrinking therefore follows a fault from
     * rule to rule, and the rule that the smallest scenario breaks names the cause.
     */
    private Optional<PlayResult> showsTheCause(PlayResult result) {
        Fault other = Objects.requireNonNull(result.fault());
        if (tolerated.contains(other.rule())) {
            known = result.scenario().steps().size() < best.scenario().steps().size() ? result : known;
            return Optional.empty();
        }
        // A hasty wait proves nothing about a rule that it was not meant for.
        return other.came().equals("nothing")
                        || other.rule() == Rule.CRASH
                        || result.scenario().waits()
                        || tolerated.contains(fault().rule())
                ? Optional.empty()
                : replay(result.scenario(), other.rule(), thorough(other), 1);
    }

    /** A missing message is not waited for to the deadline. An answer is, unless it is the subject. */
    private Timeouts quick(Fault fault) {
        Set<Rule> hasty = fault.rule() == Rule.CRASH
                ? EnumSet.allOf(Rule.class)
                : EnumSet.complementOf(EnumSet.of(Rule.CRASH, Rule.ANSWER));
        hasty.add(fault.rule());
        return stage.pace.quick(hasty, fault.certainty() == Fault.Certainty.RACY);
    }

    private Timeouts thorough(Fault fault) {
        return fault.certainty() == Fault.Certainty.PROVEN ? stage.pace.quick(Set.of(), false) : stage.pace.thorough();
    }

    private Optional<PlayResult> replay(Scenario scenario, Rule rule, Timeouts timeouts, int tries) {
        int atOnce = Math.min(tries, stage.mode.width(scenario));
        for (int i = 0; i < tries && !stage.lost(); i += atOnce) {
            Optional<PlayResult> shown = stage.play(Collections.nCopies(atOnce, scenario), timeouts, tolerated).stream()
                    .filter(result -> result.breaks(rule))
                    .findFirst();
            if (shown.isPresent()) {
                return shown;
            }
        }
        return Optional.empty();
    }
}
