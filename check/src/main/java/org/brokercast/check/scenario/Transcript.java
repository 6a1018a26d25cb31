package org.brokercast.check.scenario;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;

/** Tells a scenario in sentences, with what the clients heard after each step. */
public final class Transcript {
    private static final int MOST_HEARD_IN_A_STEP = 6;

    private final Scenario scenario;
    private final List<List<Message>> messages;
    private final Map<Integer, List<String>> heard = new HashMap<>();

    /** The index of the step that is being played, or of the last step of a burst. */
    private int at;

    public Transcript(Scenario scenario) {
        this.scenario = scenario;
        this.messages = Message.of(scenario);
        this.at = messages.size() - 1;
    }

    /** The story now ends with the step at this index. */
    public void reach(int index) {
        at = index;
    }

    /** The steps that the story tells. */
    public Scenario begun() {
        return scenario.first(at + 1);
    }

    /** What the step at an index publishes, or leaves as a will. */
    public List<Message> messages(int index) {
        return messages.get(index);
    }

    public void hear(String what) {
        heard.computeIfAbsent(at, key -> new ArrayList<>()).add(what);
    }

    /** The message of the steps so far that has this topic and payload. */
    public Optional<Message> identify(String topic, byte[] payload) {
        return messages.subList(0, at + 1).stream()
                .flatMap(List::stream)
                .filter(message -> message.bytes() == payload.length
                        && message.topic().equals(topic)
                        && Arrays.equals(message.payload(), payload))
                .findFirst();
    }

    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        Set<String> connected = new HashSet<>();
        for (int i = 0; i <= at; i++) {
            ScenarioStep step = scenario.steps().get(i);
            String sentence = sentence(i, connected.contains(step.client()))
                    + step.options().tell();
            lines.add(Units.format("%2d. %s.", i + 1, sentence));
            if (step instanceof ScenarioStep.Connect) {
                connected.add(step.client());
            } else if (step.endsConnection()) {
                connected.remove(step.client());
            } else if (step.is(Deed.RESTART)) {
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
        } else if (step.is(Deed.RESTART)) {
            return "The broker is stopped cleanly, and started again";
        } else if (step.is(Deed.BURST)
                && index > 0
                && scenario.steps().get(index - 1).client().equals(step.client())
                && IntStream.range(0, index).anyMatch(first -> scenario.burstEnd(first) >= index)) {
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
            return "subscribes to " + TopicNames.quote(subscribe.filter()) + " at QoS " + subscribe.qos();
        } else if (step instanceof ScenarioStep.Unsubscribe unsubscribe) {
            return "unsubscribes from " + TopicNames.quote(unsubscribe.filter());
        } else if (step instanceof ScenarioStep.Publish publish) {
            return "publishes " + messages.get(0)
                    + (messages.size() > 1 ? " to " + messages.get(messages.size() - 1) : "")
                    + (publish.bytes() == Message.USUAL_BYTES ? "" : " of " + publish.bytes() + " bytes")
                    + where(messages.get(0))
                    + (publish.resend() ? ", and sends the packet again before PUBREL" : "");
        }
        if (step instanceof ScenarioStep.Offend offend) {
            return (offend.offence().opening().isPresent() ? "opens a further connection, and sends " : "sends ")
                    + offend.offence().phrase();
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
        return " on " + TopicNames.quote(message.topic()) + " at QoS " + message.qos()
                + (message.retain() ? ", retained" : "");
    }
}
