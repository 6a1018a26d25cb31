package org.brokercast.bench.junit;

import org.brokercast.model.Progress;

/** Hands notes and warnings to whichever logging the user has. */
final class LoggedProgress implements Progress {
    private static final System.Logger LOGGER = System.getLogger("org.brokercast");

    @Override
    public void note(String message) {
        LOGGER.log(System.Logger.Level.INFO, Calls.in(message));
    }

    @Override
    public void warn(String message) {
        LOGGER.log(System.Logger.Level.WARNING, Calls.in(message));
    }
}
