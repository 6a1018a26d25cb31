package org.brokercast.model.workload;

import java.nio.file.Path;

/** What makes a group's clients those of a real fleet: their names, their messages and their connections. */
public record ClientSetup(Identity identity, MessageForm message, ConnectionHabits connection) {
    public static final ClientSetup USUAL = new ClientSetup(Identity.NONE, MessageForm.PLAIN, ConnectionHabits.USUAL);

    ClientSetup in(Path folder) {
        return new ClientSetup(identity.in(folder), message.in(folder), connection);
    }
}
