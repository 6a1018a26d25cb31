package org.brokercast.engine.cap;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/** The systemd that manages this user's processes: the system's for root, and the user's own for anybody else. */
final class Systemd {
    private static final long USER_ID = new UnixSystem().getUid();

    private Systemd() {}

    static boolean ownsCgroups() {
        return Files.isDirectory(Path.of("/run/systemd/system")) && Cgroup.isUnified(Cgroup.MOUNT);
    }

    static boolean asRoot() {
        return USER_ID == 0;
    }

    /** The control group of the user's systemd. It exists while that runs. */
    static Path userGroup() {
        return Cgroup.MOUNT.resolve("user.slice/user-" + USER_ID + ".slice/user@" + USER_ID + ".service");
    }

    /** Starts one of systemd's commands, which give up by themselves when they get no answer. */
    static Process start(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(program, asRoot() ? "--system" : "--user"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // Under sudo, cron or a CI service, these name another user's systemd, or none.
        builder.environment().put("XDG_RUNTIME_DIR", "/run/user/" + USER_ID);
        builder.environment().remove("DBUS_SESSION_BUS_ADDRESS");
        return builder.start();
    }

    /** Moves a process into a group of a unit, and returns the reason where that fails. */
    static Optional<String> attach(String unit, String group, long pid) {
        try {
            Process call = start(
                    "busctl",
                    "call",
                    "org.freedesktop.systemd1",
                    "/org/freedesktop/systemd1",
                    "org.freedesktop.systemd1.Manager",
                    "AttachProcessesToUnit",
                    "ssau",
                    unit,
                    "/" + group,
                    "1",
                    Long.toString(pid));
            String output = IOUtils.toString(call.inputReader()).strip();
            return call.onExit().join().exitValue() == 0 ? Optional.empty() : Optional.of(output);
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
