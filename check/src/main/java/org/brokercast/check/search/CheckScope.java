package org.brokercast.check.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArraySet;
import org.brokercast.check.generate.Exercise;
import org.brokercast.check.play.BrokerLimits;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.result.Remark;
import org.brokercast.check.result.Untested;
import org.brokercast.check.result.Untested.Why;
import org.brokercast.check.scenario.Capability;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioFeature;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;

/** Which rules a check covers, and which of their exercises this broker lets it play. */
final class CheckScope {
    final EnumSet<Rule> skipped = EnumSet.noneOf(Rule.class);

    /** The features that are left out of further scenarios, each with the rule whose fault it sets off. */
    final Map<ScenarioFeature, Rule> avoided = new ConcurrentSkipListMap<>();

    /** The protocols that are played. */
    final Set<Protocol> protocols = new CopyOnWriteArraySet<>();

    private final BrokerUnderCheck broker;
    private AreaChoice choice = AreaChoice.NONE;
    private Set<Area> areas = EnumSet.of(Area.BASICS);

    CheckScope(BrokerUnderCheck broker) {
        this.broker = broker;
    }

    void choose(AreaChoice chosen) {
        choice = chosen;
        areas = chosen.on(broker.launched());
    }

    Set<Area> areas() {
        return areas;
    }

    List<Rule> rules() {
        return Arrays.stream(Rule.values())
                .filter(rule -> areas.contains(rule.area()))
                .toList();
    }

    /** By protocol, the exercises of a rule that can be played. A skipped rule has none. */
    Map<Protocol, List<Exercise>> testable(Rule rule) {
        Map<Protocol, List<Exercise>> testable = new LinkedHashMap<>();
        for (Protocol protocol : protocols) {
            for (Exercise exercise : Exercise.testing(rule)) {
                if (!skipped.contains(rule)
                        && obstacle(rule, protocol, exercise).isEmpty()) {
                    testable.computeIfAbsent(protocol, key -> new ArrayList<>()).add(exercise);
                }
            }
        }
        return testable;
    }

    /** Why a rule has no testable exercise. The newest protocol says the most. */
    Untested obstacle(Rule rule) {
        Protocol newest = protocols.contains(Protocol.V5) ? Protocol.V5 : Protocol.V311;
        return obstacle(rule, newest, Exercise.testing(rule).get(0)).orElseThrow();
    }

    private Optional<Untested> obstacle(Rule rule, Protocol protocol, Exercise exercise) {
        if (!exercise.existsIn(protocol)) {
            return Optional.of(new Untested(Why.NEEDS_MQTT_5));
        } else if (rule.area() == Area.RESTART && restartObstacle().isPresent()) {
            return restartObstacle();
        } else if (exercise.offends() && !choice.allowsOffences(broker.launched())) {
            return Optional.of(new Untested(Why.ERRORS_NOT_NAMED));
        }
        Set<Capability> lacking =
                broker.knownLimits(protocol).map(BrokerLimits::lacking).orElse(Set.of());
        for (Capability need : exercise.needs()) {
            if (need instanceof ScenarioFeature feature && avoids(feature, rule.area() == Area.BASICS)) {
                return Optional.of(new Untested(Why.AVOIDED, need));
            } else if (lacking.contains(need)) {
                return Optional.of(new Untested(Why.LACKING, need));
            }
        }
        return Optional.empty();
    }

    /** Why the broker cannot be expected to keep its state over a restart, if that is so. */
    Optional<Untested> restartObstacle() {
        Why reason = !broker.launched()
                ? Why.NOT_LAUNCHED
                : !broker.durable() ? Why.NOT_DURABLE : broker.capped() ? Why.CAPPED : null;
        return Optional.ofNullable(reason).map(Untested::new);
    }

    /** A fault that needs retained messages, say, need not show in the scenarios of every other area that has them. */
    private boolean avoids(ScenarioFeature feature, boolean basic) {
        return avoided.containsKey(feature) && (basic || !feature.wide());
    }

    /** A scenario without what the broker lacks and what is being avoided. */
    Scenario fit(Scenario wanted) {
        Scenario scenario = broker.limits(wanted.protocol()).fit(wanted);
        boolean basic = scenario.extras().isEmpty();
        for (ScenarioFeature feature : ScenarioFeature.values()) {
            scenario = avoids(feature, basic) ? feature.removeFrom(scenario) : scenario;
        }
        return scenario;
    }

    /** The areas that are not covered, if there are any. */
    Optional<Remark> leftOut() {
        List<Area> left = Arrays.stream(Area.values())
                .filter(area -> !areas.contains(area))
                .toList();
        return left.isEmpty() ? Optional.empty() : Optional.of(new Remark.LeftOut(left, choice.all()));
    }
}
