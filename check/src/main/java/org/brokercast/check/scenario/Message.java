package org.brokercast.check.scenario;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.check.scenario.ScenarioStep.Publish;
import org.brokercast.model.workload.TopicPattern;

/**
 * One application message of a scenario.
 *
 * @param number from 1, in the order of the steps
 * @param source the step that opened its publisher's connection, within which order holds
 * @param options of the step that publishes it, or of the connect that leaves it as a will
 */
public record Message(
        int number,
        int source,
        String publisher,
        String topic,
        int qos,
        boolean retain,
        int bytes,
        boolean will,
        Options options) {
    /** The size of a payload, unless a step says otherwise. */
    public static final int USUAL_BYTES = 8;

    /** A message without options, from a client who subscribes to nothing. */
    public Message(int number, int source, String topic, int qos, boolean retain, int bytes, boolean will) {
        this(number, source, "", topic, qos, retain, bytes, will, Options.NONE);
    }

    /** The messages that each step brings: those that it publishes, or its will. */
    static List<List<Message>> of(Scenario scenario) {
        List<List<Message>> all = new ArrayList<>();
        Map<String, Integer> sources = new HashMap<>();
        int number = 0;
        for (ScenarioStep step : scenario.steps()) {
            Publish sent = step instanceof Publish publish ? publish : null;
            if (step instanceof ScenarioStep.Connect connect) {
                sources.put(step.client(), all.size());
                ScenarioStep.Will will = connect.will();
                sent = will == null ? null : new Publish(step.client(), will.topic(), will.qos(), will.retain());
            }
            List<Message> own = new ArrayList<>();
            while (sent != null && own.size() < sent.count()) {
                own.add(new Message(
                        ++number,
                        sources.getOrDefault(step.client(), 0),
                        step.client(),
                        sent.topic(),
                        sent.qos(),
                        sent.retain(),
                        sent.bytes(),
                        step instanceof ScenarioStep.Connect,
                        step.options()));
            }
            all.add(own);
        }
        return all;
    }

    /** Its name and a colon, then bytes of every value, or of ASCII where it is marked as UTF-8. */
    public byte[] payload() {
        byte[] label = (this + ":").getBytes(StandardCharsets.US_ASCII);
        byte[] payload = new byte[bytes];
        for (int i = 0; i < bytes; i++) {
            payload[i] =
                    i < label.length ? label[i] : (byte) ((label.length - i) * (2 * number + 1) + (i >> Byte.SIZE));
            if (options.has(Option.PAYLOAD_FORMAT)) {
                payload[i] &= Byte.MAX_VALUE;
            }
        }
        return payload;
    }

    /** No PUBLISH of it is larger, if the topic prefix is left aside. This leaves room for properties that a broker adds. */
    public int mostPacketBytes() {
        return bytes
                + topic.getBytes(StandardCharsets.UTF_8).length
                + (options.values().isEmpty() ? 100 : 300);
    }

    @Override
    public String toString() {
        return "m" + number;
    }

    /** Whether a broker may keep it to itself, as it may with any topic that begins with $. */
    public boolean reserved() {
        return topic.startsWith("$");
    }

    public boolean matchesAny(Collection<String> filters) {
        return filters.stream().anyMatch(filter -> TopicPattern.matches(TopicNames.unshared(filter), topic));
    }
}
