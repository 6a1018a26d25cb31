package org.brokercast.model.workload;

import java.time.Duration;
import org.brokercast.model.Defaults;
import org.brokercast.model.Units;

/** How long a profile takes to play out. */
public record LoadLength(Profile profile) {
    /** When its last stream that fires once does so; below 0 where it has none. */
    public double lastEventMs() {
        return profile.streams().stream()
                .mapToDouble(stream -> stream.trigger() instanceof MessageStream.Once once ? once.atMs() : -1)
                .max()
                .orElse(-1);
    }

    /** That of a load unless the user says: its stages, or the usual time after its last event. */
    public Duration usual() {
        boolean staged = !profile.stages().isEmpty() && lastEventMs() < profile.stagesMs();
        return Units.ofMs(
                staged ? profile.stagesMs() : Math.max(0, lastEventMs()) + Units.toMs(Defaults.LOAD_DURATION));
    }
}
