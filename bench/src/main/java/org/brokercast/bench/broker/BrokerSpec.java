package org.brokercast.bench.broker;

import java.nio.file.Path;
import java.time.Duration;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;

/** A broker as the user names it. */
public interface BrokerSpec {
    /** Whether Brokercast starts it. */
    default boolean launched() {
        return true;
    }

    /** Whether a cap can be applied to it on this machine. */
    boolean cappable();

    /** The least warm-up after which its cost per operation may be believed to be flat. */
    Duration leastWarmup();

    /**
     * Starts it, uncapped. It may not be ready yet.
     *
     * @param cap the cap that will be asked for later; one that cannot be applied is refused now
     * @param folder where its output and exit status go
     */
    Broker start(Cap cap, Path folder, Progress progress);
}
