package org.brokercast.engine.broker.catalog;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.ConfigurationText;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.Tuning;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.InputException;

/** A known broker that is installed on this machine. */
record InstalledProgram(
        @Override String name,
        @Override Recipe recipe,
        @Override Tuning tuning) implements KnownProgram {
    InstalledProgram {
        InputException.require(
                tuning.tls() == Tuning.Tls.NONE || !recipe.tls().isEmpty(),
                "'tls' does not apply to " + name + ". Start it yourself, and give its mqtts:// URL.");
    }

    @Override
    public List<Path> files() {
        return List.of(recipe.installation().find());
    }

    @Override
    public Launch prepare(Placeholders placeholders, Path scratch) throws IOException {
        List<String> command = recipe.installation().prepare(recipe::resource, scratch);
        writeFiles(placeholders, scratch);
        // Paths in a user's configuration are relative to it.
        Path directory = tuning.config() == null
                ? null
                : tuning.config().toAbsolutePath().getParent();
        return new Launch(placeholders.fill(command), placeholders.fill(recipe.env(tuning)), directory);
    }

    @Override
    public Map<String, String> configuration() {
        return ConfigurationText.of(recipe.files(tuning), recipe.env(tuning));
    }

    @Override
    public Map<String, String> remedies() {
        return recipe.installation().remedies();
    }

    @Override
    public Protocol newestProtocol() {
        return Objects.requireNonNullElse(recipe.installation().protocol(), Protocol.V5);
    }

    @Override
    public BrokerSpec offeringTls() {
        return recipe.tls().isEmpty() ? this : new InstalledProgram(name, recipe, tuning.offeringTls());
    }
}
