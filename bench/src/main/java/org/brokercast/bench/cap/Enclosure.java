package org.brokercast.bench.cap;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A control group that holds one program of ours, with all its children. Closing it removes it. */
public sealed interface Enclosure extends Accounts, AutoCloseable permits Cgroup, SystemdScope {
    /** What to tell a user whose machine gives us no enclosure. */
    String REMEDY =
            "Limits need Linux, and either root or a systemd user session with the cpu controller delegated; elsewhere, use a docker: broker";

    /** The first kind that works on this machine, if any. A memory limit holds from the start. */
    static Optional<Enclosure> create(@Nullable Long memoryBytes) {
        String name = "brokercast-" + ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime());
        return Cgroup.create(Cgroup.MOUNT, Path.of("/proc/self/cgroup"), name, memoryBytes)
                .map(Enclosure.class::cast)
                .or(() -> SystemdScope.create(name, memoryBytes));
    }

    /** Whether a cap can be applied on this machine. */
    static boolean available() {
        Optional<Enclosure> enclosure = create(null);
        enclosure.ifPresent(Enclosure::close);
        return enclosure.isPresent();
    }

    /** Applies a cap to an empty group, and throws where that fails. A scope cannot be empty, so it is only made. */
    static void tryOut(Cap cap) {
        try (Enclosure enclosure =
                create(null).orElseThrow(() -> new MachineException("No cap can be applied here. " + REMEDY + "."))) {
            if (enclosure instanceof Cgroup) {
                enclosure.limit(cap);
            }
        }
    }

    /** How a cap is applied, for the manifest. */
    String method();

    /** The command that starts the program. It keeps its process id. */
    List<String> wrap(List<String> command);

    /** Takes in the process that {@link #wrap} describes, before it runs the program. */
    void admit(long pid);

    /** Sets the quota. */
    void limit(Cap cap);

    /** Whether the kernel has killed something inside for want of memory. */
    boolean outOfMemory();

    /** Folders that somebody must remove if we are killed. */
    List<Path> folders();

    @Override
    void close();
}
