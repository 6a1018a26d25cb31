package org.brokercast.engine.broker.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.brokercast.engine.broker.process.ChildProcess;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.MachineException;
import org.jspecify.annotations.Nullable;

/**
 * How an installed broker is found and started, as the key {@code program} of its {@link Recipe} says.
 *
 * @param name that of its command on the PATH
 * @param install how to get it
 * @param script the file of a shell script that gets the command's path and starts it; empty where the arguments will do
 * @param release present for an Erlang release, which keeps its settings and data in its own folder
 * @param protocol the newest that it speaks, where that is not 5
 * @param remedies what to tell the user when it dies, by a text in its output
 */
record Installation(
        String name,
        String install,
        List<String> arguments,
        String script,
        @Nullable ErlangRelease release,
        @Nullable Protocol protocol,
        Map<String, String> remedies) {

    /** Throws where the command is missing, or cannot be given our settings. */
    Path find() {
        Path found = ChildProcess.find(name)
                .map(Path::toAbsolutePath)
                .orElseThrow(() -> new MachineException(name + " is not on the PATH. To get it: " + install + "."));
        if (release != null && !release.isMovable(found)) {
            throw new MachineException(found
                    + " is not part of a release in one folder. A system package runs as its own user, with the settings in /etc, so we cannot keep it on loopback. Give the running service's URL, or "
                    + install + ".");
        }
        return found;
    }

    /** The words that start it, with placeholders still open. */
    List<String> prepare(UnaryOperator<String> resource, Path scratch) throws IOException {
        String program = (release == null ? find() : ErlangRelease.copy(find(), scratch.resolve("release"))).toString();
        return script.isEmpty()
                ? Stream.concat(Stream.of(program), arguments.stream()).toList()
                : List.of(
                        "/bin/sh",
                        Files.writeString(scratch.resolve("start.sh"), resource.apply(script))
                                .toString(),
                        program);
    }
}
