package org.brokercast.app.console;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.brokercast.bench.client.RunName;
import org.brokercast.bench.folder.WorkFolder;
import org.brokercast.model.InputException;

/** Keeps commands from writing over a user's results. */
public final class Destination {
    private Destination() {}

    /** Refuses a folder that holds anything. */
    public static Path emptyFolder(Path folder) {
        return requireEmpty(folder, entry -> true);
    }

    /** Locks the folder of a long run. It must be empty, unless it holds work that can be resumed. */
    public static WorkFolder locked(Path folder, Predicate<Path> resumable) {
        Runnable check = () -> {
            if (!resumable.test(folder)) {
                requireEmpty(folder, entry -> !entry.endsWith(WorkFolder.LOCK));
            }
        };
        // The first check keeps the lock's file out of a foreign folder, and the second sees a run that came in
        // between.
        check.run();
        WorkFolder work = WorkFolder.lock(folder);
        try {
            check.run();
            return work;
        } catch (RuntimeException e) {
            work.close();
            throw e;
        }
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

    /** A new folder in the working directory, named by the time. */
    public static Path dated(String command) {
        String time = DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT)
                .format(LocalDateTime.now(ZoneId.systemDefault()));
        return emptyFolder(Path.of("brokercast-" + command + "-" + time));
    }

    /** The name of a temporary folder, which does not exist yet. */
    public static Path scratch(String command) {
        return Path.of(System.getProperty("java.io.tmpdir"), "brokercast-" + command + "-" + RunName.random());
    }
}
