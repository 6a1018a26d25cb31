package org.brokercast.bench.broker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.brokercast.model.MachineException;

/** The installed Mosquitto. */
record Mosquitto() implements Program {
    @Override
    public String name() {
        return "mosquitto";
    }

    @Override
    public List<String> prepare(int port, Path scratch) throws IOException {
        Path program = ChildProcess.find("mosquitto")
                .orElseThrow(
                        () -> new MachineException("mosquitto is not installed. Install it (apt install mosquitto, "
                                + "brew install mosquitto), or use --broker embedded."));
        List<String> lines = new ArrayList<>(List.of("listener " + port + " 127.0.0.1"));
        settings().forEach((key, value) -> lines.add(key + " " + value));
        return List.of(
                program.toString(),
                "-c",
                Files.write(scratch.resolve("mosquitto.conf"), lines).toString());
    }

    @Override
    public Map<String, String> settings() {
        return Map.of(
                "allow_anonymous", "true",
                "set_tcp_nodelay", "true",
                "persistence", "false",
                "max_queued_messages", "1000",
                "connection_messages", "false");
    }

    @Override
    public Pattern versionInOutput() {
        return Pattern.compile("mosquitto version (\\S+)");
    }

    @Override
    public Duration leastWarmup() {
        return Duration.ZERO;
    }
}
