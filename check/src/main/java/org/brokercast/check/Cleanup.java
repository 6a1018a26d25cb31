package org.brokercast.check;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Removes the connections, sessions and retained messages that a play may have left. */
final class Cleanup {
    private Cleanup() {}

    static void clean(ScenarioConnections connections, List<ScenarioClient> opened, List<ScenarioStep> begun) {
        opened.forEach(ScenarioClient::retire);
        connections.beginCleanup();
        Set<String> kept = new TreeSet<>();
        Map<String, Integer> retained = new TreeMap<>();
        for (ScenarioStep step : begun) {
            if (step instanceof ScenarioStep.Connect connect) {
                if (connect.keep()) {
                    kept.add(step.client());
                }
                ScenarioStep.Will will = connect.will();
                if (will != null && will.retain()) {
                    retained.put(will.topic(), will.qos());
                }
            } else if (step instanceof ScenarioStep.Publish publish && publish.retain()) {
                retained.put(publish.topic(), publish.qos());
            }
        }
        try {
            opened.forEach(connection -> connection.disconnect(Options.NONE, connections.timeouts.grace()));
            kept.forEach(client -> visit(connections, client, Map.of()));
            if (!retained.isEmpty()) {
                visit(connections, "A", retained);
            }
        } catch (PlayEnded | CheckDeadlines.Spent unanswered) {
            // Whether the broker has crashed is found out after the play.
            return;
        } finally {
            opened.forEach(ScenarioClient::drop);
        }
    }

    /** A clean connection discards the client's session. It clears each topic at a QoS that the broker has taken before. */
    private static void visit(ScenarioConnections connections, String client, Map<String, Integer> retained) {
        ScenarioClient connection = ScenarioClient.connect(
                connections, new ScenarioStep.Connect(client, true, false, null), null, (from, packet) -> {});
        try {

            retained.forEach((topic, qos) -> connection.publish(new Message(0, 0, topic, qos, true, 0, false), false));
            connection.awaitAnswers(0);
        } finally {
            connection.disconnect(Options.NONE, connections.timeouts.grace());
        }
    }
}
