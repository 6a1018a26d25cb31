package org.brokercast.perf;

import java.io.PrintStream;
import java.nio.file.Path;

/** One measurement. */
interface Study {
    /** Works in {@code folder}, which is new and is removed afterwards. */
    void run(Path folder, PrintStream out) throws Exception;
}
