package org.brokercast.check.standard;

import java.util.Optional;
import org.brokercast.engine.mqtt.Protocol;

/** A normative statement, by its number in MQTT 5.0 and in 3.1.1. A standard that has no such statement has an empty number. */
public record Statement(String in5, String in311) {
    /** Reads {@code 3.1.4-3/3.1.4-2}, with MQTT 5 first. One number without a slash holds for both. */
    public static Statement parse(String numbers) {
        String[] both = numbers.split("/", -1);
        return new Statement(both[0], both[both.length - 1]);
    }

    String in(Protocol protocol) {
        return protocol == Protocol.V5 ? in5 : in311;
    }

    /** As the standard labels it, such as {@code MQTT-3.8.3-3}. */
    public Optional<String> label(Protocol protocol) {
        return in(protocol).isEmpty() ? Optional.empty() : Optional.of("MQTT-" + in(protocol));
    }
}
