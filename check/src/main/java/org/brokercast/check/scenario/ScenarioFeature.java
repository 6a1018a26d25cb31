package org.brokercast.check.scenario;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.scenario.ScenarioStep.Unsubscribe;
import org.brokercast.model.workload.TopicPattern;

/**
 * Something that a scenario can do without, because the broker does not allow it or because it sets off a known fault. The
 * narrowest come first, so that the first one that a fault needs costs the least coverage.
 */
public enum ScenarioFeature implements Capability {
    RESENDS("QoS 2 packets that are sent twice", publishes(step -> step.flagged(step.qos(), step.retain(), false))),
    RETAINED_ON_DOLLAR_TOPICS(
            "retained messages on topics that begin with $",
            unretained(step -> step.name().orElse("").startsWith("$"))),
    DOLLAR_TOPICS("topics that begin with $", renamed("^\\$", "")),
    SPACES("spaces in topics", renamed(" ", "_")),
    DOTS("dots in topics", renamed("\\.", "_")),
    STARS("asterisks in topics", renamed("\\*", "_")),
    INNER_DOLLARS("$ within topics", renamed("/\\$", "/_")),
    NON_ASCII("topics that are not ASCII", renamed("\\P{ASCII}", "_")),
    CAPITALS("capital letters in topics", renamed("A", "c")),
    EMPTY_LEVELS("empty topic levels", renamed("(?<=^|/)(?=/|$)", "e")),
    LARGE_PAYLOADS("large payloads", payloadsUpTo(Message.USUAL_BYTES)),
    EMPTY_PAYLOADS(
            "empty payloads", publishes(step -> step.sized(step.count(), Math.max(step.bytes(), Message.USUAL_BYTES)))),
    RETAINED_WILLS("retained wills", unretained(Connect.class::isInstance)),
    IDLE_UNSUBSCRIBES("unsubscribing from a filter that was not subscribed", ScenarioFeature::withoutIdleUnsubscribes),
    RETAINED_UNDER_WILDCARDS(
            "retained messages that a wildcard matches", ScenarioFeature::withoutRetainedUnderWildcards),
    EMPTY_SESSIONS("resuming a session that has no subscription", ScenarioFeature::withoutEmptySessions),
    LEADING_WILDCARDS("filters that begin with a wildcard", renamed("^\\+", "bc")),
    LONG_BURSTS(
            "bursts of more than 3 messages", publishes(step -> step.sized(Math.min(3, step.count()), step.bytes()))),
    TAKEOVERS("takeovers", ScenarioFeature::withoutTakeovers),
    STALLS("clients that stop acknowledging", scenario -> scenario.without(step -> step.is(Deed.STALL))),
    UNSUBSCRIBES("unsubscribing", scenario -> scenario.without(Unsubscribe.class::isInstance)),
    WILLS("wills", connects(step -> step.leaving(null))),
    RETAINED("retained messages", unretained(step -> true)),
    QOS_2("QoS above 1", qosUpTo(1)),
    WILDCARDS("wildcards", renamed("[+#]", "a")),
    KEPT_SESSIONS("kept sessions", connects(step -> step.starting(true, false))),
    QOS_1("QoS above 0", qosUpTo(0));

    private final String phrase;

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final UnaryOperator<Scenario> removal;

    ScenarioFeature(String phrase, UnaryOperator<Scenario> removal) {
        this.phrase = phrase;
        this.removal = removal;
    }

    @Override
    public Scenario removeFrom(Scenario scenario) {
        return removal.apply(scenario);
    }

    /** Whether whole rules cannot be tested without it. */
    public boolean wide() {
        return compareTo(TAKEOVERS) >= 0 && this != QOS_2;
    }

    @Override
    public String phrase() {
        return phrase;
    }

    public static UnaryOperator<Scenario> payloadsUpTo(int bytes) {
        return publishes(step -> step.sized(step.count(), Math.min(step.bytes(), bytes)));
    }

    private static UnaryOperator<Scenario> publishes(UnaryOperator<ScenarioStep.Publish> change) {
        return scenario ->
                scenario.map(step -> step instanceof ScenarioStep.Publish publish ? change.apply(publish) : step);
    }

    private static UnaryOperator<Scenario> connects(UnaryOperator<Connect> change) {
        return scenario -> scenario.map(step -> step instanceof Connect connect ? change.apply(connect) : step);
    }

    private static UnaryOperator<Scenario> renamed(String pattern, String replacement) {
        return scenario -> scenario.renamed(name -> name.replaceAll(pattern, replacement));
    }

    private static UnaryOperator<Scenario> unretained(Predicate<ScenarioStep> which) {
        return scenario -> scenario.map(step -> which.test(step) ? step.lowered(2, false) : step);
    }

    private static UnaryOperator<Scenario> qosUpTo(int most) {
        return scenario -> scenario.map(step -> step.lowered(most, true));
    }

    private static Scenario withoutIdleUnsubscribes(Scenario scenario) {
        Set<List<String>> held = new HashSet<>();
        List<ScenarioStep> steps = new ArrayList<>();
        for (ScenarioStep step : scenario.steps()) {
            if (step instanceof Subscribe) {
                held.add(List.of(step.client(), step.sharedFilter()));
            } else if (step instanceof Connect connect && (connect.clean() || !connect.keep())) {
                held.removeIf(subscription -> subscription.get(0).equals(step.client()));
            }
            if (!(step instanceof Unsubscribe) || held.remove(List.of(step.client(), step.sharedFilter()))) {
                steps.add(step);
            }
        }
        return scenario.with(steps);
    }

    private static Scenario withoutRetainedUnderWildcards(Scenario scenario) {
        List<String> wild = scenario.steps(Subscribe.class)
                .map(Subscribe::filter)
                .filter(TopicNames::wild)
                .toList();
        return unretained(step -> step.name()
                        .filter(topic -> wild.stream().anyMatch(filter -> TopicPattern.matches(filter, topic)))
                        .isPresent())
                .apply(scenario);
    }

    /** A clean visit discards such a session first. */
    private static Scenario withoutEmptySessions(Scenario scenario) {
        Map<String, Set<String>> sessions = new HashMap<>();
        List<ScenarioStep> steps = new ArrayList<>();
        for (ScenarioStep step : scenario.steps()) {
            Set<String> filters = sessions.get(step.client());
            if (step instanceof Connect connect) {
                if (!connect.clean() && filters != null && filters.isEmpty()) {
                    steps.add(Connect.fresh(step.client()));
                    steps.add(Deed.DISCONNECT.by(step.client()));
                }
                sessions.put(
                        step.client(),
                        !connect.keep() ? null : filters == null || connect.clean() ? new HashSet<>() : filters);
            } else if (filters != null && step instanceof Subscribe) {
                filters.add(step.sharedFilter());
            } else if (filters != null && step instanceof Unsubscribe) {
                filters.remove(step.sharedFilter());
            }
            steps.add(step);
        }
        return scenario.with(steps);
    }

    /** Puts a DISCONNECT before each connect. A scenario leaves it out where the client is not connected. */
    private static Scenario withoutTakeovers(Scenario scenario) {
        List<ScenarioStep> steps = new ArrayList<>();
        scenario.steps()
                .forEach(step -> steps.addAll(
                        step instanceof Connect ? List.of(Deed.DISCONNECT.by(step.client()), step) : List.of(step)));
        return scenario.with(steps);
    }
}
