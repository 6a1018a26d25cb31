package org.brokercast.engine.cap;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.lang3.SystemUtils;

/** Says why this machine gives us no control group, and how to get one. */
final class CapRemedy {
    private static final String DOCKER = "use a broker in a container, such as docker:mosquitto";

    private CapRemedy() {}

    static String here() {
        if (!SystemUtils.IS_OS_LINUX) {
            return "Only Linux can limit a program, so " + DOCKER + ".";
        }
        if (!Systemd.ownsCgroups() || Systemd.asRoot()) {
            return Systemd.asRoot()
                    ? "This machine lets not even root create a control group with the cpu controller, as is usual inside a container. Run Brokercast outside it, or "
                            + DOCKER + "."
                    : "Without cgroup v2 and systemd, only root can limit a program. Run Brokercast with sudo, or "
                            + DOCKER + ".";
        }
        Path controllers = Systemd.userGroup().resolve("cgroup.controllers");
        if (!Files.exists(controllers)) {
            return "Your user has no systemd of its own running, as under sudo, cron or a CI service. This starts one:\n  sudo loginctl enable-linger \"$(id -un)\"";
        }
        if (!Cgroup.lists(controllers, "cpu") || !Cgroup.lists(controllers, "memory")) {
            return """
     systemd does not let your user limit both CPU and memory. Run these commands, then log out of all sessions and in again:
       sudo mkdir -p /etc/systemd/system/user@.service.d
       printf '[Service]\\nDelegate=cpu memory pids\\n' | sudo tee /etc/systemd/system/user@.service.d/delegate.conf
       sudo systemctl daemon-reload""";
        }
        return "Your user's systemd does not answer on its bus. Install the package dbus-user-session and log in again, or "
                + DOCKER + ".";
    }
}
