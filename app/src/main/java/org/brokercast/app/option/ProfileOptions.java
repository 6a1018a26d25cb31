package org.brokercast.app.option;

import java.nio.file.Path;
import org.brokercast.model.session.Payload;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Think;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How clients behave. */
public final class ProfileOptions {
    @Option(
            names = "--profile",
            paramLabel = "FILE",
            description = "A profile in YAML, or thesis, fan-out, reconnect-storm or telemetry.")
    @Nullable
    public String name;

    @Option(
            names = "--think",
            paramLabel = "RANGE",
            description =
                    "The pause before each operation, such as 0..500ms. Overrides the profile's think times and rates.")
    @Nullable
    public Think think;

    @Option(
            names = "--payload",
            paramLabel = "BYTES",
            description = "Such as 256 or 100..500. Overrides the profile's payload sizes.")
    @Nullable
    String payload;

    @Option(names = "--qos", paramLabel = "0|1|2", description = "Overrides the QoS of all the profile's groups.")
    @Nullable
    Integer qos;

    /** Whether an option changes the profile. */
    public boolean overrides() {
        return think != null || changesMessages();
    }

    /** Whether {@code --payload} or {@code --qos} was given. */
    public boolean changesMessages() {
        return payload != null || qos != null;
    }

    public Profile orElse(Profile fallback) {
        Profile profile = name == null ? fallback : Profile.named(name, Path.of(""));
        profile = payload == null ? profile : profile.withPayload(Payload.parse(payload));
        profile = qos == null ? profile : profile.withQos(qos);
        return think == null ? profile : profile.withThink(think);
    }
}
