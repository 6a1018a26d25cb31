package org.brokercast.perf;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Runs other programs in a study's folder. */
record Tools(Path folder) {
    static String resource(String name) throws IOException {
        return IOUtils.toString(Objects.requireNonNull(Tools.class.getResource(name)), StandardCharsets.UTF_8);
    }

    /** Compiles the C file of this name into a file of that name. */
    Path compile(String name, String... options) throws IOException, InterruptedException {
        Files.writeString(folder.resolve(name + ".c"), resource(name + ".c"));
        run(Stream.concat(Stream.of("cc", "-O2", "-o", name, name + ".c"), Stream.of(options))
                .toArray(String[]::new));
        return folder.resolve(name);
    }

    /** Returns what the program printed, and throws where it fails. */
    String run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command[0] + " failed: " + output);
        }
        return output;
    }
}
