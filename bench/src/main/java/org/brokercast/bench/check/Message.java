package org.brokercast.bench.check;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One application message of a scenario.
 *
 * @param number from 1, in the order of the steps
 * @param source the step that opened its publisher's connection, within which order holds
 */
record Message(int number, int source, String topic, int qos, boolean retain, int bytes, boolean will) {
    /** The messages that each step brings: those that it publishes, or its will. */
    static List<List<Message>> of(Scenario scenario) {
        List<List<Message>> all = new ArrayList<>();
        Map<String, Integer> sources = new HashMap<>();
        int number = 0;
        for (ScenarioStep step : scenario.steps()) {
            List<Message> own = new ArrayList<>();
            if (step instanceof ScenarioStep.Connect connect) {
                sources.put(step.client(), all.size());
                ScenarioStep.Will will = connect.will();
                if (will != null) {
                    int bytes = ScenarioStep.Publish.USUAL_BYTES;
                    own.add(new Message(++number, all.size(), will.topic(), will.qos(), will.retain(), bytes, true));
                }
            } else if (step instanceof ScenarioStep.Publish sent) {
                int source = sources.getOrDefault(step.client(), 0);
                while (own.size() < sent.count()) {
                    own.add(new Message(
                            ++number, source, sent.topic(), sent.qos(), sent.retain(), sent.bytes(), false));
                }
            }
            all.add(own);
        }
        return all;
    }

    /** Its name and a colon, then bytes of every value. */
    byte[] payload() {
        byte[] label = (this + ":").getBytes(StandardCharsets.US_ASCII);
        byte[] payload = new byte[bytes];
        for (int i = 0; i < bytes; i++) {
            payload[i] =
                    i < label.length ? label[i] : (byte) ((label.length - i) * (2 * number + 1) + (i >> Byte.SIZE));
        }
        return payload;
    }

    @Override
    public String toString() {
        return "m" + number;
    }

    boolean matchesAny(Collection<String> filters) {
        return filters.stream().anyMatch(filter -> Names.matches(filter, topic));
    }
}
