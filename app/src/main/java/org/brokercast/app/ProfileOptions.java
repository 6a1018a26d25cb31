package org.brokercast.app;

import java.nio.file.Path;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Think;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How clients behave. */
final class ProfileOptions {
    @Option(names = "--profile", paramLabel = "FILE", description = "A profile in YAML.")
    @Nullable
    Path file;

    @Option(
            names = "--think",
            paramLabel = "RANGE",
            description = "The pause before each operation, such as 0..500ms. Overrides the profile's.")
    @Nullable
    Think think;

    Profile orElse(Profile fallback) {
        Profile profile = file == null ? fallback : Profile.read(file);
        return think == null ? profile : profile.withThink(think);
    }
}
