package org.brokercast.bench.cap;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;

/** A control group of our own, in either version of the kernel's interface. */
final class Cgroup implements Enclosure {
    private static final long PERIOD_US = Math.round(Cap.PERIOD_MS * 1000);
    private static final int REMOVAL_TRIES = 100;
    private static final Duration REMOVAL_PAUSE = Duration.ofMillis(20);

    private final boolean unified;
    private final Path cpu;
    private final Path accounting;

    private Cgroup(boolean unified, Path cpu, Path accounting) {
        this.unified = unified;
        this.cpu = cpu;
        this.accounting = accounting;
    }

    /**
     * Creates a group, where we may.
     *
     * @param mount where the hierarchies are mounted
     * @param membership a process's {@code /proc/PID/cgroup}
     */
    static Optional<Cgroup> create(Path mount, Path membership, String name) {
        try {
            Optional<Cgroup> group = Files.exists(mount.resolve("cgroup.controllers"))
                    ? parentV2(mount, membership).map(parent -> at(parent.resolve(name)))
                    : Optional.of(new Cgroup(
                            false,
                            parentV1(mount, membership, "cpu").resolve(name),
                            parentV1(mount, membership, "cpuacct").resolve(name)));
            return group.filter(Cgroup::makeFolders);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** A version 2 group that somebody else made. */
    static Cgroup at(Path folder) {
        return new Cgroup(true, folder, folder);
    }

    /** The group that a process is in, under one controller; the empty name is version 2's. */
    static Path own(Path hierarchy, Path membership, String controller) throws IOException {
        return Files.readAllLines(membership).stream()
                .map(line -> line.split(":", 3))
                .filter(parts ->
                        parts.length == 3 && List.of(parts[1].split(",", -1)).contains(controller))
                .map(parts -> hierarchy.resolve(parts[2].substring(1)).normalize())
                .filter(folder -> folder.startsWith(hierarchy) && Files.isDirectory(folder))
                .findFirst()
                .orElse(hierarchy);
    }

    private static Path parentV1(Path mount, Path membership, String controller) throws IOException {
        return own(mount.resolve(controller).toRealPath(), membership, controller);
    }

    /** In version 2 a group with processes cannot hand out controllers, so the nearest ancestor that does is taken. */
    private static Optional<Path> parentV2(Path mount, Path membership) throws IOException {
        for (Path at = own(mount, membership, ""); at != null && at.startsWith(mount); at = at.getParent()) {
            String controllers = Files.readString(at.resolve("cgroup.subtree_control"));
            if (List.of(controllers.strip().split(" ", -1)).contains("cpu")
                    && Files.isWritable(at.resolve("cgroup.procs"))) {
                return Optional.of(at);
            }
        }
        return Optional.empty();
    }

    private boolean makeFolders() {
        try {
            for (Path folder : folders()) {
                Files.createDirectory(folder);
            }
            return true;
        } catch (IOException e) {
            close();
            return false;
        }
    }

    @Override
    public String method() {
        return unified ? "cgroup v2" : "cgroup v1";
    }

    @Override
    public List<String> wrap(List<String> command) {
        return command;
    }

    @Override
    public void admit(long pid) {
        folders().forEach(folder -> write(folder.resolve("cgroup.procs"), Long.toString(pid)));
    }

    @Override
    public void limit(Cap cap) {
        if (unified) {
            write(cpu.resolve("cpu.max"), quotaUs(cap) + " " + PERIOD_US);
        } else {
            write(cpu.resolve("cpu.cfs_period_us"), Long.toString(PERIOD_US));
            write(cpu.resolve("cpu.cfs_quota_us"), Long.toString(quotaUs(cap)));
        }
    }

    /** Whether the kernel holds this quota for a version 2 group. */
    boolean enforces(Cap cap) {
        return read(cpu.resolve("cpu.max")).equals(List.of(quotaUs(cap) + " " + PERIOD_US));
    }

    private static long quotaUs(Cap cap) {
        return Math.round(cap.quotaMs() * 1000);
    }

    @Override
    public OptionalDouble cpuMs() {
        if (unified) {
            return read(cpu.resolve("cpu.stat")).stream()
                    .filter(line -> line.startsWith("usage_usec "))
                    .mapToDouble(line -> Long.parseLong(line.substring(line.indexOf(' ') + 1)) / 1e3)
                    .findFirst();
        }
        return read(accounting.resolve("cpuacct.usage")).stream()
                .mapToDouble(ns -> Long.parseLong(ns) / 1e6)
                .findFirst();
    }

    @Override
    public List<Long> pids() {
        return read(cpu.resolve("cgroup.procs")).stream().map(Long::valueOf).toList();
    }

    @Override
    public List<Path> folders() {
        return Stream.of(cpu, accounting).distinct().toList();
    }

    /** Ends what is still inside, all of it ours, and waits for the kernel to let the group go. */
    @Override
    public void close() {
        for (int i = 0; i < REMOVAL_TRIES && folders().stream().anyMatch(Files::exists); i++) {
            pids().forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
            if (!folders().stream().map(Path::toFile).filter(File::exists).allMatch(File::delete)) {
                LockSupport.parkNanos(REMOVAL_PAUSE.toNanos());
            }
        }
    }

    private static List<String> read(Path file) {
        try {
            return Files.readAllLines(file);
        } catch (IOException e) {
            return List.of();
        }
    }

    private static void write(Path file, String value) {
        try {
            Files.writeString(file, value);
        } catch (IOException e) {
            throw new MachineException(
                    "The kernel refused '" + value + "' for " + file + " (" + e.getMessage() + "). " + REMEDY
                            + ", and cannot exceed a limit that Brokercast itself runs under.",
                    e);
        }
    }
}
