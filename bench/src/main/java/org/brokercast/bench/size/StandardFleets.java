package org.brokercast.bench.size;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.brokercast.model.document.Documents;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.model.workload.TopicPattern;
import org.brokercast.model.workload.Weights;

/** The small fleets that tell one cost from another, whatever the user's own fleet is. */
final class StandardFleets {
    static final int FILTERS_PER_HOLDER = 100;

    /** Each publisher has a subscriber of its own. */
    static final Profile PAIRS = of(publishers(1), listeners(1, "t/{client}"));

    static final Profile FAN_OUT = of(publishers(1), listeners(31, "t/+"));
    static final Profile SHARED = of(publishers(1), listeners(1, "$share/all/t/+"));

    /** Pairs whose subscribers do not read, so that the broker must queue what they are sent. */
    static final Profile UNREAD = of(
            with(publishers(1), "rate", "400/s"),
            with(listeners(1, "t/{client}"), "connection", Map.of("readRate", "1/24h")));

    static final Profile IDLE = of(Map.of("idle", true, "keepAlive", "1h"));
    static final Profile PINGING = of(Map.of("idle", true, "keepAlive", "1s"));

    /** Clients with many subscriptions each, which match nothing. They are never told to send. */
    static final Profile HOLDERS = of(with(
            publishers(1),
            "filters",
            IntStream.range(0, FILTERS_PER_HOLDER)
                    .mapToObj(i -> "held/{client}/" + i)
                    .toList()));

    static final Profile CONNECTING = sessions(2, new Weights(1, 0, 0, 0, 1));
    static final Profile SUBSCRIBING = sessions(40, new Weights(1, 1, 0, 1, 0));

    private StandardFleets() {}

    /** A publisher that leaves a retained message on each of many topics of a shape. The levels below the number take memory too. */
    static Profile retaining(TopicPattern shape) {
        String topic = "kept/" + (shape.text().contains("{") ? shape.text().replaceAll("\\{[^}]*}", "{n}") : "{n}");
        return of(with(with(with(publishers(1), "topic", topic), "topics", 20_000), "message", Map.of("retain", true)));
    }

    private static Map<String, Object> publishers(int count) {
        return Map.of(
                "name",
                "publishers",
                "count",
                count,
                "stay",
                true,
                "rate",
                "1/s",
                "topic",
                "t/{client}",
                "payload",
                64);
    }

    private static Map<String, Object> listeners(int count, String filter) {
        return Map.of("name", "listeners", "count", count, "fixed", false, "listen", true, "filters", List.of(filter));
    }

    private static Map<String, Object> with(Map<String, Object> group, String key, Object value) {
        Map<String, Object> changed = new HashMap<>(group);
        changed.put(key, value);
        return changed;
    }

    private static Profile of(Object... groups) {
        return Documents.fromTree(
                Documents.toTree(Map.of("groups", List.of(groups))), Profile.class, "A standard fleet");
    }

    private static Profile sessions(int length, Weights weights) {
        Group usual = Profile.DEFAULT.main();
        return new Profile(new Think(0, 0), weights, usual.topics(), usual.payload(), usual.qos(), length);
    }
}
