package org.brokercast.check.play;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.brokercast.check.oracle.PlayEnded;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.ScenarioStep.Connect;

/** Keeps track of the connections, sessions and retained messages that a play may leave, and removes them. */
final class Cleanup {
    private final List<ClientConnection> opened = new ArrayList<>();
    private final Set<String> kept = new TreeSet<>();

    /** Each topic is cleared at a QoS that the broker has taken before. */
    private final Map<String, Integer> retained = new TreeMap<>();

    void connecting(ClientConnection connection, Connect step) {
        opened.add(connection);
        if (step.keep()) {
            kept.add(step.client());
        }
    }

    void publishing(Message message) {
        if (message.retain()) {
            retained.put(message.topic(), message.qos());
        }
    }

    void run(PlayNetwork network) {
        opened.forEach(ClientConnection::retire);
        network.beginCleanup();
        try {
            opened.forEach(ClientConnection::disconnect);
            kept.forEach(client -> visit(network, client, Map.of()));
            if (!retained.isEmpty()) {
                visit(network, "A", Map.copyOf(retained));
            }
        } catch (PlayEnded | CheckDeadlines.Spent unanswered) {
            // Whether the broker has crashed is found out after the play.
            return;
        } finally {
            opened.forEach(ClientConnection::drop);
        }
    }

    /** A clean connection discards the client's session. */
    private static void visit(PlayNetwork network, String client, Map<String, Integer> topics) {
        ClientConnection connection =
                ClientConnection.connect(network, Connect.fresh(client), null, (from, packet) -> {});
        try {
            topics.forEach((topic, qos) -> connection.publish(new Message(0, 0, topic, qos, true, 0, false), false));
            connection.awaitAnswers(0);
        } finally {
            connection.disconnect();
        }
    }
}
