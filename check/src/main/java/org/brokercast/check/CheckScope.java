package org.brokercast.check;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.engine.mqtt.Protocol;

/** Which rules a check covers, and which of their exercises this broker lets it play. */
final class CheckScope {
    final Set<Rule> skipped = EnumSet.noneOf(Rule.class);

    /** The features that are left out of further scenarios, each with the rule whose fault it sets off. */
    final Map<ScenarioFeature, Rule> avoided = new ConcurrentSkipListMap<>();

    /** The protocols that are played. */
    final Set<Protocol> protocols = new CopyOnWriteArraySet<>();

    private final Stage stage;
    private AreaChoice choice = AreaChoice.NONE;
    private Set<Area> areas = EnumSet.of(Area.BASICS);

    CheckScope(Stage stage) {
        this.stage = stage;
    }

    void choose(AreaChoice chosen) {
        choice = chosen;
        areas = chosen.on(stage.launched());
    }

    Set<Area> areas() {
        return areas;
    }

    List<Rule> rules() {
        return Arrays.stream(Rule.values())
                .filter(rule -> areas.contains(rule.area))
                .toList();
    }

    /** By protocol, the exercises of a rule that can be played. A skipped rule has none. */
    Map<Protocol, List<Exercise>> testable(Rule rule) {
        Map<Protocol, List<Exercise>> testable = new LinkedHashMap<>();
        for (Protocol protocol : protocols) {
            List<Exercise> exercises = rule.exercises().stream()
                    .filter(exercise -> !skipped.contains(rule)
                            && obstacle(rule, protocol, exercise).isEmpty())
                    .toList();
            if (!exercises.isEmpty()) {
                testable.put(protocol, exercises);
            }
        }
        return testable;
    }

    /** What a rule without a testable exercise cannot be tested without. The newest protocol says the most. */
    String obstacle(Rule rule) {
        return obstacle(
                        rule,
                        protocols.contains(Protocol.V5) ? Protocol.V5 : Protocol.V311,
                        rule.exercises().get(0))
                .orElse("a scenario");
    }

    /** Whether that obstacle is our own doing, and not something that the broker lacks. */
    boolean avoids(Rule rule) {
        return avoided.keySet().stream().anyMatch(feature -> feature.phrase().equals(obstacle(rule)));
    }

    private Optional<String> obstacle(Rule rule, Protocol protocol, Exercise exercise) {
        if (!exercise.existsIn(protocol)) {
            return Optional.of("MQTT 5");
        } else if (rule.area == Area.RESTART && stage.restartObstacle().isPresent()) {
            return stage.restartObstacle();
        } else if (exercise.offends() && !choice.allowsOffences(stage.launched())) {
            return Optional.of("--with errors");
        }
        Set<Capability> lacking =
                stage.knownLimits(protocol).map(BrokerLimits::lacking).orElse(Set.of());
        return exercise.needs().stream()
                .filter(need -> lacking.contains(need)
                        || (need instanceof ScenarioFeature feature
                                && avoided.containsKey(feature)
                                && (rule.area == Area.BASICS || !feature.wide())))
                .map(Capability::phrase)
                .findFirst();
    }

    /** One line on the areas that are not covered, if there are any. */
    Optional<String> leftOut() {
        List<Area> left =
                Area.optional().stream().filter(area -> !areas.contains(area)).toList();
        if (left.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                choice.all()
                        ? "Left out: errors, which sends forbidden packets. For a broker given by URL, name it: --with all,errors."
                        : "Left out: " + StringUtils.join(left, ", ") + ". Add --with all.");
    }
}
