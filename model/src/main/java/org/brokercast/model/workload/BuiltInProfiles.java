package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.model.document.Documents;

/** The profiles that ship with Brokercast. */
final class BuiltInProfiles {
    private static final List<String> NAMES = Stream.concat(
                    Stream.of("thesis", "fan-out", "reconnect-storm", "telemetry", "chargers", "sparkplug"),
                    Stream.of("open-connect", "open-fan-out", "open-point-to-point", "open-fan-in")
                            .flatMap(name -> Stream.of(name, name + "-large")))
            .toList();

    private BuiltInProfiles() {}

    /** Nothing where the name is that of a file, whose path starts at {@code folder}. */
    static Optional<Profile> named(String name, Path folder) {
        String lower = name.strip().toLowerCase(Locale.ROOT);
        if (NAMES.contains(lower)) {
            return Optional.of(Documents.readYamlResource(Profile.class, lower + ".yaml", Profile.class));
        }
        require(
                !lower.matches("[\\w -]*") || Files.exists(folder.resolve(name)),
                "'" + name + "' is neither a file nor a built-in profile. Those are " + String.join(", ", NAMES) + ".");
        return Optional.empty();
    }
}
