package org.brokercast.engine.broker.catalog;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * An installed Erlang release. It runs from a private copy, so that the user's own settings and data stay as they are.
 *
 * @param file the one in which it says where and as whom it runs
 * @param pattern a line of that file in a release that runs wherever it lies
 */
record ErlangRelease(String file, String pattern) {
    private static final List<String> COPIED = List.of("bin", "etc");
    private static final List<String> EMPTY = List.of("data", "log");

    boolean isMovable(Path command) {
        try {
            return Files.readAllLines(home(command).resolve(file)).stream().anyMatch(line -> line.matches(pattern));
        } catch (IOException e) {
            return false;
        }
    }

    /** Links to all that the release only reads, and returns the copy's command. */
    static Path copy(Path command, Path copy) throws IOException {
        for (String folder : EMPTY) {
            Files.createDirectories(copy.resolve(folder));
        }
        try (DirectoryStream<Path> parts = Files.newDirectoryStream(home(command))) {
            for (Path part : parts) {
                String name = part.getFileName().toString();
                if (COPIED.contains(name)) {
                    FileUtils.copyDirectory(
                            part.toRealPath().toFile(),
                            copy.resolve(name).toFile(),
                            null,
                            false,
                            StandardCopyOption.COPY_ATTRIBUTES);
                } else if (!EMPTY.contains(name)) {
                    Files.createSymbolicLink(copy.resolve(name), part);
                }
            }
        }
        return copy.resolve("bin").resolve(command.getFileName());
    }

    private static Path home(Path command) throws IOException {
        return command.toRealPath().resolve("../..").normalize();
    }
}
