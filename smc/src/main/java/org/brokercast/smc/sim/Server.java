package org.brokercast.smc.sim;

import java.util.SplittableRandom;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Roster;

/** The simulated broker of one run. Times are virtual ms, and never go back. */
@FunctionalInterface
public interface Server {
    /** Takes a client's operation, and sooner or later tells {@link Answers} once when its ticket ends. The features are not kept. */
    void submit(int ticket, int client, Operation operation, Features features, double nowMs);

    /** When the broker next has something to do of its own accord. */
    default double nextMs() {
        return Double.POSITIVE_INFINITY;
    }

    /** Does what is due at {@link #nextMs()}. */
    default void advance() {}

    /** The CPU time that it has used up to now, where the model knows of CPU time. */
    default double cpuMs(double nowMs) {
        return 0;
    }

    /** Hears when an operation will end. */
    @FunctionalInterface
    interface Answers {
        void at(int ticket, double timeMs);

        /** The operation will end with a refusal. */
        default void refusedAt(int ticket, double timeMs) {
            at(ticket, timeMs);
        }
    }

    /**
     * What a run gives its broker.
     *
     * @param slowness the factor on all costs, by which the machine has drifted in this run
     */
    record Context(Roster roster, double slowness, SplittableRandom random, Answers answers) {}
}
