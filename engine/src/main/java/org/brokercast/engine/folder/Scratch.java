package org.brokercast.engine.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.brokercast.model.MachineException;

/**
 * A temporary folder that only its owner can read. It goes when it is closed, so it holds what nobody has asked to keep: a
 * program's files, or the results of a run that has no folder of its own.
 */
public record Scratch(Path path) implements AutoCloseable {
    /** The purpose is a word in its name, which tells a user who finds one after a kill what it was for. */
    public static Scratch of(String purpose) {
        try {
            return new Scratch(Files.createTempDirectory(prefix(purpose)));
        } catch (IOException e) {
            throw MachineException.unwritable(FileUtils.getTempDirectory().toPath(), e);
        }
    }

    /** The one that another process has made for a purpose, and has given this JVM as its temporary folder. */
    public static Optional<Scratch> inherited(String purpose) {
        return Optional.of(FileUtils.getTempDirectory())
                .filter(folder -> folder.getName().startsWith(prefix(purpose)))
                .map(folder -> new Scratch(folder.toPath()));
    }

    private static String prefix(String purpose) {
        return "brokercast-" + purpose + "-";
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(path.toFile());
    }
}
