package org.brokercast.bench;

import java.time.Duration;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.session.Profile;

/**
 * How a broker is measured.
 *
 * @param deadline after which an operation has failed
 * @param mostWarmup how long a broker may be warmed up at most
 */
public record Settings(Cap cap, Protocol protocol, Profile profile, Duration deadline, Duration mostWarmup, long seed) {
    public Settings {
        if (deadline.isZero()) {
            throw new InputException("--deadline must be above 0, such as 15s.");
        }
    }
}
