package org.brokercast.engine.cap;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lends one canary to all brokers that are measured at a time, so that they go by the same speed and pay for it once. */
public final class SharedCanary implements AutoCloseable {
    private static @Nullable Canary running;
    private static int borrowers;

    private final Canary canary;

    private SharedCanary(Canary canary) {
        this.canary = canary;
    }

    /** Nothing where this machine allows no canary. */
    public static synchronized Optional<SharedCanary> borrow() {
        if (running == null) {
            running = Canary.start().orElse(null);
        }
        borrowers += running == null ? 0 : 1;
        return Optional.ofNullable(running).map(SharedCanary::new);
    }

    public Canary canary() {
        return canary;
    }

    @Override
    public void close() {
        synchronized (SharedCanary.class) {
            if (--borrowers == 0) {
                canary.close();
                running = null;
            }
        }
    }
}
