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

/** A scope of the user's systemd, which gives a quota without root. systemd removes it when it is empty. */
final class SystemdScope implements Enclosure {
    private static final Path MOUNT = Path.of("/sys/fs/cgroup");
    private static final int PATIENCE_SECONDS = 10;

    private final String unit;
    private long pid;

    private SystemdScope(String name) {
        unit = name + ".scope";
    }

    /** Tries a scope with a quota first, because systemd ignores a quota in silence where cpu is not delegated. */
    static Optional<SystemdScope> create(String name) {
        boolean works = succeeds(List.of(
                "systemd-run",
                "--user",
                "--scope",
                "--quiet",
                "--collect",
                "--property=CPUQuota=50%",
                "sh",
                "-c",
                "grep -q '^50000 ' \"" + MOUNT + "$(sed -n 's/^0:://p' /proc/self/cgroup)/cpu.max\""));
        return works ? Optional.of(new SystemdScope(name)) : Optional.empty();
    }

    @Override
    public String method() {
        return "systemd user scope";
    }

    @Override
    public List<String> wrap(List<String> command) {
        return Stream.concat(
                        Stream.of("systemd-run", "--user", "--scope", "--quiet", "--collect", "--unit=" + unit, "--"),
                        command.stream())
                .toList();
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

    private Optional<Cgroup> group() {
        try {
            return Optional.of(Cgroup.own(MOUNT, Path.of("/proc", Long.toString(pid), "cgroup"), ""))
                    .filter(folder -> folder.endsWith(unit))
                    .map(Cgroup::at);
        } catch (IOException e) {
            return Optional.empty();
        }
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
