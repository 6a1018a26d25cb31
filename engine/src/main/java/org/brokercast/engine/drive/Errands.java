package org.brokercast.engine.drive;

import java.util.ArrayDeque;
import java.util.Deque;
import org.brokercast.model.workload.MessageStream;
import org.jspecify.annotations.Nullable;

/** One client's messages that wait outside its schedules, the oldest first. They are also its offline buffer. */
final class Errands {
    private final LoadLoop loop;
    private final int client;
    private final Deque<Errand> waiting = new ArrayDeque<>(0);

    Errands(LoadLoop loop, int client) {
        this.loop = loop;
        this.client = client;
    }

    @Nullable
    Errand first() {
        return waiting.peek();
    }

    boolean any() {
        return !waiting.isEmpty();
    }

    void addFirst(Errand errand) {
        waiting.addFirst(errand);
    }

    /** It is {@code excused} if the load itself keeps its client away. */
    void add(Errand errand, boolean excused) {
        errand.excused = excused;
        if (loop.shared.round != SharedState.CLOSED) {
            waiting.add(errand);
        }
    }

    /** The first one has sent a message. */
    void advance() {
        if (!waiting.element().advance()) {
            waiting.remove();
        }
    }

    /** The load takes the client away. */
    void excuse() {
        waiting.forEach(errand -> errand.excused = true);
    }

    /** The next connection has messages of its own to begin with. */
    void disconnected() {
        waiting.removeIf(errand -> errand.stream.trigger() == MessageStream.Moment.CONNECT);
    }

    /** The client is back. The time for which the load itself kept it away is no latency of the broker's. */
    void resume(double nowMs) {
        for (Errand errand : waiting) {
            errand.plannedMs = errand.excused ? nowMs : errand.plannedMs;
            errand.excused = false;
        }
    }

    /** Gives up all but the newest. Those that are not excused count as unsent. */
    void keepNewest(int most, double nowMs) {
        while (waiting.size() > most) {
            Errand errand = waiting.remove();
            if (!errand.excused && loop.shared.tallies(errand.stream, errand.round)) {
                loop.unsent(
                        errand.stream,
                        client,
                        errand.left(),
                        errand.plannedMs,
                        Math.max(nowMs, Math.nextUp(errand.plannedMs)));
            }
        }
    }
}
