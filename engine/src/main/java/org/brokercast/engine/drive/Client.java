package org.brokercast.engine.drive;

import java.net.InetAddress;
import org.brokercast.model.lifecycle.Stretch;
import org.jspecify.annotations.Nullable;

/** One client of a {@link LoadLoop}, as the thread that leads the run sees it. Call it on the loop's thread alone. */
public interface Client {
    /** Makes the clients of one thread. The source is the local address, unless the system chooses it. */
    interface Maker {
        Client make(int number, @Nullable InetAddress source);
    }

    int number();

    /** Connects and leaves again, untimed. */
    default void rehearse() {}

    /** The run begins at {@code startMs}, and this client's turn comes at {@code turnMs}. Returns when it will begin. */
    double start(double startMs, double turnMs);

    /** Sends within a stretch from now on, or not at all. */
    void begin(@Nullable Stretch stretch);

    /** Loses its connection without a word, if it has one, so that the broker sends its will. */
    void drop();

    /** Whether it has a connection, and messages of its stretch left to send. */
    default boolean behind() {
        return false;
    }

    /** Gives up the messages that were due before a time. */
    default void giveUpBacklog(double ms) {}

    /** Whether it waits for an answer, or for its socket. */
    boolean waiting();

    /** Sending has ended. A slow consumer reads on at once. */
    void drain();

    /** Ends the wait for the answers of a stretch. */
    void giveUp(Stretch stretch);

    /** Whether it has filters that it means to keep, and is not listening to them. */
    boolean deaf();

    /** Whether it has a connection that has worked since a time, or has none by its own plan. */
    boolean presentSince(double ms);

    boolean heardSince(double ms);

    /** Pings, unless the broker has been heard since a time. */
    default void callUnlessHeardSince(double ms) {}

    /** Whether it may yet turn out to be {@link #presentSince} a time. */
    default boolean undecidedSince(double ms) {
        return false;
    }

    /** Disconnects for good, and removes a session that the broker kept. Until then it counts in {@link LoadLoop#purging}. */
    void leave();

    boolean leftSessionBehind();
}
