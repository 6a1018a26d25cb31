package org.brokercast.check;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;

/** Tells a scenario in sentences, with what the clients heard after each step. */
final class Transcript {
    private static final int MOST_HEARD_IN_A_STEP = 6;

    /** The messages that each step brings. */
    final List<List<Message>> messages;

    /** The index of the step that is being played, or of the last step of a burst. */
    int at;

    private final Scenario scenario;
    private final Map<Integer, List<String>> heard = new HashMap<>();

    Transcript(Scenario scenario) {
        this.scenario = scenario;
        this.messages = Message.of(scenario);
    }

    void hear(String what) {
        heard.computeIfAbsent(at, key -> new ArrayList<>()).add(what);
    }

    /** The message of the steps so far that a client has got. */
    Message identify(String client, String topic, byte[] payload) {
        for (List<Message> ofStep : messages.subList(0, at + 1)) {
            for (Message message : ofStep) {
                if (message.bytes() == payload.length
                        && message.topic().equals(topic)
                        && Arrays.equals(message.payload(), payload)) {
                    return message;
                }
            }
        }
        int shown = Math.min(payload.length, ScenarioStep.Publish.USUAL_BYTES);
        String start = new String(payload, 0, shown, StandardCharsets.ISO_8859_1).replaceAll("[^ -~]", "?");
        String came = payload.length + " bytes on " + Names.quote(topic) + ", beginning with " + Names.quote(start);
        String expected = client + " gets only messages as they were published";
        throw new PlayEnded(new Fault(Rule.PAYLOAD, Fault.Certainty.PROVEN, expected, came));
    }

    /** Of the first so many steps. */
    List<String> lines(int steps) {
        List<String> lines = new ArrayList<>();
        Set<String> connected = new HashSet<>();
        for (int i = 0; i < steps; i++) {
            ScenarioStep step = scenario.steps().get(i);
            lines.add(Units.format(
                    "%2d. %s%s.",
                    i + 1,
                    sentence(i, connected.contains(step.client())),
                    step.options().tell()));
            if (step instanceof ScenarioStep.Connect) {
                connected.add(step.client());
            } else if (step.endsConnection()) {
                connected.remove(step.client());
            } else if (step.is(ScenarioStep.Deed.RESTART)) {
                connected.clear();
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

    private String sentence(int index, boolean connected) {
        ScenarioStep step = scenario.steps().get(index);
        if (step instanceof ScenarioStep.Wait wait) {
            return Units.counted(wait.seconds(), "second")
                    + " pass, and any timer that runs out meanwhile is waited for";
        } else if (step.is(ScenarioStep.Deed.RESTART)) {
            return "The broker is stopped cleanly, and started again";
        } else if (step.is(ScenarioStep.Deed.BURST)
                && index > 0
                && scenario.steps().get(index - 1).client().equals(step.client())
                && IntStream.range(0, index).anyMatch(first -> Burst.last(scenario.steps(), first) >= index)) {
            return step.client() + " waits for its PUBRECs, and sends its PUBRELs and its next steps in one write";
        }
        return step.client() + " " + tell(step, messages.get(index), connected);
    }

    private String tell(ScenarioStep step, List<Message> messages, boolean connected) {
        if (step instanceof ScenarioStep.Connect connect) {
            String flags = scenario.protocol() == Protocol.V5
                    ? "Clean Start " + (connect.clean() ? 1 : 0) + " and a session expiry of "
                            + (connect.keep() ? connect.expirySeconds() + " s" : "0")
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
        if (step instanceof ScenarioStep.Offend offend) {
            return (offend.offence().opensConnection() ? "opens a further connection, and sends " : "sends ")
                    + offend.offence().phrase;
        }
        return switch (((ScenarioStep.Act) step).deed()) {
            case DISCONNECT -> "disconnects";
            case DROP -> "closes its socket without DISCONNECT";
            case STALL -> "stops acknowledging messages";
            case CATCH_UP -> "acknowledges what came meanwhile";
            case REJECT -> "answers what came meanwhile with the error 0x80";
            case FALL_SILENT -> "sends a last PINGREQ, and then nothing";
            case BURST -> "sends its next steps in one write, without waiting for answers";
            case RESTART -> "loses its connection";
        };
    }

    private static String where(Message message) {
        return " on " + Names.quote(message.topic()) + " at QoS " + message.qos()
                + (message.retain() ? ", retained" : "");
    }
}
