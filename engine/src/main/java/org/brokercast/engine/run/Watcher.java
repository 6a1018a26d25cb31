package org.brokercast.engine.run;

import org.brokercast.engine.broker.Broker;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Row;

/** Hears what a case produces, on the thread that runs it and some time after the fact. */
public interface Watcher {
    /** What {@link #session} hears of: sessions, or single operations in their place. */
    default Scope scope() {
        return Scope.SESSIONS;
    }

    /** Whether the sessions that count run to their end once it has had enough, so that every message is settled. */
    default boolean patient() {
        return false;
    }

    /** An operation has ended. */
    default void row(Row row) {}

    /** A session that counts has ended. */
    default void session(SessionResult session) {}

    /** The broker's use of the machine was read, {@code timeMs} after the runner was made. */
    default void usage(double timeMs, Broker.Usage usage) {}

    /** The case has ended, be it early. */
    default void account(CaseAccount account) {}

    /** Called about ten times a second. Returns whether the case should go on. */
    default boolean proceed() {
        return true;
    }

    /**
     * A session by its slowest operation, which is infinitely slow where it failed.
     *
     * @param rank how many sessions that count were begun before it
     * @param withoutLagMs the same, had the recorder never been behind
     */
    record SessionResult(long rank, double slowestMs, double withoutLagMs) {}
}
