package org.brokercast.model.workload;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;

/** What makes a group's clients those of a real fleet: their names, their messages and their connections. */
@RecordBuilder
public record ClientSetup(Identity identity, MessageForm message, ConnectionHabits connection)
        implements ClientSetupBuilder.With {
    public static final ClientSetup USUAL = new ClientSetup(Identity.NONE, MessageForm.PLAIN, ConnectionHabits.USUAL);

    ClientSetup in(Path folder) {
        return withIdentity(identity.in(folder));
    }
}
