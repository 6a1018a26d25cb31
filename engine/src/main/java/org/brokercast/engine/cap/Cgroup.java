package org.brokercast.engine.cap;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A control group of our own, in either version of the kernel's interface. */
sealed class Cgroup implements Enclosure permits SystemdScope {
    static final Path MOUNT = Path.of("/sys/fs/cgroup");

    private static final int REMOVAL_TRIES = 100;
    private static final Duration REMOVAL_PAUSE = Duration.ofMillis(20);

    private final boolean unified;
    private final Path cpu;
    private final Path accounting;
    private final Path memory;
    private final PeriodClock periods;

    private Cgroup(boolean unified, Path cpu, Path accounting, Path memory) {
        this.unified = unified;
        this.cpu = cpu;
        this.accounting = accounting;
        this.memory = memory;
        this.periods = new PeriodClock(() -> read(cpu.resolve("cpu.stat")));
    }

    Cgroup(Cgroup same) {
        this(same.unified, same.cpu, same.accounting, same.memory);
    }

    /**
     * Creates a group, where we may.
     *
     * @param mount where the hierarchies are mounted
     * @param membership a process's {@code /proc/PID/cgroup}
     */
    static Optional<Cgroup> create(Path mount, Path membership, String name, @Nullable Long memoryBytes) {
        try {
            if (isUnified(mount)) {
                List<Path> ancestors = Stream.iterate(
                                own(mount, membership, ""), at -> at != null && at.startsWith(mount), Path::getParent)
                        .toList();
                // The nearest that can cap is taken, and only without one the nearest that can limit memory.
                Predicate<Path> caps = parent -> handsOut(parent, "cpu");
                for (Predicate<Path> suits : List.of(caps, parent -> true)) {
                    for (Path parent : ancestors) {
                        Optional<Cgroup> group =
                                suits.test(parent) ? below(parent, name, memoryBytes) : Optional.empty();
                        if (group.isPresent()) {
                            return group;
                        }
                    }
                }
                return Optional.empty();
            }
            return Optional.of(new Cgroup(
                            false,
                            ownV1(mount, membership, "cpu").resolve(name),
                            ownV1(mount, membership, "cpuacct").resolve(name),
                            ownV1(mount, membership, memoryBytes == null ? "cpu" : "memory")
                                    .resolve(name)))
                    .filter(made -> made.makeFolders(memoryBytes));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Creates a group in a version 2 group. For a memory limit it goes without the cpu controller, where it must. */
    static Optional<Cgroup> below(Path parent, String name, @Nullable Long memoryBytes) {
        boolean caps = handsOut(parent, "cpu");
        return Optional.of(at(parent.resolve(name)))
                .filter(group ->
                        (memoryBytes == null ? caps : handsOut(parent, "memory")) && group.makeFolders(memoryBytes));
    }

    /** Whether a group's children have a controller. It is turned on where we may, but only the root can have both that and processes. */
    private static boolean handsOut(Path group, String controller) {
        Path control = group.resolve("cgroup.subtree_control");
        if (!Files.isWritable(group.resolve("cgroup.procs"))) {
            return false;
        }
        if (lists(control, controller)) {
            return true;
        }
        boolean root = !Files.exists(group.resolve("cgroup.type"));
        if (!lists(group.resolve("cgroup.controllers"), controller)
                || !(root || read(group.resolve("cgroup.procs")).isEmpty())) {
            return false;
        }
        try {
            Files.writeString(control, "+" + controller);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    static boolean lists(Path file, String controller) {
        return read(file).stream().anyMatch(line -> List.of(line.split(" ", -1)).contains(controller));
    }

    /** The group that somebody else made for a process, if its path holds the marker.  It is not ours to close. */
    static Optional<Cgroup> ofProcess(long pid, String marker) {
        Path membership = Path.of("/proc", Long.toString(pid), "cgroup");
        try {
            if (isUnified(MOUNT)) {
                return Optional.of(own(MOUNT, membership, ""))
                        .filter(folder -> folder.toString().contains(marker))
                        .map(Cgroup::at);
            }
            Path cpu = ownV1(MOUNT, membership, "cpu");
            Path accounting = ownV1(MOUNT, membership, "cpuacct");
            return Stream.of(cpu, accounting)
                            .allMatch(folder -> folder.toString().contains(marker))
                    ? Optional.of(new Cgroup(false, cpu, accounting, accounting))
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    static boolean isUnified(Path mount) {
        return Files.exists(mount.resolve("cgroup.controllers"));
    }

    private static Cgroup at(Path folder) {
        return new Cgroup(true, folder, folder, folder);
    }

    /** The group that a process is in, under one controller; the empty name is version 2's. */
    private static Path own(Path hierarchy, Path membership, String controller) throws IOException {
        return Files.readAllLines(membership).stream()
                .map(line -> line.split(":", 3))
                .filter(parts ->
                        parts.length == 3 && List.of(parts[1].split(",", -1)).contains(controller))
                .map(parts -> hierarchy.resolve(parts[2].substring(1)).normalize())
                .filter(folder -> folder.startsWith(hierarchy) && Files.isDirectory(folder))
                .findFirst()
                .orElse(hierarchy);
    }

    private static Path ownV1(Path mount, Path membership, String controller) throws IOException {
        return own(mount.resolve(controller).toRealPath(), membership, controller);
    }

    private boolean makeFolders(@Nullable Long memoryBytes) {
        try {
            for (Path folder : folders()) {
                Files.createDirectory(folder);
            }
            if (memoryBytes != null) {
                Files.writeString(
                        memory.resolve(unified ? "memory.max" : "memory.limit_in_bytes"), memoryBytes.toString());
                // Swap would turn the limit into a slowdown. Its file exists only where the kernel accounts for it.
                Path swap = memory.resolve(unified ? "memory.swap.max" : "memory.memsw.limit_in_bytes");
                if (Files.exists(swap)) {
                    Files.writeString(swap, unified ? "0" : memoryBytes.toString());
                }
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
    public boolean caps() {
        return Files.exists(quotaFile());
    }

    private Path quotaFile() {
        return cpu.resolve(unified ? "cpu.max" : "cpu.cfs_quota_us");
    }

    @Override
    public void admit(long pid) {
        folders().forEach(folder -> write(folder.resolve("cgroup.procs"), Long.toString(pid)));
    }

    @Override
    public void limit(Cap cap) {
        if (unified) {
            write(cpu.resolve("cpu.max"), quotaUs(cap) + " " + periodUs(cap));
        } else {
            write(cpu.resolve("cpu.cfs_period_us"), Long.toString(periodUs(cap)));
            write(cpu.resolve("cpu.cfs_quota_us"), Long.toString(quotaUs(cap)));
        }
    }

    @Override
    public boolean adjust(Cap quota) {
        Path file = quotaFile();
        if (!Files.isWritable(file)) {
            return false;
        }
        long periodUs = periodUs(quota().filter(Cap::limits).orElse(quota));
        periods.awaitRefill(1000 * periodUs);
        if (!unified && periodUs != periodUs(quota)) {
            limit(quota);
            return true;
        }
        write(file, quotaUs(quota) + (unified ? " " + periodUs(quota) : ""));
        return true;
    }

    @Override
    public Optional<Cap> quota() {
        List<String> words = List.of(String.join(" ", read(quotaFile())).split(" ", -1));
        if (!words.get(0).matches("\\d+")) {
            return words.get(0).isEmpty() ? Optional.empty() : Optional.of(Cap.NONE);
        }
        return (unified ? words.stream().skip(1) : read(cpu.resolve("cpu.cfs_period_us")).stream())
                .findFirst()
                .map(Double::valueOf)
                .map(periodUs -> new Cap(100 * Double.parseDouble(words.get(0)) / periodUs, periodUs / 1000));
    }

    private static long periodUs(Cap cap) {
        return Math.round(cap.periodMs() * 1000);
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
    public boolean outOfMemory() {
        return read(memory.resolve(unified ? "memory.events" : "memory.oom_control")).stream()
                .anyMatch(line -> line.matches("oom_kill [1-9]\\d*"));
    }

    @Override
    public List<Long> pids() {
        return read(cpu.resolve("cgroup.procs")).stream().map(Long::valueOf).toList();
    }

    @Override
    public List<Path> folders() {
        return Stream.of(cpu, accounting, memory).distinct().toList();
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

    /** The lines of a kernel file; none where it is gone. */
    static List<String> read(Path file) {
        try {
            return Files.readAllLines(file, StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return List.of();
        }
    }

    private static void write(Path file, String value) {
        try {
            Files.writeString(file, value);
        } catch (IOException e) {
            throw new MachineException(
                    "The kernel refused '" + value + "' for " + file + " (" + e.getMessage()
                            + "). A cap cannot exceed a limit that Brokercast itself runs under.",
                    e);
        }
    }
}
