package org.brokercast.bench.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Units;

/** Tells a scenario in sentences, with what the clients heard after each step. */
final class Transcript {
    private static final int MOST_HEARD_IN_A_STEP = 6;

    private final Scenario scenario;
    private final Map<Integer, List<String>> heard = new HashMap<>();

    Transcript(Scenario scenario) {
        this.scenario = scenario;
    }

    void hear(int step, String what) {
        heard.computeIfAbsent(step, key -> new ArrayList<>()).add(what);
    }

    /** Of the first so many steps. */
    List<String> lines(int steps) {
        List<List<Message>> messages = Message.of(scenario);
        List<String> lines = new ArrayList<>();
        Set<String> connected = new HashSet<>();
        for (int i = 0; i < steps; i++) {
            ScenarioStep step = scenario.steps().get(i);
            lines.add(Units.format(
                    "%2d. %s %s.", i + 1, step.client(), tell(step, messages.get(i), !connected.add(step.client()))));
            if (step.endsConnection()) {
                connected.remove(step.client());
            }
            List<String> all = heard.getOrDefault(i, List.of());
            int skipped = Math.max(0, all.size() - MOST_HEARD_IN_A_STEP);
            if (skipped > 0) {
                lines.add("      (" + skipped + " more)");
            }
            all.stream().skip(skipped).forEach(what -> lines.add("      " + what));
        }
        return lines;
    }

    private String tell(ScenarioStep step, List<Message> messages, boolean connected) {
        if (step instanceof ScenarioStep.Connect connect) {
            String flags = scenario.protocol() == Protocol.V5
                    ? "Clean Start " + (connect.clean() ? 1 : 0) + " and a session expiry of "
                            + (connect.keep() ? ScenarioClient.EXPIRY_SECONDS + " s" : "0")
                    : "CleanSession " + (connect.clean() ? 1 : 0);
            return (connected ? "opens a second connection with " : "connects with ")
                    + flags
                    + messages.stream()
                            .map(will -> ", and the will " + will + where(will))
                            .collect(Collectors.joining());
        } else if (step instanceof ScenarioStep.Subscribe subscribe) {
            return "subscribes to " + Names.quote(subscribe.filter()) + " at QoS " + subscribe.qos();
        } else if (step instanceof ScenarioStep.Unsubscribe unsubscribe) {
            return "unsubscribes from " + Names.quote(unsubscribe.filter());
        } else if (step instanceof ScenarioStep.Publish publish) {
            return "publishes " + messages.get(0)
                    + (messages.size() > 1 ? " to " + messages.get(messages.size() - 1) : "")
                    + (publish.bytes() == ScenarioStep.Publish.USUAL_BYTES ? "" : " of " + publish.bytes() + " bytes")
                    + where(messages.get(0))
                    + (publish.resend() ? ", and sends the packet again before PUBREL" : "");
        }
        return switch (((ScenarioStep.Act) step).deed()) {
            case DISCONNECT -> "disconnects";
            case DROP -> "closes its socket without DISCONNECT";
            case STALL -> "stops acknowledging messages";
        };
    }

    private static String where(Message message) {
        return " on " + Names.quote(message.topic()) + " at QoS " + message.qos()
                + (message.retain() ? ", retained" : "");
    }
}
