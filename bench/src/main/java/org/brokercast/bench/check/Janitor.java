package org.brokercast.bench.check;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Removes the connections, sessions and retained messages that a play may have left. */
final class Janitor {
    private Janitor() {}

    static void clean(Switchboard board, List<Peer> peers, List<Step> begun) {
        peers.forEach(Peer::retire);
        board.beginCleanup();
        Set<String> kept = new TreeSet<>();
        Map<String, Integer> retained = new TreeMap<>();
        for (Step step : begun) {
            if (step instanceof Step.Connect connect) {
                if (connect.keep()) {
                    kept.add(step.client());
                }
                Step.Will will = connect.will();
                if (will != null && will.retain()) {
                    retained.put(will.topic(), will.qos());
                }
            } else if (step instanceof Step.Publish publish && publish.retain()) {
                retained.put(publish.topic(), publish.qos());
            }
        }
        try {
            peers.forEach(peer -> peer.disconnect(board.patience.grace()));
            kept.forEach(client -> visit(board, client, Map.of()));
            if (!retained.isEmpty()) {
                visit(board, "A", retained);
            }
        } catch (Halt | Budget.Spent unanswered) {
            // Whether the broker has crashed is found out after the play.
            return;
        } finally {
            peers.forEach(Peer::drop);
        }
    }

    /** A clean connection discards the client's session. It clears each topic at a QoS that the broker has taken before. */
    private static void visit(Switchboard board, String client, Map<String, Integer> retained) {
        Peer peer = Peer.connect(board, new Step.Connect(client, true, false, null), null, packet -> {});
        try {

            retained.forEach((topic, qos) -> peer.publish(new Message(0, 0, topic, qos, true, 0, false), false));
            peer.awaitAnswers(0);
        } finally {
            peer.disconnect(board.patience.grace());
        }
    }
}
