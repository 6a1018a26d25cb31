package org.brokercast.engine.broker.process;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.cap.Accounts;
import org.brokercast.engine.cap.Enclosure;
import org.brokercast.engine.even.EvenCap;
import org.brokercast.engine.even.SlicerMain;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A program of ours that cannot outlive us, not even after {@code kill -9}. */
public final class ChildProcess {

    private static final List<String> SBIN = List.of("/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin");

    /** Holds the program back until it is inside its cgroup. Its arguments pass through untouched. */
    private static final String GATE = "read -r _ && exec \"$@\" </dev/null";

    private static final String CLEAN_UP = """
            pid=$1 scratch=$2
            shift 2
            kill -9 "-$pid" || kill -9 "$pid"
            for group; do kill -9 $(cat "$group/cgroup.procs"); done
            sleep 1
            rm -rf "$scratch"
            rmdir "$@"
            """;

    private final Process process;
    private final Watchdog watchdog;
    private final @Nullable Enclosure enclosure;

    private final Path scratch;
    private final Path log;

    /** Present from the first even cap on. */
    private volatile @Nullable EvenCap even;

    /** Starts a program, with its output in {@code log}. */
    ChildProcess(Program.Launch launch, @Nullable Enclosure enclosure, Path scratch, Path log) throws IOException {
        this.enclosure = enclosure;
        this.scratch = scratch;
        this.log = log;
        List<String> gated = new ArrayList<>(List.of("/bin/sh", "-c", GATE, "brokercast"));
        gated.addAll(launch.command());
        ProcessBuilder builder = detached(gated)
                .directory(
                        Objects.requireNonNullElse(launch.directory(), scratch).toFile())
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().putAll(launch.env());
        process = builder.start();
        try (OutputStream gate = process.getOutputStream()) {
            List<String> leftovers = new ArrayList<>(List.of(Long.toString(process.pid()), scratch.toString()));
            if (enclosure != null) {
                enclosure.admit(process.pid());
                enclosure.folders().forEach(folder -> leftovers.add(folder.toString()));
            }
            watchdog = new Watchdog(CLEAN_UP, leftovers);
            gate.write('\n');
        }
    }

    /** In a session of its own, a child does not get the terminal's Ctrl-C before we have tidied up. */
    static ProcessBuilder detached(List<String> command) {
        return new ProcessBuilder(Stream.concat(find("setsid").map(Path::toString).stream(), command.stream())
                        .toList())
                .redirectErrorStream(true);
    }

    /** Looks for a program on the PATH, and where packages put daemons. */
    public static Optional<Path> find(String name) {
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
        return Stream.concat(Arrays.stream(path.split(File.pathSeparator, -1)), SBIN.stream())
                .map(folder -> Path.of(folder, name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** The path of a program that comes with our own Java. */
    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Its slicer is no member of the program's family, so its CPU time is not the program's. */
    synchronized void limitEvenly(Cap cap) {
        EvenCap held = even;
        if (held == null) {
            List<String> command = CappedProcess.javaIn(scratch);
            command.addAll(EvenCap.JAVA_OPTIONS);
            command.addAll(List.of(
                    "-Djna.tmpdir=" + scratch,
                    "-cp",
                    System.getProperty("java.class.path"),
                    SlicerMain.class.getName()));
            ProcessBuilder builder = detached(command)
                    .redirectErrorStream(false)
                    .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
            builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"));
            try {
                held = new EvenCap(builder.start(), () -> process.isAlive() ? pids() : List.of());
            } catch (IOException e) {
                throw new MachineException("Cannot start the process of an even cap: " + e, e);
            }
            even = held;
        }
        held.limit(cap);
    }

    Optional<EvenCap> even() {
        return Optional.ofNullable(even);
    }

    OptionalInt exitStatus() {
        return process.isAlive() ? OptionalInt.empty() : OptionalInt.of(process.exitValue());
    }

    /** A cgroup and an even cap count CPU time to the nanosecond; without either, the system's 10 ms ticks must do. */
    Optional<Broker.Usage> usage() {
        return Optional.<Accounts>ofNullable(enclosure)
                .flatMap(Broker.Usage::of)
                .or(() -> even().flatMap(cap -> Broker.Usage.of(cap.cpuMs(), cap.pids())))
                .or(() -> usageOf(family()));
    }

    /** Nothing where the system keeps the CPU time of other processes to itself, as macOS does. */
    public static Optional<Broker.Usage> usageOf(List<ProcessHandle> family) {
        return family.stream()
                .flatMap(member -> member.info().totalCpuDuration().stream())
                .reduce(Duration::plus)
                .map(time -> new Broker.Usage(Units.toMs(time), Accounts.residentBytes(pidsOf(family))));
    }

    List<Long> pids() {
        return pidsOf(family());
    }

    private static List<Long> pidsOf(List<ProcessHandle> processes) {
        return processes.stream().map(ProcessHandle::pid).toList();
    }

    private List<ProcessHandle> family() {
        return familyOf(process.toHandle());
    }

    public static List<ProcessHandle> familyOf(ProcessHandle first) {
        return Stream.concat(Stream.of(first), first.descendants()).toList();
    }

    /** Asks the program to end and makes it after the grace, or at once where there is none. Returns its exit status. */
    int stop(Duration grace) {
        List<ProcessHandle> family = family();
        even().ifPresent(EvenCap::close);
        if (!grace.isZero()) {
            process.destroy();
            process.onExit()
                    .completeOnTimeout(process, grace.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        family.forEach(ProcessHandle::destroyForcibly);
        return process.onExit().join().exitValue();
    }

    /** Everything has been removed. */
    void dismissWatchdog() {
        watchdog.dismiss();
    }
}
