package org.brokercast.bench.check;

import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;

/** Decides whether a fault that was seen once is real, and shrinks it. */
final class Inquiry {
    private static final Duration MOST_SHRINKING = Duration.ofSeconds(30);
    private static final int REPLAYS = 2;

    /** A fault that a hold-up might explain is believed without a replay once it has been seen this often. */
    private static final int SIGHTINGS = 3;

    private final Stage stage;
    private final Progress progress;
    private final Map<Rule, Integer> unconfirmed = new EnumMap<>(Rule.class);

    Inquiry(Stage stage, Progress progress) {
        this.stage = stage;
        this.progress = progress;
    }

    /** For each rule, how often a breach that a hold-up might explain did not come again. */
    Map<Rule, Integer> unconfirmed() {
        return unconfirmed;
    }

    Optional<Counterexample> into(Outcome first, Set<Rule> tolerated) {
        Fault fault = Objects.requireNonNull(first.fault());
        Rule rule = fault.rule();
        // While shrinking, a missing message is not waited for to the deadline. An answer is, unless it is the subject.
        Set<Rule> hasty = rule == Rule.CRASH
                ? EnumSet.allOf(Rule.class)
                : EnumSet.complementOf(EnumSet.of(Rule.CRASH, Rule.ANSWER));
        hasty.add(rule);
        Supplier<Patience> quick = () -> stage.tempo.quick(hasty, fault.certainty() == Fault.Certainty.RACY);
        Supplier<Patience> thorough = () -> fault.certainty() == Fault.Certainty.PROVEN
                ? stage.tempo.quick(Set.of(), false)
                : stage.tempo.thorough();
        Optional<Outcome> confirmed = replay(first.scenario(), rule, quick, tolerated, REPLAYS)
                .flatMap(again -> {
                    Countdown time = new Countdown(MOST_SHRINKING);
                    Scenario small = Shrinker.shrink(
                            again.scenario(),
                            candidate -> {
                                progress.update("Shrinking a breach of " + rule, time.left());
                                return replay(candidate, rule, quick, tolerated, 1)
                                        .map(Outcome::scenario);
                            },
                            time::expired);
                    return replay(small, rule, thorough, tolerated, REPLAYS)
                            .or(() -> replay(again.scenario(), rule, thorough, tolerated, 1));
                });
        if (confirmed.isPresent()) {
            return Optional.of(Counterexample.of(confirmed.get(), stage, true));
        }
        boolean believed =
                switch (fault.certainty()) {
                    case PROVEN -> true;
                    case LIKELY -> unconfirmed.merge(rule, 1, Integer::sum) >= SIGHTINGS;
                    case RACY -> false;
                };
        return believed ? Optional.of(Counterexample.of(first, stage, false)) : Optional.empty();
    }

    private Optional<Outcome> replay(
            Scenario scenario, Rule rule, Supplier<Patience> patience, Set<Rule> tolerated, int tries) {
        for (int i = 0; i < tries && !stage.lost(); i++) {
            Outcome outcome = stage.play(scenario, patience.get(), tolerated);
            if (outcome.breaks(rule)) {
                return Optional.of(outcome);
            }
        }
        return Optional.empty();
    }
}
