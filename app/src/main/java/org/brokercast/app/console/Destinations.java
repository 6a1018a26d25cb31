package org.brokercast.app.console;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Deque;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.brokercast.engine.folder.Scratch;
import org.brokercast.engine.folder.WorkFolder;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.jspecify.annotations.Nullable;

/**
 * The folders and files that one command writes to. Each is claimed in one step of the file system, so that no two commands
 * get the same one. However the command ends, its scratch folders are then removed, and so is whatever it made and left empty.
 */
public final class Destinations implements AutoCloseable {
    /** Marks a folder as taken for as long as the command runs. */
    private static final String CLAIM = ".claimed";

    private final Deque<Runnable> releases = new ConcurrentLinkedDeque<>();

    /** With what a message says in place of pointing there. */
    private final Map<Path, String> scratches = new ConcurrentHashMap<>();

    /** Claims a folder that is new or empty. */
    public Path folder(Path out) {
        // The first look keeps our mark out of a foreign folder, and the second sees a command that came in between.
        requireEmpty(out, CLAIM);
        create(out);
        Path claim = out.resolve(CLAIM);
        try {
            Files.createFile(claim);
        } catch (FileAlreadyExistsException e) {
            throw new InputException(
                    "Another command is writing to " + out
                            + ", or was killed while it did. Choose another --out, or remove that folder.",
                    e);
        } catch (IOException e) {
            throw MachineException.unwritable(out, e);
        }
        releases.push(() -> remove(claim));
        requireEmpty(out, CLAIM);
        return out;
    }

    /** Claims {@code out}, or without it a new folder in the working directory, which is named by the time. */
    public Path folderOrDated(@Nullable Path out, String command) {
        return folder(out != null ? out : dated(Path.of(""), command));
    }

    /** Claims {@code out}, or without it makes a {@link #scratch} folder. */
    public Path folderOrScratch(@Nullable Path out, String command) {
        return out != null ? folder(out) : scratch(command, "is kept only with --out");
    }

    /** Makes a temporary folder, which goes when the command ends. */
    public Path scratch(String command) {
        return scratch(command, "is not kept");
    }

    private Path scratch(String command, String fate) {
        Scratch folder = Scratch.of(command);
        releases.push(folder::close);
        scratches.put(folder.path(), fate);
        return folder.path();
    }

    /** As {@link #folderOrDated}, for a long run. The folder may also hold work that can be resumed, even after a kill. */
    public Path resumable(@Nullable Path out, String command, Predicate<Path> holdsOwnWork) {
        Path folder = out != null ? out : dated(Path.of(""), command);
        Runnable check = () -> {
            if (!holdsOwnWork.test(folder)) {
                requireEmpty(folder, WorkFolder.LOCK);
            }
        };
        check.run();
        releases.push(WorkFolder.lock(folder)::close);
        check.run();
        return folder;
    }

    /**
     * Claims the name of a file that does not exist. It stays empty until {@code Documents.write} replaces it.
     *
     * @param remedy what to do if it exists, as a sentence
     */
    public Path file(Path out, String remedy) {
        try {
            Files.createDirectories(Objects.requireNonNullElse(out.getParent(), Path.of(".")));
            Files.createFile(out);
        } catch (IOException e) {
            if (Files.exists(out)) {
                throw new InputException(out + " exists, and is not overwritten. " + remedy, e);
            }
            throw MachineException.unwritable(out, e);
        }
        releases.push(() -> {
            if (out.toFile().length() == 0) {
                remove(out);
            }
        });
        return out;
    }

    /** Removes what was written to a {@link #folder}, which was empty when it was claimed. */
    public void discard(Path folder) {
        Stream.ofNullable(folder.toFile().listFiles((parent, name) -> !name.equals(CLAIM)))
                .flatMap(Stream::of)
                .forEach(FileUtils::deleteQuietly);
    }

    /** Commands that start in the same second get {@code -2}, {@code -3} and so on after the time. */
    Path dated(Path parent, String command) {
        String name = "brokercast-" + command + "-"
                + DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT)
                        .format(LocalDateTime.now(ZoneId.systemDefault()));
        return Stream.iterate(1, number -> number + 1)
                .map(number -> parent.resolve(number == 1 ? name : name + "-" + number))
                .filter(this::create)
                .findFirst()
                .orElseThrow();
    }

    /** Makes a folder, unless something has that name already. */
    private boolean create(Path folder) {
        try {
            Files.createDirectories(Objects.requireNonNullElse(folder.getParent(), Path.of(".")));
            Files.createDirectory(folder);
            releases.push(() -> remove(folder));
            return true;
        } catch (IOException e) {
            if (Files.exists(folder)) {
                return false;
            }
            throw MachineException.unwritable(folder, e);
        }
    }

    private static void requireEmpty(Path folder, String ownMark) {
        if (!Files.exists(folder)) {
            return;
        }
        try (Stream<Path> entries = Files.list(folder)) {
            InputException.require(
                    entries.allMatch(entry -> entry.endsWith(ownMark)),
                    folder + " is not empty, and nothing in it is overwritten. Choose another --out, or remove it.");
        } catch (IOException e) {
            throw new InputException(folder + " is not a folder that can be used. Choose another --out.", e);
        }
    }

    /** A folder that holds anything stays. */
    private static void remove(Path path) {
        path.toFile().delete();
    }

    /** Where a text says that something "is in" a scratch folder, it now says that this is not kept. */
    String withoutScratch(String text) {
        String told = text;
        for (Map.Entry<Path, String> scratch : scratches.entrySet()) {
            told = told.replaceAll(
                    "is in " + Pattern.quote(scratch.getKey().toString()) + "(/[\\w./-]*\\w)?", scratch.getValue());
        }
        return told;
    }

    @Override
    public void close() {
        for (Runnable release = releases.poll(); release != null; release = releases.poll()) {
            release.run();
        }
    }
}
