package org.brokercast.bench.broker;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** HiveMQ Community Edition from our own class path, in a JVM of its own so that it can be capped. */
record EmbeddedHiveMq(
        @Override String name,
        @Override Recipe recipe,
        @Override Tuning tuning) implements KnownProgram {
    private static final long HEAP_MEGABYTES = 1024;

    @Override
    public List<Path> files() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> entry.matches(".*hivemq-community-edition[^/]*\\.jar"))
                .map(Path::of)
                .toList();
    }

    @Override
    public Launch prepare(Placeholders placeholders, Path scratch) throws IOException {
        writeFiles(placeholders, scratch);
        long heap = tuning.memoryBytes() == null
                ? HEAP_MEGABYTES
                : Math.min(HEAP_MEGABYTES, (tuning.memoryBytes() >> 20) / 2);
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms" + heap + "m",
                "-Xmx" + heap + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:-UsePerfData",
                "-Duser.language=en",
                "-Djava.net.preferIPv4Stack=true",
                "-Djava.io.tmpdir=" + scratch,
                "-Dlogback.configurationFile=" + scratch.resolve("logback.xml"),
                "-cp",
                System.getProperty("java.class.path"),
                "org.brokercast.bench.broker.HiveMqMain",
                scratch.toString());
        // The class path may be relative to our own directory.
        return new Launch(command, Map.of(), Path.of("").toAbsolutePath());
    }
}
