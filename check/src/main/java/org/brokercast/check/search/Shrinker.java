package org.brokercast.check.search;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.scenario.TopicNames;

/** Makes a failing scenario as short and plain as it can while it still fails. */
final class Shrinker {
    /** The first so many candidates do without what a scenario has beyond the basics. */
    static final int WITHOUT_EXTRAS = 3;

    private Shrinker() {}

    /**
     * Tries simpler scenarios until none of them fails, or the time is up.
     *
     * @param width how many scenarios like a given one can be played at once
     * @param failing plays scenarios, and returns the steps up to the fault of one in which it still shows
     */
    static Scenario shrink(
            Scenario start,
            ToIntFunction<Scenario> width,
            Function<List<Scenario>, Optional<Scenario>> failing,
            BooleanSupplier timeIsUp) {
        Set<Scenario> tried = new HashSet<>();
        Scenario best = start;
        for (Optional<Scenario> next = Optional.of(start); next.isPresent(); ) {
            best = next.get();
            tried.add(best);
            next = Optional.empty();
            List<Scenario> candidates = simpler(best).stream()
                    .filter(candidate -> !candidate.steps().isEmpty() && !tried.contains(candidate))
                    .distinct()
                    .toList();
            int atOnce = width.applyAsInt(best);
            for (int from = 0; from < candidates.size() && next.isEmpty() && !timeIsUp.getAsBoolean(); from += atOnce) {
                List<Scenario> batch = candidates.subList(from, Math.min(candidates.size(), from + atOnce));
                tried.addAll(batch);
                next = failing.apply(batch);
            }
        }
        return best;
    }

    /** The largest cuts come first. */
    private static List<Scenario> simpler(Scenario scenario) {
        List<ScenarioStep> steps = scenario.steps();
        List<String> byEntrance = scenario.clients();
        List<String> clients = byEntrance.stream().sorted().toList();
        List<String> names =
                steps.stream().flatMap(step -> step.name().stream()).distinct().toList();
        List<Scenario> all = new ArrayList<>();
        List<Option> options = scenario.options();
        // What is left beyond the basics names the rule, so that goes first.
        Scenario basic = scenario.without(
                step -> step instanceof ScenarioStep.Wait || step.is(Deed.BURST) || step.is(Deed.RESTART));
        all.add(basic.map(step -> step.keeping(option -> false)));
        all.add(scenario.map(step -> step.keeping(option -> false)));
        all.add(basic);
        options.forEach(kept -> all.add(scenario.map(step -> step.keeping(kept::equals))));
        options.forEach(option -> all.add(option.removeFrom(scenario)));
        // The last few steps before a fault often show it by themselves, and are quick to play.
        IntStream.of(8, 12)
                .filter(last -> 2 * last <= steps.size())
                .forEach(last -> all.add(without(scenario, i -> i < steps.size() - last)));
        clients.forEach(client -> all.add(scenario.without(step -> step.client().equals(client))));
        for (int size = steps.size() / 2; size >= 1; size = size == 3 ? 2 : size / 2) {
            for (int from = 0; from < steps.size(); from += size > 2 ? size : 1) {
                int start = from;
                int end = from + size;
                all.add(without(scenario, i -> i >= start && i < end));
                // Leaving out a connect would take the client's later steps with it.
                all.add(without(
                        scenario, i -> i >= start && i < end && !(steps.get(i) instanceof ScenarioStep.Connect)));
            }
        }
        for (int i = 0; i < steps.size(); i++) {
            int at = i;
            ScenarioStep step = steps.get(i);
            IntStream.range(i + 1, steps.size())
                    .filter(later -> step instanceof ScenarioStep.Act
                            && steps.get(later).client().equals(step.client()))
                    .findFirst()
                    .ifPresent(later -> all.add(without(scenario, other -> other == at || other == later)));
            for (ScenarioStep plainer : plainer(step, clients)) {
                List<ScenarioStep> changed = new ArrayList<>(steps);
                changed.set(i, plainer);
                all.add(scenario.with(changed));
            }
        }
        for (String name : names) {
            shorter(name, names).forEach(other -> all.add(scenario.renamed(old -> old.equals(name) ? other : old)));
        }
        all.add(scenario.renamed(name -> TopicNames.ROOT));
        all.add(scenario.renamed(name -> name.replaceFirst("^[^/{]*/", "bc/")));
        int deepest = names.stream()
                .mapToInt(name -> TopicNames.levels(name).size())
                .max()
                .orElse(0);
        IntStream.range(0, deepest).forEach(level -> all.add(scenario.renamed(name -> withoutLevel(name, level))));
        all.add(scenario.map(step -> step.by(Character.toString('A' + byEntrance.indexOf(step.client())))));
        return all;
    }

    private static Scenario without(Scenario scenario, IntPredicate gone) {
        return scenario.with(IntStream.range(0, scenario.steps().size())
                .filter(gone.negate())
                .mapToObj(scenario.steps()::get)
                .toList());
    }

    private static List<ScenarioStep> plainer(ScenarioStep step, List<String> clients) {
        List<ScenarioStep> all = new ArrayList<>();
        step.options().values().forEach((gone, value) -> all.add(step.keeping(option -> option != gone)));
        if (step instanceof ScenarioStep.Connect connect) {

            all.add(connect.leaving(null));
            all.add(connect.starting(true, false));
            all.add(connect.lowered(2, false));
            all.add(connect.lowered(1, true));
        } else if (step instanceof ScenarioStep.Subscribe subscribe) {
            all.add(subscribe.lowered(Math.max(0, subscribe.qos() - 1), true));
        } else if (step instanceof ScenarioStep.Publish publish) {
            IntStream.of(1, 2, publish.count() / 2, publish.count() - 1)
                    .filter(count -> count >= 1 && count < publish.count())
                    .forEach(count -> all.add(publish.sized(count, publish.bytes())));
            all.add(publish.sized(publish.count(), Message.USUAL_BYTES));
            all.add(publish.lowered(2, false));
            all.add(publish.flagged(publish.qos(), publish.retain(), false));
            all.add(publish.flagged(Math.max(0, publish.qos() - 1), publish.retain(), false));
            clients.stream()
                    .filter(other -> other.compareTo(step.client()) < 0)
                    .forEach(other -> all.add(publish.by(other)));
        } else if (step.is(Deed.DROP)) {
            all.add(Deed.DISCONNECT.by(step.client()));
        } else if (step.options().has(Option.KEEP_WILL)) {
            all.add(Deed.DROP.by(step.client()));
        }
        return all;
    }

    /** For a filter, a topic of the scenario; for either, itself with a level less. */
    private static List<String> shorter(String name, List<String> names) {
        List<String> all = new ArrayList<>();
        names.stream()
                .filter(other -> TopicNames.wild(name) && !TopicNames.wild(other))
                .forEach(all::add);
        IntStream.range(0, TopicNames.levels(name).size()).forEach(level -> all.add(withoutLevel(name, level)));
        return all;
    }

    /** Only a level below the run's goes. */
    private static String withoutLevel(String name, int level) {
        List<String> levels = new ArrayList<>(TopicNames.levels(name));
        if (level > levels.indexOf(TopicNames.RUN) && level < levels.size()) {
            levels.remove(level);
        }
        return String.join("/", levels);
    }
}
