package org.brokercast.engine.folder;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * A folder in which one run at a time works through a plan, and which a later run can resume. It can be had only with
 * its lock, so a run that is refused has written nothing. The system lifts the lock if the process is killed.
 */
public final class WorkFolder implements AutoCloseable {
    /** The lock's file, which stays behind and is no result. */
    public static final String LOCK = ".lock";

    /** Closing a second channel to a locked file would lift the lock, so this process keeps its own account. */
    private static final Map<Path, Thread> HOLDERS = new ConcurrentHashMap<>();

    private final Path path;
    private final Runnable release;
    private final Map<String, Set<String>> fingerprints = new HashMap<>();

    private WorkFolder(Path path, Runnable release) {
        this.path = path;
        this.release = release;
    }

    /** Creates the folder if need be, and refuses one that is in use. The thread that holds it may lock it again. */
    public static WorkFolder lock(Path path) {
        try {
            Path real = Files.createDirectories(path).toRealPath();
            Thread holder = HOLDERS.putIfAbsent(real, Thread.currentThread());
            if (holder == null) {
                return lockFile(path, real);
            }
            if (!holder.equals(Thread.currentThread())) {
                throw inUse(path);
            }
            return new WorkFolder(path, () -> {});
        } catch (IOException e) {
            throw MachineException.unwritable(path, e);
        }
    }

    private static WorkFolder lockFile(Path path, Path real) throws IOException {
        FileChannel channel = null;
        try {
            channel = FileChannel.open(real.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                throw inUse(path);
            }
            FileChannel held = channel;
            return new WorkFolder(path, () -> unlock(real, held));
        } catch (IOException | RuntimeException e) {
            unlock(real, channel);
            throw e;
        }
    }

    private static void unlock(Path real, @Nullable FileChannel channel) {
        IOUtils.closeQuietly(channel);
        HOLDERS.remove(real);
    }

    private static InputException inUse(Path path) {
        return new InputException("Another run is writing to " + path
                + ". Wait for it, or give each run and shard its own " + Setting.OUT + ".");
    }

    public Path path() {
        return path;
    }

    /**
     * Stores a plan in one step, and refuses it if the folder was begun with another.
     *
     * @param what the plan in an error, such as "a campaign"
     * @param earlier the plan of the work that the folder holds, if it holds any
     */
    public void claim(String file, Object document, String what, Object plan, @Nullable Object earlier) {
        List<String> changed = earlier == null ? List.of() : differences(earlier, plan);
        if (!changed.isEmpty()) {
            throw new InputException(path + " holds " + what + " that differs in " + String.join(", ", changed)
                    + ", so it cannot be resumed. Undo the change, or choose another " + Setting.OUT + ".");
        }
        if (earlier == null) {
            Documents.write(path.resolve(file), document);
        }
    }

    /** The keys whose values differ between two plans. */
    public static List<String> differences(Object plan, Object other) {
        JsonNode mine = Documents.toTree(plan);
        JsonNode theirs = Documents.toTree(other);
        return Stream.concat(mine.propertyStream(), theirs.propertyStream())
                .map(Map.Entry::getKey)
                .distinct()
                .filter(key -> !mine.path(key).equals(theirs.path(key)))
                .toList();
    }

    /** Notes that the folder holds results of a broker with this fingerprint. */
    public void measured(String broker, String fingerprint) {
        fingerprints.computeIfAbsent(broker, name -> new HashSet<>()).add(fingerprint);
    }

    /** Refuses a broker that is not the one whose results the folder holds under that name. */
    public void requireSame(String broker, String fingerprint) {
        if (!fingerprints.getOrDefault(broker, Set.of()).stream().allMatch(fingerprint::equals)) {
            throw changed(path, broker);
        }
    }

    /** The refusal of {@link #requireSame}. */
    public static InputException changed(Path path, String broker) {
        return new InputException("The program, image or configuration of " + broker + " has changed since " + path
                + " was begun, so its results cannot be mixed. Restore it, or choose another " + Setting.OUT + ".");
    }

    /** The parts of the work that are still to do, in their order. A part is done once its result has been stored. */
    public <T> List<T> remaining(List<T> parts, Predicate<T> done, String noun, Progress progress) {
        List<T> open = parts.stream().filter(done.negate()).toList();
        if (open.size() < parts.size()) {
            progress.note("Resuming: " + (parts.size() - open.size()) + " of " + parts.size() + " " + noun
                    + " are finished.");
        }
        return open;
    }

    @Override
    public void close() {
        release.run();
    }
}
