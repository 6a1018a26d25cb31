package org.brokercast.bench.record;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.brokercast.model.recording.Observation;

/** Finds what puts a recording's figures in doubt. */
final class Cautions {
    private Cautions() {}

    static List<String> about(List<Observation> observations) {
        List<String> cautions = new ArrayList<>();
        List<Observation> lagged =
                observations.stream().filter(o -> o.result().lagged()).toList();
        if (!lagged.isEmpty()) {
            cautions.add(
                    "The recorder was the bottleneck in " + casesOf(lagged) + ": those latencies are partly its own. "
                            + "Use fewer clients, longer think times, a cap on the broker, or a quieter machine.");
        }
        List<Observation> failing = observations.stream()
                .filter(o ->
                        o.score().shareWithin(Double.MAX_VALUE) < 1 && o.score().sessions() > 0)
                .toList();
        if (!failing.isEmpty()) {
            cautions.add("Operations failed in " + casesOf(failing) + ". The ExceptionMsg column says why.");
        }
        return cautions;
    }

    private static String casesOf(List<Observation> observations) {
        return observations.stream()
                .map(observation -> Integer.toString(observation.of().id()))
                .collect(Collectors.joining(", ", observations.size() == 1 ? "case " : "cases ", ""));
    }
}
