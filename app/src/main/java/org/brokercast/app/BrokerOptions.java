package org.brokercast.app;

import java.time.Duration;
import java.util.Objects;
import org.brokercast.bench.Settings;
import org.brokercast.bench.broker.BrokerSpec;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.session.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which broker is measured, and how. */
final class BrokerOptions {
    @Option(
            names = "--broker",
            paramLabel = "B",
            description = "embedded, mosquitto, or a URL such as mqtt://localhost:1883.")
    @Nullable
    String name;

    @Option(names = "--cpu", paramLabel = "PERCENT", description = "The broker's cap in percent of one core, or none.")
    @Nullable
    Cap cap;

    @Option(names = "--protocol", paramLabel = "5|3.1.1", description = "The MQTT version (default: 5).")
    @Nullable
    Protocol protocol;

    @Option(names = "--deadline", paramLabel = "TIME", description = "When an operation has failed (default: 15s).")
    Duration deadline = Duration.ofSeconds(15);

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            description = "The longest warm-up before the cap is applied (default: 2m).")
    @Nullable
    Duration warmup;

    BrokerSpec spec() {
        if (name == null) {
            throw new InputException(
                    "Say which broker, as with --broker embedded, --broker mosquitto or --broker mqtt://localhost:1883.");
        }
        return BrokerSpec.parse(name);
    }

    Settings settings(Profile profile, long seed) {
        return new Settings(
                Objects.requireNonNullElse(cap, Cap.NONE),
                Objects.requireNonNullElse(protocol, Protocol.V5),
                profile,
                deadline,
                Objects.requireNonNullElse(warmup, Duration.ofMinutes(2)),
                seed);
    }
}
