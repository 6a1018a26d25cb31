package org.brokercast.bench.load;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.brokercast.model.Percentiles;
import org.brokercast.model.Units;
import org.brokercast.model.session.LoadStage;
import org.jspecify.annotations.Nullable;

/**
 * Times how long a broker takes to get over each spike and drop. It has recovered once every dropped client is back, and
 * a whole second has a p99 of at most twice that before the event, plus 5 ms.
 */
final class Recoveries {
    private static final int SECONDS_OF_BASELINE = 5;
    private static final double SLACK_MS = 5;

    private final Deque<Double> latestP99Ms = new ArrayDeque<>();
    private final List<Event> events = new ArrayList<>();

    private static final class Event {
        final String kind;
        final double atSeconds;
        final double endSeconds;
        final double usualMs;
        double reconnectedSeconds = Double.NaN;
        double recoveredSeconds = Double.NaN;

        Event(String kind, double atSeconds, double endSeconds, double usualMs) {
            this.kind = kind;
            this.atSeconds = atSeconds;
            this.endSeconds = endSeconds;
            this.usualMs = usualMs;
        }
    }

    /** A spike or a drop begins. Without latencies from before it, only the clients' return counts. */
    void begin(LoadStage stage, double nowMs) {
        double usualMs = latestP99Ms.isEmpty()
                ? Double.POSITIVE_INFINITY
                : Percentiles.estimate(
                        latestP99Ms.stream().mapToDouble(Double::doubleValue).toArray(), 50);
        events.add(new Event(
                stage.drop() == null ? "spike" : "drop",
                nowMs / 1000,
                (nowMs + Units.toMs(stage.length())) / 1000,
                usualMs));
    }

    /** No client that the load dropped is still away. */
    void allBack(double nowMs) {
        events.stream()
                .filter(event -> Double.isNaN(event.reconnectedSeconds))
                .forEach(event ->
                        event.reconnectedSeconds = event.kind.equals("drop") ? nowMs / 1000 : event.endSeconds);
    }

    void second(LoadWatcher.Second second) {
        Double p99Ms = second.p99Ms();
        double start = second.seconds() - second.length();
        for (Event event : events) {
            boolean usual =
                    Double.isInfinite(event.usualMs) || (p99Ms != null && p99Ms <= 2 * event.usualMs + SLACK_MS);
            if (Double.isNaN(event.recoveredSeconds)
                    && usual
                    && second.phase() == LoadWatcher.Phase.MEASURING
                    && second.seconds() - second.length() / 2 >= event.reconnectedSeconds) {
                event.recoveredSeconds = Math.max(start, event.reconnectedSeconds);
            }
        }
        if (p99Ms != null
                && second.sent() > 0
                && events.stream().noneMatch(event -> Double.isNaN(event.recoveredSeconds))) {
            latestP99Ms.addLast(p99Ms);
            if (latestP99Ms.size() > SECONDS_OF_BASELINE) {
                latestP99Ms.removeFirst();
            }
        }
    }

    List<LoadResult.Recovery> all() {
        return events.stream()
                .map(event -> new LoadResult.Recovery(
                        event.kind,
                        event.atSeconds,
                        event.endSeconds,
                        event.kind.equals("drop") ? since(event, event.reconnectedSeconds) : null,
                        since(event, event.recoveredSeconds)))
                .toList();
    }

    private static @Nullable Double since(Event event, double seconds) {
        return Double.isNaN(seconds) ? null : seconds - event.endSeconds;
    }
}
