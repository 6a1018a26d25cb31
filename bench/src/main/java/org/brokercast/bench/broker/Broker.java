package org.brokercast.bench.broker;

import java.util.Optional;
import org.brokercast.bench.cap.Accounts;
import org.brokercast.bench.client.Endpoint;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A broker that has been started, or that somebody else runs. Closing it stops what we started. */
public interface Broker extends AutoCloseable {
    Endpoint endpoint();

    /** What the broker is, and the cap that it is under now. */
    BrokerInfo info();

    /** Puts the running broker under a quota. */
    void limit(Cap cap);

    /** Its use of the machine so far, where that can be seen. */
    Optional<Usage> usage();

    /** How it ended and where its output is, if we know that it has. */
    Optional<String> death();

    @Override
    void close();

    /**
     * A reading of a broker's resources.
     *
     * @param cpuMs CPU time since it started
     * @param memoryBytes resident memory now, where the system tells
     */
    record Usage(double cpuMs, @Nullable Long memoryBytes) {
        static Optional<Usage> of(Accounts accounts) {
            return accounts.cpuMs().stream()
                    .mapToObj(cpuMs -> new Usage(cpuMs, Accounts.residentBytes(accounts.pids())))
                    .findFirst();
        }
    }
}
