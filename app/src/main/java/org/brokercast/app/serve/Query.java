package org.brokercast.app.serve;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.learning.Range;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;

/** One question for a cost model, in the form of a URL's query. A value may be a list, for a client's last operations, the oldest first. */
final class Query {
    static final int MOST_CHARACTERS = 8192;
    static final Map<Feature, String> NAMES = Map.of(
            Feature.ACTIVE_REQUESTS,
            "activerequests",
            Feature.TOTAL_SUBSCRIPTIONS,
            "totalsubscriptions",
            Feature.SUBSCRIBERS,
            "subscribers",
            Feature.TOPIC_SIZE,
            "topicsize",
            Feature.MSG_SIZE,
            "msgsize",
            Feature.CLIENTS,
            "clients",
            Feature.RECEIVERS,
            "publishreceiver");

    private static final String OPERATION = "msg";
    /** The first is the spelling in the thesis's example. */
    private static final Map<String, String> ALIASES =
            Map.of("activerquests", "activerequests", "populationsize", "clients");

    private static final Set<Feature> OF_A_PUBLISH = Set.of(Feature.SUBSCRIBERS, Feature.MSG_SIZE, Feature.RECEIVERS);

    /** The inputs that the question left out, and what they were taken to be for its last operation. */
    final Map<String, Long> assumed = new TreeMap<>();

    private final Map<String, List<String>> values = new HashMap<>();
    private final Map<Feature, Range> ranges;
    private final int steps;

    Query(String text, Map<Feature, Range> ranges, int steps) {
        this.ranges = ranges;
        this.steps = steps;
        if (text.length() > MOST_CHARACTERS) {
            throw new InputException("a question has at most " + MOST_CHARACTERS + " characters.");
        }
        Pattern.compile("[&\\s]+")
                .splitAsStream(text.substring(text.indexOf('?') + 1))
                .filter(pair -> !pair.isEmpty())
                .forEach(this::read);
        if (!values.containsKey(OPERATION)) {
            throw new InputException(
                    "msg is missing. Ask as in msg=publish&totalsubscriptions=42&subscribers=7&activerequests=10.");
        }
    }

    private void read(String pair) {
        String[] parts = pair.split("=", 2);
        String written = decode(parts[0]).replaceAll("[#_\uFEFF]", "");
        String name = ALIASES.getOrDefault(written, written);
        List<String> known =
                Stream.concat(Stream.of(OPERATION), NAMES.values().stream()).toList();
        if (!known.contains(name)) {
            throw new InputException(
                    "unknown parameter '" + written + "'. Did you mean '" + Documents.nearest(name, known) + "'?");
        }
        List<String> list = List.of(decode(parts.length == 2 ? parts[1] : "").split(",", -1));
        if (list.size() > steps) {
            throw new InputException(name + " has " + list.size() + " values, and this model looks at "
                    + Units.counted(steps, "operation") + ".");
        }
        if (values.put(name, list) != null) {
            throw new InputException(name + " is given twice. Keep one.");
        }
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8).toLowerCase(Locale.ROOT);
        } catch (IllegalArgumentException e) {
            throw new InputException("a % must be followed by two hexadecimal digits.", e);
        }
    }

    /** Where earlier operations are not given, they are publishes under the same load, or the disconnect that a connect needs. */
    Trail trail() {
        List<Operation> operations = new ArrayList<>(Objects.requireNonNull(values.get(OPERATION)).stream()
                .map(Query::operation)
                .toList());
        while (operations.size() < steps) {
            operations.add(0, operations.get(0) == Operation.CONNECT ? Operation.DISCONNECT : Operation.PUBLISH);
        }
        Trail trail = null;
        for (int step = 0; step < steps; step++) {
            trail = new Trail(operations.get(step), features(operations.get(step), steps - 1 - step), trail);
        }
        return Objects.requireNonNull(trail);
    }

    private static Operation operation(String text) {
        return Operation.ALL.stream()
                .filter(operation -> operation.toString().equals(text.strip()))
                .findFirst()
                .orElseThrow(
                        () -> new InputException("msg is '" + text + "', and must be one of " + Operation.ALL + "."));
    }

    private Features features(Operation operation, int back) {
        Features features = new Features();
        assumed.clear();
        for (Feature feature : new TreeSet<>(NAMES.keySet())) {
            String name = Objects.requireNonNull(NAMES.get(feature));
            List<String> given = values.get(name);
            long value = given != null
                    ? whole(name, given.get(Math.max(0, given.size() - 1 - back)))
                    : usual(feature, features);
            // A recording has 0 for what an operation does not have.
            boolean applies = OF_A_PUBLISH.contains(feature)
                    ? operation == Operation.PUBLISH
                    : feature != Feature.TOPIC_SIZE || operation.hasTopic();
            features.set(feature, applies ? value : 0);
            if (given == null && applies && ranges.containsKey(feature)) {
                assumed.put(name, value);
            }
        }
        return features;
    }

    private static long whole(String name, String text) {
        if (!text.strip().matches("\\d{1,9}(\\.0*)?")) {
            throw new InputException(name + " is '" + text + "', and must be a whole number from 0 to 999999999.");
        }
        return (long) Double.parseDouble(text);
    }

    /** From the trained ranges, and from the features before this one. */
    private long usual(Feature feature, Features known) {
        Range range = range(feature);
        double load = Math.min(1, Math.max(0, range(Feature.ACTIVE_REQUESTS).scale((double)
                known.get(Feature.ACTIVE_REQUESTS))));
        return Math.round(
                switch (feature) {
                    case ACTIVE_REQUESTS, SUBSCRIBERS -> range.min();
                    case TOPIC_SIZE -> range.max();
                    case MSG_SIZE -> (range.min() + range.max()) / 2;
                    case RECEIVERS -> (double) known.get(Feature.SUBSCRIBERS);
                    default -> range.min() + load * (range.max() - range.min());
                });
    }

    private Range range(Feature feature) {
        return ranges.getOrDefault(feature, new Range(0, 0));
    }
}
