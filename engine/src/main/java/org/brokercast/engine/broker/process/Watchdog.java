package org.brokercast.engine.broker.process;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A small shell process that cleans up after us when we die, even by {@code kill -9}. It waits for its input to end. */
public final class Watchdog {
    private final Process process;

    /** The script gets the arguments as {@code $1} and so on, so that none of them is read as shell code. */
    public Watchdog(String script, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of("/bin/sh", "-c", "trap '' INT HUP TERM; read -r _\n" + script, "brokercast-watchdog"));
        command.addAll(arguments);
        process = ChildProcess.detached(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** We have cleaned up ourselves. */
    public void dismiss() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }
}
