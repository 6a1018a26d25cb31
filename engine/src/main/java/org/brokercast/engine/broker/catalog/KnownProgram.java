package org.brokercast.engine.broker.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.brokercast.engine.broker.ConfigurationText;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.process.Program;

/** A program that is set up by the same recipe as its container. */
interface KnownProgram extends Program {
    Recipe recipe();

    /** Writes the recipe's files into a folder, each under its bare name. */
    default void writeFiles(Placeholders placeholders, Path folder) throws IOException {
        for (Map.Entry<String, String> file :
                placeholders.fill(recipe().files(tuning())).entrySet()) {
            Files.writeString(folder.resolve(Path.of(file.getKey()).getFileName()), file.getValue());
        }
    }

    @Override
    default Map<String, String> settings() {
        return recipe().settings(tuning());
    }

    @Override
    default Map<String, String> configuration() {
        return ConfigurationText.of(recipe().files(tuning()), Map.of());
    }

    @Override
    default boolean hasOurListeners() {
        return tuning().config() == null;
    }

    @Override
    default Pattern versionInOutput() {
        return recipe().versionInOutput();
    }

    @Override
    default String readyText() {
        return recipe().ready();
    }

    @Override
    default Duration leastWarmup() {
        return recipe().leastWarmup();
    }
}
