package org.brokercast.bench.client;

import org.brokercast.model.Units;

/** Puts MQTT's reason codes into words. */
final class Reasons {
    private Reasons() {}

    /** Codes 1 to 5 are those of a 3.1.1 CONNACK, and codes from 0x80 those of MQTT 5. */
    static Failure refusal(String what, int code) {
        String words =
                switch (code) {
                    case 0x01, 0x84 -> "protocol version not supported; try the other --protocol";
                    case 0x02, 0x85 -> "client id not valid";
                    case 0x03, 0x88 -> "server unavailable";
                    case 0x04, 0x86 -> "bad username or password";
                    case 0x05, 0x87 -> "not authorized";
                    case 0x11 -> "no subscription existed";
                    case 0x89 -> "server busy";
                    case 0x8B -> "server shutting down";
                    case 0x8E -> "session taken over";
                    case 0x95 -> "packet too large";
                    case 0x97 -> "quota exceeded";
                    case 0x9B -> "QoS not supported";
                    case 0x9F -> "connection rate exceeded";
                    default -> "no reason given";
                };
        return new Failure(Failure.Kind.BROKER, Units.format("%s: %s (0x%02X)", what, words, code));
    }
}
