package org.brokercast.app.console;

import java.util.concurrent.Callable;

/** A command of the command line. Its {@code call} returns an {@link ExitCode}. */
public abstract class Subcommand implements Callable<Integer> {
    @SuppressWarnings("NullAway.Init") // Picocli makes the command, so the console arrives later, but before the call.
    protected Console console;

    public final void use(Console console) {
        this.console = console;
    }
}
