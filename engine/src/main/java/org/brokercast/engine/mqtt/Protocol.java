package org.brokercast.engine.mqtt;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.brokercast.model.InputException;

/** The MQTT version that clients speak. */
public enum Protocol {
    V5("5"),
    V311("3.1.1");

    private final String label;

    Protocol(String label) {
        this.label = label;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Protocol parse(String text) {
        return switch (text.strip()) {
            case "5", "5.0" -> V5;
            case "3.1.1" -> V311;
            default -> throw new InputException("'" + text + "' is not a protocol. Use 5 or 3.1.1.");
        };
    }

    @JsonValue
    @Override
    public String toString() {
        return label;
    }
}
