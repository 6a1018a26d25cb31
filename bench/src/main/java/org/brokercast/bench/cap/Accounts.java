package org.brokercast.bench.cap;

import java.nio.file.Path;
import java.util.List;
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
    default boolean adjust(Cap quota) {
        return false;
    }

    /** The processes inside. */
    List<Long> pids();

    /** The resident memory of some processes together, where the system tells. */
    static @Nullable Long residentBytes(List<Long> pids) {
        long bytes = pids.stream()
                .flatMap(pid -> Cgroup.read(Path.of("/proc", pid.toString(), "status")).stream())
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
        return bytes > 0 ? bytes : null;
    }
}
