package org.brokercast.engine.cap;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** What the kernel knows of the processes in one control group. */
public interface Accounts {
    /** Those of the group that a process is in, if its path holds {@code marker}, such as a container's id. */
    static Optional<Accounts> of(long pid, String marker) {
        return Cgroup.ofProcess(pid, marker).map(Accounts.class::cast);
    }

    /** The CPU time of everything inside so far. */
    OptionalDouble cpuMs();

    /** Changes a quota that is in force, at the start of a period. Returns false where we may not write it ourselves. */
    boolean adjust(Cap quota);

    /** The quota that the kernel holds, which is {@link Cap#NONE} without one. Nothing where it cannot be read. */
    Optional<Cap> quota();

    /** The processes inside. */
    List<Long> pids();

    /** The resident memory of some processes together, where the system tells. */
    static @Nullable Long residentBytes(List<Long> pids) {
        long bytes = pids.stream()
                .flatMap(pid -> processFile(pid, "status").stream())
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
        return bytes > 0 ? bytes : null;
    }

    /** The CPU time of each thread of some processes so far, by its id, in the kernel's ticks. */
    static Map<String, Long> threadTicks(List<Long> pids) {
        Map<String, Long> ticks = new HashMap<>();
        for (long pid : pids) {
            for (String thread : Objects.requireNonNullElse(new File("/proc/" + pid + "/task").list(), new String[0])) {
                // After the thread's name, which may hold anything, the 12th and 13th fields are its user and system
                // time.
                processFile(pid, "task/" + thread + "/stat").stream()
                        .map(line -> line.substring(line.lastIndexOf(')') + 1)
                                .strip()
                                .split(" ", -1))
                        .filter(fields -> fields.length > 12)
                        .forEach(fields -> ticks.put(thread, Long.parseLong(fields[11]) + Long.parseLong(fields[12])));
            }
        }
        return ticks;
    }

    /** The lines of one of a process's files in {@code /proc}; none where the system has no such file. */
    static List<String> processFile(long pid, String name) {
        return Cgroup.read(Path.of("/proc", Long.toString(pid), name));
    }
}
