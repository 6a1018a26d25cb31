package org.brokercast.engine.mqtt;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;

/** An HTTP header of a WebSocket's opening request. Its value may be a token, so no message and no text form shows it. */
public record Header(String name, String value) {
    private static final int MOST_BYTES = 1 << 20;
    private static final String OF_THE_HANDSHAKE =
            "(?i)host|upgrade|connection|content-length|transfer-encoding|sec-websocket-.*";

    public Header {
        checkName(name);
        value = value.strip();
        InputException.require(!value.isEmpty(), "The header " + name + " is empty. Give it a value, or leave it out.");
        InputException.require(
                value.matches("[\\p{Print}\t]*"),
                "The value of the header " + name
                        + " must be one line of printable ASCII. Encode anything else, as with Base64.");
    }

    /** A malformed name is not repeated, since it may be a whole header. */
    private static void checkName(String name) {
        InputException.require(
                name.matches("[\\w!#$%&'*+.^`|~-]+"),
                "A header's name is one word without a colon, such as Authorization.");
        InputException.require(
                !name.matches(OF_THE_HANDSHAKE), "The WebSocket handshake sets " + name + " itself. Leave it out.");
    }

    /** The header whose value a variable holds. */
    public static Header lookUp(String name, String variable, Map<String, String> environment) {
        checkName(name);
        return new Header(name, Secret.lookUp(variable, "header " + name, environment));
    }

    /** Reads one {@code Name: value} a line. No message quotes a line. */
    public static List<Header> read(Path file) {
        List<String> lines = Documents.readText(file, MOST_BYTES).lines().toList();
        List<Header> headers = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            try {
                int colon = line.indexOf(':');
                InputException.require(colon > 0, "expected Name: value, with a colon between them.");
                headers.add(new Header(line.substring(0, colon).strip(), line.substring(colon + 1)));
            } catch (InputException e) {
                throw new InputException(file + ", line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        InputException.require(!headers.isEmpty(), file + " holds no header. Write one Name: value a line.");
        return headers;
    }

    @Override
    public String toString() {
        return "the header " + name;
    }
}
