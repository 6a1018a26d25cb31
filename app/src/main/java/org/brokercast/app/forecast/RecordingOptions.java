package org.brokercast.app.forecast;

import java.nio.file.Path;
import org.brokercast.app.console.Console;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.files.Recording;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The recording or the logs that are read. */
public final class RecordingOptions {
    @Parameters(
            paramLabel = "RECORDING",
            description =
                    "A folder that 'record' or another command wrote, a folder of mqttCheck's logs, or one CSV file.")
    public Path path;

    @Option(
            names = "--ticks-per-second",
            paramLabel = "N",
            description = "The unit of the durations in mqttCheck's logs; 1000 for ms.")
    @Nullable
    Double ticksPerSecond;

    /** Opens it, and passes on the warnings from reading mqttCheck's logs. */
    public Recording open(Console console) {
        if (ticksPerSecond != null && !(ticksPerSecond >= 1 && Double.isFinite(ticksPerSecond))) {
            throw new InputException("--ticks-per-second must be at least 1, such as 10000000.");
        }
        Recording recording = Recording.openAny(path, ticksPerSecond);
        if (recording.logs() != null) {
            recording.manifest().warnings().forEach(console::warn);
        }
        return recording;
    }
}
