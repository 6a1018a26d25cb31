package org.brokercast.bench.cap;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.brokercast.model.recording.Cap;

/** A control group that holds one program of ours, with all its children. Closing it removes it. */
public sealed interface Enclosure extends AutoCloseable permits Cgroup, SystemdScope {
    /** What to tell a user whose machine gives us no enclosure. */
    String REMEDY = "A cap needs Linux, and either root or a systemd user session with the cpu controller delegated";

    /** The first kind that works on this machine, if any. */
    static Optional<Enclosure> create() {
        String name = "brokercast-" + ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime());
        return Cgroup.create(Path.of("/sys/fs/cgroup"), Path.of("/proc/self/cgroup"), name)
                .map(Enclosure.class::cast)
                .or(() -> SystemdScope.create(name));
    }

    /** Whether a cap can be applied on this machine. */
    static boolean available() {
        Optional<Enclosure> enclosure = create();
        enclosure.ifPresent(Enclosure::close);
        return enclosure.isPresent();
    }

    /** How a cap is applied, for the manifest. */
    String method();

    /** The command that starts the program. It keeps its process id. */
    List<String> wrap(List<String> command);

    /** Takes in the process that {@link #wrap} describes, before it runs the program. */
    void admit(long pid);

    /** Sets the quota. */
    void limit(Cap cap);

    /** The CPU time of everything inside so far. */
    OptionalDouble cpuMs();

    /** The processes inside. */
    List<Long> pids();

    /** Folders that somebody must remove if we are killed. */
    List<Path> folders();

    @Override
    void close();
}
