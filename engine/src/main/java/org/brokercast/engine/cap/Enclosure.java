package org.brokercast.engine.cap;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A control group that holds one program of ours, with all its children. Closing it removes it. */
public sealed interface Enclosure extends Accounts, AutoCloseable permits Cgroup {

    /**
     * The first kind that works on this machine, if any. A memory limit holds from the start, and an enclosure that has one may
     * take no cap. systemd is asked first, since it may take the controllers from a group that it does not know.
     */
    static Optional<Enclosure> create(@Nullable Long memoryBytes) {
        String name = "brokercast-" + ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime());
        return SystemdScope.create(name, memoryBytes)
                .map(Enclosure.class::cast)
                .or(() -> Cgroup.create(Cgroup.MOUNT, Path.of("/proc/self/cgroup"), name, memoryBytes));
    }

    /** Why there is no enclosure on this machine, and how to get one. It may end in commands, each on a line of its own. */
    static String remedy() {
        return CapRemedy.here();
    }

    /** Whether a cap can be applied on this machine. */
    static boolean available() {
        Optional<Enclosure> enclosure = create(null);
        enclosure.ifPresent(Enclosure::close);
        return enclosure.isPresent();
    }

    /** Applies a cap to an empty group, and throws where that fails.  */
    static void tryOut(Cap cap) {
        try (Enclosure enclosure =
                create(null).orElseThrow(() -> new MachineException("No cap can be applied here. " + remedy()))) {
            enclosure.limit(cap);
        }
    }

    /** How a cap is applied, for the manifest. */
    String method();

    /** Takes in a process, before it runs the program. */
    void admit(long pid);

    /** Whether it can be given a quota. */
    boolean caps();

    /** Sets the quota. */
    void limit(Cap cap);

    /** Whether the kernel has killed something inside for want of memory. */
    boolean outOfMemory();

    /** Folders that somebody must remove if we are killed. */
    List<Path> folders();

    @Override
    void close();
}
