package org.brokercast.engine.broker;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs the programs that come with our own Java. */
final class JdkTool {
    private static final long PATIENCE_SECONDS = 60;

    private JdkTool() {}

    static String path(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Returns what the program printed, and throws where it fails or hangs. */
    static String run(List<String> command, Map<String, String> environment) throws IOException {
        ProcessBuilder builder = ChildProcess.detached(command);
        builder.environment().putAll(environment);
        Process process = builder.start();
        CompletableFuture<?> ended = process.onExit()
                .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .exceptionally(late -> process.destroyForcibly());
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        ended.join();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(command.get(0) + " failed: " + output.strip());
        }
        return output;
    }
}
