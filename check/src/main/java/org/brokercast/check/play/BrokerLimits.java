package org.brokercast.check.play;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.check.scenario.Capability;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioFeature;
import org.brokercast.check.scenario.ScenarioStep.Publish;
import org.brokercast.check.scenario.TopicNames;

/**
 * What a broker allows in one protocol. A limit is no fault, so scenarios keep within it.
 *
 * @param levels the most levels of a topic or filter, without those of the topic prefix
 * @param bytes the largest payload that is sent
 * @param receiveMaximum how many messages a client may have unacknowledged
 */
public record BrokerLimits(Set<Capability> lacking, int levels, int bytes, int receiveMaximum) {

    /** The deepest filter that {@code ScenarioArbitraries} generates has this many levels. */
    public static final int MOST_LEVELS = 15;

    /** The scenario without what the broker lacks. */
    public Scenario fit(Scenario scenario) {
        Scenario fitted = ScenarioFeature.payloadsUpTo(bytes).apply(scenario).renamed(this::shallow);
        for (Capability feature : lacking) {
            fitted = feature.removeFrom(fitted);
        }
        return fitted;
    }

    /** Levels go from the middle, since it is at their ends that a scenario's names differ. */
    private String shallow(String name) {
        List<String> kept = new ArrayList<>(TopicNames.levels(name));
        int below = kept.indexOf(TopicNames.RUN) + 1;
        while (kept.size() > Math.max(levels, below)) {
            kept.remove(below);
        }
        return String.join("/", kept);
    }

    /** What is left out, in words for the user. */
    public List<String> phrases(String topicPrefix) {
        List<String> phrases = new ArrayList<>();
        lacking.stream()
                .filter(feature -> feature != ScenarioFeature.QOS_2 || !lacking.contains(ScenarioFeature.QOS_1))
                .forEach(feature -> phrases.add(feature.phrase()));
        if (levels < MOST_LEVELS) {
            phrases.add("topics of more than " + (levels + StringUtils.countMatches(topicPrefix, '/')) + " levels");
        }
        if (bytes < Publish.MOST_BYTES) {
            phrases.add("payloads of more than " + bytes + " bytes");
        }
        return phrases;
    }
}
