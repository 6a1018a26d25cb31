package org.brokercast.bench.broker;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.brokercast.model.MachineException;

/** The installed Mosquitto. */
record Mosquitto(
        @Override String name,
        @Override Recipe recipe,
        @Override Tuning tuning) implements KnownProgram {
    @Override
    public List<Path> files() {
        return List.of(
                ChildProcess.find("mosquitto")
                        .orElseThrow(
                                () -> new MachineException(
                                        "mosquitto is not installed. Install it (apt install mosquitto, brew install mosquitto), or use --broker embedded.")));
    }

    @Override
    public Launch prepare(Placeholders placeholders, Path scratch) throws IOException {
        Path program = files().get(0);
        writeFiles(placeholders, scratch);
        // Paths in a user's configuration are relative to it.
        Path directory = tuning.config() == null
                ? null
                : tuning.config().toAbsolutePath().getParent();
        return new Launch(
                List.of(
                        program.toAbsolutePath().toString(),
                        "-c",
                        scratch.resolve("mosquitto.conf").toString()),
                Map.of(),
                directory);
    }

    @Override
    public BrokerSpec offeringTls() {
        return new Mosquitto(name, recipe, tuning.offeringTls());
    }
}
