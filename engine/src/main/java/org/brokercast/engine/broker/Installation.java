package org.brokercast.engine.broker;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.MachineException;
import org.jspecify.annotations.Nullable;

/**
 * How an installed broker is found and started, as the key {@code program} of its {@link Recipe} says.
 *
 * @param command its name on the PATH
 * @param install how to get it
 * @param script a shell script that gets the command's path and starts it; empty where the arguments will do
 * @param release present for an Erlang release, which keeps its settings and data in its own folder
 * @param protocol the newest that it speaks
 * @param remedies what to tell the user when it dies, by a text in its output
 */
record Installation(
        String command,
        String install,
        List<String> arguments,
        String script,
        @Nullable ErlangRelease release,
        Protocol protocol,
        Map<String, String> remedies) {
    static Installation of(String recipe, JsonNode yaml) {
        JsonNode release = yaml.path("release");
        return new Installation(
                yaml.path("name").asText(),
                yaml.path("install").asText(),
                Recipe.lines(yaml.path("arguments")),
                yaml.has("script") ? Recipe.resource(recipe, yaml.path("script").asText()) : "",
                release.isMissingNode()
                        ? null
                        : new ErlangRelease(
                                release.path("file").asText(),
                                release.path("pattern").asText()),
                Protocol.parse(yaml.path("protocol").asText("5")),
                Recipe.texts(yaml.path("remedies")));
    }

    /** Throws where the command is missing, or cannot be given our settings. */
    Path find() {
        Path found = ChildProcess.find(command)
                .map(Path::toAbsolutePath)
                .orElseThrow(() -> new MachineException(command + " is not on the PATH. To get it: " + install + "."));
        if (release != null && !release.isMovable(found)) {
            throw new MachineException(found
                    + " is not part of a release in one folder. A system package runs as its own user, with the settings in /etc, so we cannot keep it on loopback. Give the running service's URL, or "
                    + install + ".");
        }
        return found;
    }

    /** The words that start it, with placeholders still open. */
    List<String> prepare(Path scratch) throws IOException {
        String program = (release == null ? find() : ErlangRelease.copy(find(), scratch.resolve("release"))).toString();
        return script.isEmpty()
                ? Stream.concat(Stream.of(program), arguments.stream()).toList()
                : List.of(
                        "/bin/sh",
                        Files.writeString(scratch.resolve("start.sh"), script).toString(),
                        program);
    }
}
