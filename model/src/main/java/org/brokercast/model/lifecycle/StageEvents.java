package org.brokercast.model.lifecycle;

import java.util.List;
import org.brokercast.model.Units;
import org.brokercast.model.workload.LoadStage;
import org.brokercast.model.workload.Roster;

/** Takes the clients of a recorded or simulated run through the profile's stages. */
final class StageEvents {
    private final List<LoadStage> stages;
    private final Roster roster;
    private int next;
    private double nextMs;

    StageEvents(List<LoadStage> stages, Roster roster) {
        this.stages = stages;
        this.roster = roster;
        this.nextMs = any() ? 0 : Double.POSITIVE_INFINITY;
    }

    boolean any() {
        return !stages.isEmpty();
    }

    /** Whether the first has begun, if there is one. */
    boolean begun() {
        return nextMs > 0 || next > 0;
    }

    /** The steady stretch that leads up to them. */
    Stretch before(double startMs) {
        return new Stretch(0, false, Pace.before(stages, 1), startMs, Double.MAX_VALUE);
    }

    /** When the next stage begins, counted from the first. */
    double nextMs() {
        return nextMs;
    }

    /** Begins the next stage. The first began at {@code startMs}. */
    void fire(List<? extends ClientLifecycle<?>> clients, double startMs, double nowMs) {
        if (next == 0) {
            Stretch stretch = new Stretch(0, true, new Pace(stages, 1).thenResumed(), startMs, Double.MAX_VALUE);
            clients.forEach(client -> client.follow(stretch, nowMs));
        }
        LoadStage stage = stages.get(next++);
        clients.stream().filter(client -> roster.drops(stage, client.index)).forEach(client -> client.drop(nowMs));
        nextMs = next < stages.size() ? nextMs + Units.toMs(stage.length()) : Double.POSITIVE_INFINITY;
    }
}
