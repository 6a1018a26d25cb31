package org.brokercast.engine.workers;

import java.util.Optional;

/** Numbered workers that have been started. Their output goes to a {@link WorkerLogs}. Closing this ends and removes them all. */
public interface Workers extends AutoCloseable {
    /** Replaces the text that a worker reads through {@link Reporter#signal}. It may take a moment to get there. */
    void signal(int worker, String text);

    /** What keeps a worker from starting, as far as is known. */
    default Optional<String> obstacle(int worker) {
        return Optional.empty();
    }

    @Override
    void close();
}
