package org.brokercast.app.console;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.brokercast.bench.client.RunName;
import org.brokercast.model.InputException;

/** Names a folder without claiming it or clearing it away. Use {@link Console#destinations} in its place. */
public final class Destination {
    private Destination() {}

    /** Refuses a folder that holds anything. */
    public static Path emptyFolder(Path folder) {
        return requireEmpty(folder, entry -> true);
    }

    private static Path requireEmpty(Path folder, Predicate<Path> counts) {
        if (!Files.exists(folder)) {
            return folder;
        }
        try (Stream<Path> entries = Files.list(folder)) {
            if (entries.noneMatch(counts)) {
                return folder;
            }
        } catch (IOException e) {
            throw new InputException(folder + " is not a folder that can be used. Choose another --out.", e);
        }
        throw new InputException(
                folder + " is not empty, and nothing in it is overwritten. Choose another --out, or remove it.");
    }

    /** The name of a temporary folder, which does not exist yet. */
    public static Path scratch(String command) {
        return Path.of(System.getProperty("java.io.tmpdir"), "brokercast-" + command + "-" + RunName.random());
    }
}
