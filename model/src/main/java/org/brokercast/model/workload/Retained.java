package org.brokercast.model.workload;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The retained messages that a broker holds once a fleet has used all its topics: one for each topic.
 *
 * @param bytes of their payloads and topics together
 */
public record Retained(double messages, double bytes) {
    /** Of messages and wills. Groups that publish to the same topics replace each other's messages. */
    public static Retained of(Roster roster) {
        Map<String, List<Retained>> byTopics = new HashMap<>();
        for (MessageStream stream : roster.streams()) {
            byTopics.computeIfAbsent(stream.topic().common(), first -> new ArrayList<>())
                    .add(each(
                            topicsOf(roster, stream),
                            stream.payload().meanBytes()
                                    + bytes(stream.topic().text())
                                    + stream.message().properties().entrySet().stream()
                                            .mapToInt(property -> bytes(property.getKey() + property.getValue()))
                                            .sum()));
        }
        return byTopics.values().stream()
                .map(Retained::largest)
                .reduce(new Retained(0, 0), (a, b) -> new Retained(a.messages + b.messages, a.bytes + b.bytes));
    }

    /** On how many topics a stream leaves a retained message. */
    public static int topicsOf(Roster roster, MessageStream stream) {
        boolean sent = stream.will()
                || roster.profile().groups().get(stream.place()).weights().publish() > 0;
        return sent && stream.message().retained() ? stream.topicsUsed(roster.size(stream.place())) : 0;
    }

    private static Retained each(double messages, double eachBytes) {
        return new Retained(messages, messages * eachBytes);
    }

    /** Each topic is counted with the largest message that any group leaves on it. All count their topics from 0. */
    private static Retained largest(Collection<Retained> rivals) {
        Retained all = new Retained(0, 0);
        for (Retained rival : rivals.stream()
                .filter(rival -> rival.messages > 0)
                .sorted(Comparator.comparingDouble(Retained::meanBytes).reversed())
                .toList()) {
            double more = Math.max(0, rival.messages - all.messages);
            all = new Retained(all.messages + more, all.bytes + more * rival.meanBytes());
        }
        return all;
    }

    public double meanBytes() {
        return messages == 0 ? 0 : bytes / messages;
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
