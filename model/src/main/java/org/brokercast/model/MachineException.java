package org.brokercast.model;

import java.io.IOException;
import java.nio.file.Path;

/** The broker or the machine got in the way. The message is shown to the user as it is. */
public final class MachineException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public MachineException(String message) {
        super(message);
    }

    public MachineException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Says why a result could not be written. */
    public static MachineException unwritable(Path file, IOException cause) {
        return new MachineException(
                "Cannot write " + file + " (" + cause + "). Check the folder's permissions and the free disk space.",
                cause);
    }
}
