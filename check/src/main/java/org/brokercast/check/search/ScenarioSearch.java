package org.brokercast.check.search;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.check.generate.AreaScenarios;
import org.brokercast.check.generate.Exercise;
import org.brokercast.check.generate.ScenarioSource;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.play.KillTrial;
import org.brokercast.check.play.Lanes;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;

/**
 * Generates scenarios until a limit is reached. Basic ones are played one after another, and those of the other areas in
 * lanes beside them. They all pause for the restart, which needs the broker to itself.
 */
final class ScenarioSearch {
    private static final int WAITING_LANES = 12;

    /** Beside the one that the search itself plays in. They keep it going while a missing message is waited for. */
    private static final int QUICK_LANES = 2;

    private static final int MOST_RESTART_SCENARIOS = 48;

    /** The scenarios that wait, and those of the restart, each get at most this part of the limit on scenarios. */
    private static final int PARTS_OF_THE_LIMIT = 3;

    /** The restart may take the last third of the time. What it leaves goes to the other areas again. */
    private static final int PARTS_OF_THE_TIME = 3;

    private static final Duration PROGRESS_EVERY = Duration.ofMillis(250);

    private final BrokerUnderCheck broker;
    private final Observations observed;
    private final CheckScope scope;
    private final FaultHunt hunt;
    private final Progress progress;
    private final long seed;
    private final ScenarioSource basics;

    /** By whether they wait. They are made once the broker's limits are known. */
    private final Map<Boolean, AreaScenarios> sources = new HashMap<>();

    private int basicsPlayed;
    private int quickPlayed;

    ScenarioSearch(BrokerUnderCheck broker, Observations observed, FaultHunt hunt, Progress progress, long seed) {
        this.broker = broker;
        this.observed = observed;
        this.scope = observed.scope;
        this.hunt = hunt;
        this.progress = progress;
        this.seed = seed;
        this.basics = new ScenarioSource(seed);
    }

    /** Returns whether the budget cut a play short. */
    boolean run(int scenarios, Duration time) {
        Countdown clock = new Countdown(time);
        if (scope.areas().contains(Area.RESTART)
                && !scope.testable(Rule.RESTART).isEmpty()) {
            int forRestart = Math.min(MOST_RESTART_SCENARIOS, scenarios / PARTS_OF_THE_LIMIT);
            broker.spends(time.minus(time.dividedBy(PARTS_OF_THE_TIME)), () -> playUpTo(scenarios - forRestart));
            broker.spends(clock.left(), () -> playRestart(forRestart));
        }
        return broker.spends(clock.left(), () -> playUpTo(scenarios));
    }

    private void playUpTo(int scenarios) {
        if (scope.areas().size() > 1) {
            scope.protocols.forEach(broker::limits);
        }
        AreaScenarios quick =
                sources.computeIfAbsent(false, key -> source(area -> !area.waits() && area != Area.RESTART, 0));
        AreaScenarios waiting = sources.computeIfAbsent(true, key -> source(Area::waits, 1));
        if (broker.goSideBySide(scope.areas().size() > 1)) {
            try {
                playSideBySide(scenarios - observed.played.get(), quick, waiting);
            } catch (BrokerUnderCheck.Disturbed disturbed) {
                hunt.sortOut(disturbed, progress);
            } finally {
                broker.goSideBySide(false);
            }
        }
        // After a crash, the scenarios that wait take turns with the quick ones, and get half of the time.
        Duration waited = Duration.ZERO;
        Countdown since = new Countdown(Duration.ZERO);
        while (observed.played.get() < scenarios && goesOn()) {
            Countdown play = new Countdown(Duration.ZERO);
            Optional<Scenario> next =
                    waited.multipliedBy(2).compareTo(since.spent()) < 0 ? waiting.next() : Optional.empty();
            next.ifPresentOrElse(scenario -> hunt.examine(List.of(scenario), progress), () -> playQuick(quick));
            waited = next.isPresent() ? waited.plus(play.spent()) : waited;
        }
    }

    private AreaScenarios source(Predicate<Area> chosen, int number) {
        return new AreaScenarios(chosen, scope.areas(), scope::testable, seed + number);
    }

    private void playSideBySide(int scenarios, AreaScenarios quick, AreaScenarios waiting) {
        AtomicInteger waitingLeft = new AtomicInteger(scenarios / PARTS_OF_THE_LIMIT);
        AtomicInteger quickLeft = new AtomicInteger(scenarios - waitingLeft.get());
        try (Lanes lanes = new Lanes()) {
            IntStream.range(0, WAITING_LANES).forEach(i -> lanes.run(() -> playLane(waiting, waitingLeft)));
            IntStream.range(0, QUICK_LANES).forEach(i -> lanes.run(() -> playLane(quick, quickLeft)));
            while (quickLeft.getAndDecrement() > 0 && goesOn()) {
                lanes.check();
                tellProgress();
                hunt.examine(List.of(nextBasic()), progress);
            }
            while (!lanes.finished(PROGRESS_EVERY)) {
                tellProgress();
            }
        }
    }

    private void playLane(AreaScenarios source, AtomicInteger left) {
        while (left.getAndDecrement() > 0 && goesOn()) {
            Optional<Scenario> next = source.next();
            if (next.isEmpty()) {
                return;
            }
            hunt.examine(List.of(next.get()), Progress.SILENT);
        }
    }

    private boolean goesOn() {
        return !broker.timeLeft().isZero() && !broker.lost();
    }

    /** Every third quick scenario is a basic one. */
    private void playQuick(AreaScenarios areas) {
        tellProgress();
        Optional<Scenario> next = quickPlayed++ % 3 == 0 ? Optional.empty() : areas.next();
        hunt.examine(List.of(next.orElseGet(this::nextBasic)), progress);
    }

    /** The protocols take turns. */
    private Scenario nextBasic() {
        Protocol protocol =
                broker.protocols().get(basicsPlayed++ % broker.protocols().size());
        broker.limits(protocol);
        Set<Exercise> useful = Area.BASICS.rules().stream()
                .filter(rule -> !observed.breaks(rule))
                .flatMap(rule -> scope.testable(rule).getOrDefault(protocol, List.of()).stream())
                .collect(Collectors.toSet());
        return basics.next(protocol, observed.evidence(protocol).nextAims(useful::contains));
    }

    private void playRestart(int scenarios) {
        if (!goesOn()) {
            return;
        }
        progress.update("Restarting the broker", broker.timeLeft());
        observed.killLoss = KillTrial.run(broker).orElse(null);
        AreaScenarios source = source(Area.RESTART::equals, 2);
        List<Scenario> all = IntStream.range(0, scenarios)
                .boxed()
                .flatMap(i -> source.next().stream())
                .toList();
        try {
            for (int from = 0; from < all.size() && goesOn(); ) {
                int to = Math.min(all.size(), from + broker.width(all.get(0)));
                hunt.examine(all.subList(from, to), progress);
                from = to;
            }
        } catch (BrokerUnderCheck.Disturbed disturbed) {
            hunt.sortOut(disturbed, progress);
        }
    }

    private void tellProgress() {
        String scenarios = Units.counted(observed.played.get(), "scenario");
        progress.update(
                "Checking, " + scenarios + " and " + Units.counted(observed.found.size(), "fault"), broker.timeLeft());
    }
}
