package org.brokercast.bench.check;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import net.jqwik.api.RandomGenerator;
import org.brokercast.bench.Sessions;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.smc.stats.Verdict;

/** Plays scenarios on a broker, and keeps one counterexample for each rule that it breaks. */
public final class Checker {
    public static final Duration BUDGET = Duration.ofMinutes(1);
    public static final int SCENARIOS = 1000;

    /** Fewer completed scenarios than this are no evidence, unless the user asked for fewer. */
    private static final int LEAST_COMPLETED = 10;

    private static final int GENERATOR_SIZE = 1000;

    private final Stage stage;
    private final Progress progress;
    private final Consumer<Counterexample> onFound;
    private final Inquiry inquiry;
    private final Set<Rule> skipped = EnumSet.noneOf(Rule.class);
    private final Map<Rule, Counterexample> found = new LinkedHashMap<>();
    private final Map<Situation, Long> covered = new EnumMap<>(Situation.class);
    private final Set<Protocol> spoken = new LinkedHashSet<>();
    private final List<String> refusals = new ArrayList<>();
    private final Countdown clock = new Countdown(Duration.ZERO);
    private int played;
    private int completed;
    private long steps;

    /** {@code onFound} hears of each counterexample at once, so that an interrupted check loses none. */
    public Checker(Stage stage, Collection<Rule> skipped, Progress progress, Consumer<Counterexample> onFound) {
        this.stage = stage;
        this.progress = progress;
        this.onFound = onFound;
        this.inquiry = new Inquiry(stage, progress);
        this.skipped.addAll(skipped);
    }

    /** Generates scenarios, the protocols in turn, until either limit is reached. Shrinking that has begun is finished. */
    public Checkup search(int scenarios, Duration budget, long seed) {
        if (scenarios < 1) {
            throw new InputException("The number of scenarios must be at least 1.");
        }
        List<RandomGenerator<Scenario>> generators = stage.protocols().stream()
                .map(protocol -> Sessions.inJqwik(() -> Scenarios.of(protocol).generator(GENERATOR_SIZE)))
                .toList();
        Random random = new Random(seed);
        Countdown time = new Countdown(budget);
        while (played < scenarios && !time.expired() && !stage.lost()) {
            progress.update(
                    "Checking, " + Units.counted(played, "scenario") + " and " + Units.counted(found.size(), "fault"),
                    time.left());
            examine(Sessions.inJqwik(() ->
                    generators.get(played % generators.size()).next(random).value()));
        }
        return result(Math.min(scenarios, LEAST_COMPLETED));
    }

    /** Plays one scenario, without what the broker lacks. A broker that does not speak its protocol gets it in the other. */
    public Checkup check(Scenario scenario) {
        examine(
                stage.protocols().contains(scenario.protocol())
                        ? scenario
                        : new Scenario(stage.protocols().get(0), scenario.steps()));
        return result(1);
    }

    /** Plays a stored counterexample as it stands, and with the full patience. */
    public Checkup replay(Counterexample stored) {
        // It was found while other rules may have been broken along the way.
        Set<Rule> others = EnumSet.complementOf(EnumSet.of(stored.rule()));
        others.addAll(skipped);
        Outcome outcome = count(stage.play(stored.scenario(), stage.tempo.thorough(), others));
        Fault fault = outcome.fault();
        if (fault != null && !skipped.contains(fault.rule())) {
            keep(Counterexample.of(outcome, stage, true));
        }
        return result(1);
    }

    private void examine(Scenario wanted) {
        Set<Rule> tolerated = EnumSet.noneOf(Rule.class);
        tolerated.addAll(skipped);
        tolerated.addAll(found.keySet());
        Scenario scenario = stage.abilities(wanted.protocol()).fit(wanted);
        Outcome outcome = count(stage.play(scenario, stage.tempo.quick(tolerated, false), tolerated));
        Fault fault = outcome.fault();
        if (fault != null && !tolerated.contains(fault.rule())) {
            inquiry.into(outcome, tolerated).ifPresent(this::keep);
        }
    }

    private Outcome count(Outcome outcome) {
        played++;
        steps += outcome.scenario().steps().size();
        spoken.add(outcome.scenario().protocol());
        outcome.seen().forEach((situation, times) -> covered.merge(situation, times, Long::sum));
        if (outcome.refusal() != null) {
            refusals.add(outcome.refusal());
        } else if (outcome.fault() == null) {
            completed++;
        }
        return outcome;
    }

    private void keep(Counterexample counterexample) {
        found.put(counterexample.rule(), counterexample);
        onFound.accept(counterexample);
    }

    private Checkup result(int leastCompleted) {
        List<String> remarks = new ArrayList<>();
        spoken.forEach(protocol -> stage.lacks(protocol).ifPresent(remarks::add));
        if (!refusals.isEmpty()) {
            remarks.add("The broker refused a request in " + Units.counted(refusals.size(), "scenario") + ", first by "
                    + refusals.get(0) + ". If it has an ACL, give a topic prefix that it allows.");
        }
        inquiry.unconfirmed().forEach((rule, times) -> {
            if (!found.containsKey(rule)) {
                remarks.add("Rule " + rule + " seemed broken in " + Units.counted(times, "scenario")
                        + ", but not in a replay. A longer check may tell.");
            }
        });
        boolean enough = completed >= leastCompleted && 2 * refusals.size() <= played && !stage.lost();
        if (!enough && found.isEmpty()) {
            remarks.add("Too few scenarios reached their end. Raise the budget, or remove what stops them.");
        }
        Map<String, Long> situations = new LinkedHashMap<>();
        Arrays.stream(Situation.values())
                .filter(situation -> played > 1 || covered.containsKey(situation))
                .forEach(situation -> situations.put(situation.toString(), covered.getOrDefault(situation, 0L)));
        Verdict verdict = !found.isEmpty() ? Verdict.FAILS : enough ? Verdict.HOLDS : Verdict.UNDECIDED;
        return new Checkup(
                verdict,
                stage.brokerName(),
                List.copyOf(spoken),
                played,
                completed,
                steps,
                Units.toMs(clock.spent()) / 1000,
                situations,
                skipped,
                remarks,
                List.copyOf(found.values()));
    }
}
