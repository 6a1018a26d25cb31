package org.brokercast.engine.mqtt;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * A username and its password. Its text form shows neither.
 *
 * @param secretName whether the username may be a token, which no message must show
 */
public record Login(String username, @Nullable String password, boolean secretName) {
    private static final int MOST_BYTES = 16 << 20;

    public Login(String username, @Nullable String password) {
        this(username, password, false);
    }

    String phrase() {
        return secretName ? "the user from the environment" : "user '" + username + "'";
    }

    /** Reads a file that holds a password alone. The line's ending is not part of it. */
    public static String readPassword(Path file) {
        List<String> lines =
                lines(file).stream().filter(line -> !line.isEmpty()).toList();
        if (lines.size() != 1) {
            throw new InputException(file + " must hold the password alone, on one line.");
        }
        return lines.get(0);
    }

    /** Reads one {@code username:password} a line. No message quotes a line. */
    public static List<Login> readPairs(Path file) {
        List<String> lines = lines(file);
        List<Login> logins = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            int colon = line.indexOf(':');
            if (line.isBlank() || line.startsWith("#") || line.strip().equalsIgnoreCase("username:password")) {
                continue;
            }
            if (colon < 1) {
                throw new InputException(
                        file + ", line " + (i + 1) + ": expected username:password, with a colon between them.");
            }
            logins.add(new Login(line.substring(0, colon).strip(), line.substring(colon + 1)));
        }
        if (logins.isEmpty()) {
            throw new InputException(file + " holds no login. Write one username:password a line.");
        }
        return logins;
    }

    private static List<String> lines(Path file) {
        return Documents.readText(file, MOST_BYTES).lines().toList();
    }

    byte @Nullable [] passwordBytes() {
        return password == null ? null : password.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public String toString() {
        return "a login";
    }
}
