package org.brokercast.check.generate;

import static org.brokercast.check.generate.Script.SHORT_SECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.scenario.ScenarioStep.Publish;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.standard.Area;

/** Works the steps and options of an area into any scenario, at random. Steps that then cannot be played are dropped by {@link Scenario}. */
final class AreaVariations {
    private final Random random;

    AreaVariations(Random random) {
        this.random = random;
    }

    Scenario apply(Area area, Scenario scenario) {
        List<ScenarioStep> all = scenario.steps();
        List<ScenarioStep> steps = new ArrayList<>();
        for (ScenarioStep step : all) {
            switch (area) {
                case SHARED -> share(step, steps);
                case OPTIONS -> steps.add(subscriptionOptions(step));
                case PROPERTIES -> steps.add(properties(step));
                case ALIASES -> steps.add(aliases(step));
                case FLOW -> flow(step, steps);
                case EXPIRY -> steps.add(expiries(step));
                case WILL -> steps.add(maybe(delayed(sessionExpiry(withWill(step, all))), 0.5, Option.KEEP_WILL, 1));
                case KEEP_ALIVE ->
                    steps.add(
                            step.is(Deed.DROP)
                                    ? Deed.FALL_SILENT.by(step.client())
                                    : maybe(withWill(step, all), 0.8, Option.KEEP_ALIVE, 2, 4));
                case BURSTS -> burst(step, all, steps);
                case BASICS, ERRORS, RESTART -> steps.add(step);
            }
        }
        return scenario.with(steps);
    }

    /** Ends a scenario with a wait or a restart. Some clients leave before it, and all come back and subscribe again after it. */
    Scenario around(ScenarioStep interlude, Scenario scenario) {
        List<ScenarioStep> steps = new ArrayList<>(scenario.steps());
        List<String> clients = scenario.clients();
        clients.stream()
                .filter(client -> chance(0.6))
                .forEach(client -> steps.add((chance(0.5) ? Deed.DROP : Deed.DISCONNECT).by(client)));
        any(Publish.class, scenario.steps()).ifPresent(publish -> {
            steps.add(Connect.fresh("D"));
            steps.add(publish.by("D"));
        });
        steps.add(interlude);
        clients.forEach(client -> steps.add(new Connect(client, false, true, null)));
        any(Subscribe.class, scenario.steps()).ifPresent(steps::add);
        any(Publish.class, scenario.steps()).ifPresent(steps::add);
        return scenario.with(steps);
    }

    private void share(ScenarioStep step, List<ScenarioStep> steps) {
        ScenarioStep shared = maybe(step, 0.75, Option.SHARE, 1, 1, 2);
        steps.add(shared);
        if (shared instanceof Subscribe && shared.options().has(Option.SHARE) && chance(0.6)) {
            steps.add(shared.by(Character.toString('A' + random.nextInt(3))));
        }
    }

    private ScenarioStep subscriptionOptions(ScenarioStep step) {
        ScenarioStep flagged = maybe(maybe(step, 0.3, Option.NO_LOCAL, 1), 0.4, Option.RETAIN_AS_PUBLISHED, 1);
        ScenarioStep handled = maybe(flagged, 0.4, Option.RETAIN_HANDLING, 1, 2);
        return maybe(handled, 0.5, Option.SUBSCRIPTION_ID, 1, 2, 127, 128, 16_384, Option.SUBSCRIPTION_ID.most);
    }

    private ScenarioStep aliases(ScenarioStep step) {
        ScenarioStep aliased = maybe(step, 0.7, Option.TOPIC_ALIAS, 1, 1, 2, Option.TOPIC_ALIAS.most);
        return maybe(aliased, 0.8, Option.ALIAS_MAXIMUM, 0, 1, 2, 10);
    }

    private ScenarioStep expiries(ScenarioStep step) {
        ScenarioStep expiring =
                maybe(sessionExpiry(step), 0.5, Option.MESSAGE_EXPIRY, SHORT_SECONDS, Option.MESSAGE_EXPIRY.most);
        return maybe(expiring, 0.4, Option.NEW_EXPIRY, 0, SHORT_SECONDS, Option.NEW_EXPIRY.most);
    }

    private ScenarioStep properties(ScenarioStep step) {
        ScenarioStep furnished = maybe(step, 0.5, Option.NO_CLIENT_ID, 1);
        for (Option option : Option.FORWARDED) {
            furnished = maybe(furnished, 0.4, option, 1);
        }
        return furnished;
    }

    private void flow(ScenarioStep step, List<ScenarioStep> steps) {
        if (chance(0.25)) {
            steps.add((chance(0.7) ? Deed.CATCH_UP : Deed.REJECT).by(step.client()));
        }
        steps.add(maybe(maybe(step, 0.7, Option.RECEIVE_MAXIMUM, 1, 2, 3, 5), 0.3, Option.PACKET_SIZE, 1000, 30_000));
        if (step instanceof Subscribe && chance(0.3)) {
            steps.add(Deed.STALL.by(step.client()));
        }
    }

    private ScenarioStep sessionExpiry(ScenarioStep step) {
        return maybe(step, 0.3, Option.SESSION_EXPIRY, SHORT_SECONDS);
    }

    /** A session without expiry is left to the exercises. In random steps, a will that is late there looks like a fault of any area. */
    private ScenarioStep delayed(ScenarioStep step) {
        return step instanceof Connect connect && connect.keep()
                ? maybe(step, 0.8, Option.WILL_DELAY, SHORT_SECONDS, SHORT_SECONDS, Option.WILL_DELAY.most)
                : step;
    }

    private ScenarioStep withWill(ScenarioStep step, List<ScenarioStep> all) {
        return step instanceof Connect connect && connect.will() == null && chance(0.6)
                ? any(Publish.class, all)
                        .<ScenarioStep>map(
                                like -> connect.leaving(new ScenarioStep.Will(like.topic(), like.qos(), like.retain())))
                        .orElse(step)
                : step;
    }

    /** A burst begins at a step, goes on with messages like the scenario's own, and may meet another client's. */
    private void burst(ScenarioStep step, List<ScenarioStep> all, List<ScenarioStep> steps) {
        if (step instanceof ScenarioStep.Act
                || step instanceof ScenarioStep.Wait
                || step instanceof ScenarioStep.Offend
                || !chance(0.3)) {
            steps.add(step);
            return;
        }
        ScenarioStep begin = Deed.BURST.by(step.client());
        steps.addAll(List.of(begin, step));
        for (int more = random.nextInt(4); more > 0; more--) {
            if (chance(0.3)) {
                steps.add(begin);
            }
            any(Publish.class, all)
                    .map(like -> like.flagged(random.nextInt(3), false, false)
                            .sized(1, Message.USUAL_BYTES)
                            .by(step.client()))
                    .ifPresent(steps::add);
        }
        Optional<? extends ScenarioStep> rival = chance(0.5) ? any(Subscribe.class, steps) : any(Connect.class, steps);
        rival.filter(any -> chance(0.5))
                .ifPresent(again -> steps.addAll(List.of(Deed.BURST.by(again.client()), again)));
    }

    private <T extends ScenarioStep> Optional<T> any(Class<T> kind, List<ScenarioStep> steps) {
        List<T> found = steps.stream().filter(kind::isInstance).map(kind::cast).toList();
        return found.isEmpty() ? Optional.empty() : Optional.of(found.get(random.nextInt(found.size())));
    }

    private ScenarioStep maybe(ScenarioStep step, double probability, Option option, int... values) {
        return option.suits(step) && !step.options().has(option) && chance(probability)
                ? step.with(option, values[random.nextInt(values.length)])
                : step;
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }
}
