package org.brokercast.engine.broker;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.brokercast.engine.cap.Accounts;
import org.brokercast.engine.cap.Governor;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A broker that has been started, or that somebody else runs. Closing it stops what we started. */
public interface Broker extends AutoCloseable {
    /** How long a broker may take to save its state before a restart. */
    Duration SAVING_TIME = Duration.ofMinutes(1);

    Endpoint endpoint();

    /** What the broker is, and the cap that it is under now. */
    BrokerInfo info();

    /** Throws if it has ignored our settings, and listens where other machines can reach it. */
    default void requireLoopback() {}

    /** Puts the running broker under the cap that it was started for, or under another of that kind. */
    void limit(Cap cap);

    /** Changes the quota of a capped broker, with as little disturbance as can be. Its cap stays what it was. */
    default void adjust(Cap quota) {
        limit(quota);
    }

    /** The quota that the kernel holds for it, where that may differ from the one that was set, and can be read. */
    default Optional<Cap> quota() {
        return Optional.empty();
    }

    /** Its use of the machine so far, where that can be seen. */
    default Optional<Usage> usage() {
        return Optional.empty();
    }

    /** Its listener with TLS, where we gave it one. That may be its {@link #endpoint}. */
    default Optional<TlsListener> tlsListener() {
        return Optional.empty();
    }

    /** Its processes, where they can be seen from here. */
    default List<Long> pids() {
        return List.of();
    }

    /**
     * Ends a broker that we started, and starts it again with the same address and files. It may not be ready yet.
     *
     * @param kill whether it is killed, and not asked to stop
     */
    default void restart(boolean kill) {
        throw new UnsupportedOperationException("Somebody else runs this broker.");
    }

    /** How it ended and where its output is, if we know that it has. */
    default Optional<String> death() {
        return Optional.empty();
    }

    @Override
    void close();

    /**
     * A reading of a broker's resources.
     *
     * @param cpuMs CPU time since it started
     * @param memoryBytes resident memory now, where the system tells
     * @param speed absent where no canary runs
     */
    record Usage(
            double cpuMs,
            @Nullable Long memoryBytes,
            @Nullable Speed speed) {
        public Usage(double cpuMs, @Nullable Long memoryBytes) {
            this(cpuMs, memoryBytes, null);
        }

        public static Optional<Usage> of(Accounts accounts) {
            return of(accounts.cpuMs(), accounts.pids());
        }

        public static Optional<Usage> of(OptionalDouble cpuMs, List<Long> pids) {
            return cpuMs.stream()
                    .mapToObj(ms -> new Usage(ms, Accounts.residentBytes(pids)))
                    .findFirst();
        }
    }

    /**
     * The machine's speed just now.
     *
     * @param slowness the canary's cost over its cost at the reference speed
     * @param quota absent where no governor runs
     */
    record Speed(double canaryMicros, double slowness, Governor.@Nullable Quota quota) {}
}
