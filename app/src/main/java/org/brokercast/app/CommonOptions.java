package org.brokercast.app;

import org.brokercast.model.Defaults;
import picocli.CommandLine.Option;

/** The options of every command that involves chance. */
final class CommonOptions {
    @Option(names = "--seed", paramLabel = "N", description = "The seed of all that is random (default: 1).")
    long seed = Defaults.SEED;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;
}
