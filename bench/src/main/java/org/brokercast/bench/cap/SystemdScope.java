package org.brokercast.bench.cap;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A scope of the user's systemd, which gives a quota without root. systemd removes it when it is empty. */
final class SystemdScope implements Enclosure {

    private static final int PATIENCE_SECONDS = 10;

    private final String unit;
    private final List<String> limits;
    private long pid;
    private @Nullable Cgroup adjusted;

    private SystemdScope(String name, @Nullable Long memoryBytes) {
        unit = name + ".scope";
        limits = memoryBytes == null
                ? List.of()
                : List.of("--property=MemoryMax=" + memoryBytes, "--property=MemorySwapMax=0");
    }

    /** Tries a scope with a quota first, because systemd ignores a limit in silence where it is not delegated. */
    static Optional<SystemdScope> create(String name, @Nullable Long memoryBytes) {
        String check = "cd \"" + Cgroup.MOUNT + "$(sed -n 's/^0:://p' /proc/self/cgroup)\" && grep -q '^50000 ' cpu.max"
                + (memoryBytes == null ? "" : " && test -e memory.max");
        boolean works = succeeds(inScope(List.of("--property=CPUQuota=50%"), List.of("sh", "-c", check)));
        return works ? Optional.of(new SystemdScope(name, memoryBytes)) : Optional.empty();
    }

    private static List<String> inScope(List<String> options, List<String> command) {
        return Stream.of(
                        List.of("systemd-run", "--user", "--scope", "--quiet", "--collect"),
                        options,
                        List.of("--"),
                        command)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public String method() {
        return "systemd user scope";
    }

    @Override
    public List<String> wrap(List<String> command) {
        return inScope(
                Stream.concat(Stream.of("--unit=" + unit), limits.stream()).toList(), command);
    }

    @Override
    public void admit(long processId) {
        pid = processId;
    }

    @Override
    public void limit(Cap cap) {
        boolean set =
                succeeds(List.of("systemctl", "--user", "set-property", "--runtime", unit, "CPUQuota=" + cap + "%"));
        Countdown patience = new Countdown(Duration.ofSeconds(set ? PATIENCE_SECONDS : 0));
        while (group().filter(group -> group.enforces(cap)).isEmpty()) {
            if (patience.expired()) {
                throw new MachineException(
                        "systemd did not apply the " + cap + " % cap to " + unit + ". " + REMEDY + ".");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }

    /** The user owns the scope's files. Asking systemd instead would start a process for every change. */
    @Override
    public boolean adjust(Cap quota) {
        adjusted = adjusted == null ? group().orElse(null) : adjusted;
        return adjusted != null && adjusted.adjust(quota);
    }

    @Override
    public OptionalDouble cpuMs() {
        return group().map(Cgroup::cpuMs).orElse(OptionalDouble.empty());
    }

    @Override
    public List<Long> pids() {
        return group().map(Cgroup::pids).orElse(List.of());
    }

    @Override
    public List<Path> folders() {
        return List.of();
    }

    @Override
    public void close() {
        succeeds(List.of("systemctl", "--user", "kill", "--signal=SIGKILL", unit));
    }

    /** The scope and its counter go with the last process, so a kill is seen only while something survives. */
    @Override
    public boolean outOfMemory() {
        return group().filter(Cgroup::outOfMemory).isPresent();
    }

    private Optional<Cgroup> group() {
        return Cgroup.ofProcess(pid, unit);
    }

    private static boolean succeeds(List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            Process ended = process.onExit()
                    .completeOnTimeout(process, PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join();
            boolean success = !ended.isAlive() && ended.exitValue() == 0;
            process.destroyForcibly();
            return success;
        } catch (IOException e) {
            return false;
        }
    }
}
