package org.brokercast.engine.cap;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.brokercast.model.MachineException;
import org.jspecify.annotations.Nullable;

/**
 * A group of ours inside a scope that systemd has delegated to us. That needs no root, and systemd leaves the group's
 * quota alone. A small process keeps the scope while we live, and systemd removes the scope when it is empty.
 */
final class SystemdScope extends Cgroup {
    private static final String GROUP = "program";

    /** The keeper moves into a group of its own, since a group that hands out controllers can hold no process. */
    private static final String KEEPER = """
    trap '' INT HUP
    scope=$0$(sed -n 's/^0:://p' /proc/self/cgroup)
    mkdir "$scope/keeper" && echo 0 >"$scope/keeper/cgroup.procs" && echo "$scope" && read -r _
    """;

    private final String unit;
    private final Process keeper;

    private SystemdScope(String unit, Process keeper, Cgroup group) {
        super(group);
        this.unit = unit;
        this.keeper = keeper;
    }

    static Optional<SystemdScope> create(String name, @Nullable Long memoryBytes) {
        if (!Systemd.ownsCgroups()) {
            return Optional.empty();
        }
        String unit = name + ".scope";
        try {
            Process keeper = Systemd.start(
                    "systemd-run",
                    "--scope",
                    "--quiet",
                    "--collect",
                    "--unit=" + unit,
                    "--property=Delegate=yes",
                    "--",
                    "/bin/sh",
                    "-c",
                    KEEPER,
                    Cgroup.MOUNT.toString());
            Optional<SystemdScope> scope = Optional.ofNullable(
                            keeper.inputReader().readLine())
                    .filter(folder -> folder.endsWith(unit))
                    .flatMap(folder -> Cgroup.below(Path.of(folder), GROUP, memoryBytes))
                    .map(group -> new SystemdScope(unit, keeper, group));
            if (scope.isEmpty()) {
                keeper.destroyForcibly();
            }
            return scope;
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public String method() {
        return Systemd.asRoot() ? "systemd scope" : "systemd user scope";
    }

    /** A user may not move a process out of a login session, but systemd does it for them. */
    @Override
    public void admit(long pid) {
        Systemd.attach(unit, GROUP, pid).ifPresent(refusal -> {
            throw new MachineException(
                    "systemd did not move the program into " + unit + " (" + refusal + "). Use a docker: broker.");
        });
    }

    @Override
    public void close() {
        super.close();
        keeper.destroyForcibly().onExit().join();
    }
}
