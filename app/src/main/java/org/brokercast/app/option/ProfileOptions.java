package org.brokercast.app.option;

import java.nio.file.Path;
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

    public Profile orElse(Profile fallback) {
        Profile profile = name == null ? fallback : Profile.named(name, Path.of(""));
        return think == null ? profile : profile.withThink(think);
    }
}
