package org.brokercast.model;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A bad argument or input file. The message names the place and the remedy, and is shown to the user as it is. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Says why a user's file could not be read. */
    public static InputException unreadable(Path file, IOException cause) {
        String reason;
        if (cause instanceof NoSuchFileException) {
            reason = "no such file. Check the path.";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied. Make it readable.";
        } else if (cause instanceof CharacterCodingException) {
            reason = "it is not UTF-8 text. Save it as UTF-8.";
        } else {
            reason = "cannot be read (" + cause.getMessage() + "). Check the path.";
        }
        return new InputException(file + ": " + reason, cause);
    }

    /** Refuses the input with a message, unless a condition holds. */
    public static void require(boolean condition, String message) {
        if (!condition) {
            throw new InputException(message);
        }
    }
}
