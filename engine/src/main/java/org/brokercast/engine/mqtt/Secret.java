package org.brokercast.engine.mqtt;

import java.nio.file.Path;
import java.util.Map;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * The password of a key or a store, which may be empty. Its text form does not show it.
 *
 * @param origin the file or variable that it came from, for a message
 */
public record Secret(String value, String origin) {
    private static final int MOST_BYTES = 1 << 20;

    /**
     * Reads it from a variable or else from a file, if one of them is given.
     *
     * @param what names it in a message
     */
    public static @Nullable Secret read(
            @Nullable String variable, @Nullable Path file, String what, Map<String, String> environment) {
        if (variable != null) {
            return new Secret(lookUp(variable, what, environment), "the variable " + variable);
        }
        if (file == null) {
            return null;
        }
        String line = Documents.readText(file, MOST_BYTES).replaceAll("^[\r\n]+|[\r\n]+$", "");
        InputException.require(line.lines().count() <= 1, file + " must hold the password alone, on one line.");
        return new Secret(line, file.toString());
    }

    /** A variable's value. The message leaves out its name, in case the user gave the secret in its place. */
    public static String lookUp(String variable, String what, Map<String, String> environment) {
        String value = environment.get(variable);
        if (value == null) {
            throw new InputException("The environment variable for the " + what
                    + " is not set. Give its name, without a $, and export it.");
        }
        return value;
    }

    @Override
    public String toString() {
        return "the password from " + origin;
    }
}
