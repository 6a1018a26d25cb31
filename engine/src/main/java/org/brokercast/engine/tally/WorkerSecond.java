package org.brokercast.engine.tally;

/**
 * What one worker counted in about a second. Times are ms since the load began.
 *
 * @param away the clients that the load has dropped, and that are not back yet
 * @param sending whether it may still send messages that count
 */
public record WorkerSecond(
        double startMs,
        double endMs,
        LoadWatcher.Phase phase,
        int connected,
        int away,
        boolean sending,
        Tally.Packed tally) {}
