package org.brokercast.model.workload;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The retained messages that a broker holds once a fleet has used all its topics: one for each topic.
 *
 * @param bytes of their payloads and topics together
 */
public record Retained(double messages, double bytes) {
    /** Of messages and wills. Groups that publish to the same topics replace each other's messages. */
    public static Retained of(Roster roster) {
        Map<String, List<Retained>> byTopics = new HashMap<>();
        List<Group> groups = roster.profile().groups();
        for (int place = 0; place < groups.size(); place++) {
            Group group = groups.get(place);
            byTopics.computeIfAbsent(group.topic().common(), first -> new ArrayList<>())
                    .add(each(
                            topicsOf(roster, place),
                            group.payload().meanBytes()
                                    + bytes(group.topic().text())
                                    + group.setup().message().properties().entrySet().stream()
                                            .mapToInt(property -> bytes(property.getKey() + property.getValue()))
                                            .sum()));
            ConnectionHabits.Will will = group.setup().connection().will();
            if (will != null && Boolean.TRUE.equals(will.retain())) {
                byTopics.computeIfAbsent(
                                group.setup().identity().expand(will.topic()).replace("{client", "{n"),
                                first -> new ArrayList<>())
                        .add(each(
                                will.topic().contains("{") ? roster.size(place) : 1,
                                bytes(will.topic() + Objects.requireNonNullElse(will.payload(), ""))));
            }
        }
        return byTopics.values().stream()
                .map(Retained::largest)
                .reduce(new Retained(0, 0), (a, b) -> new Retained(a.messages + b.messages, a.bytes + b.bytes));
    }

    /** On how many topics the group at a place leaves a retained message. */
    public static int topicsOf(Roster roster, int place) {
        Group group = roster.profile().groups().get(place);
        return !group.setup().message().retained() || group.weights().publish() == 0
                ? 0
                : group.topic().personal() ? roster.size(place) : group.topics();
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
