package org.brokercast.engine.fleet;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessage;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Reasons;

/** Words a broker's refusal of one client of a fleet, with the user and the topic. */
public final class Refusals {
    static final int NO_RETAINED_MESSAGES = 0x9A;
    static final int NO_SHARED_SUBSCRIPTIONS = 0x9E;
    static final int NO_WILDCARDS = 0xA2;

    private Refusals() {}

    /** Whether the code of a CONNACK refuses who the client is, which no retry mends. */
    public static boolean ofIdentity(int code) {
        return Reasons.causeOf(code) == Failure.Cause.IDENTITY_REFUSED;
    }

    /** Whether a code says that a limit which somebody has set was reached, and not the broker's capacity. */
    public static boolean isQuota(int code) {
        return code == 0x96 || code == 0x97 || code == 0x9F;
    }

    /** It holds the broker's own words too. */
    public static String connect(Device device, MqttConnAckMessage connack) {
        int code = Packets.reasonOf(connack);
        return "it refuses " + device.phrase() + ": " + reason(connack)
                + (ofIdentity(code) ? ". Check that login and id" : remedy(code));
    }

    /** Takes a verb such as {@code publish to}. */
    public static String topic(Device device, String verb, String topic, int code) {
        return "it does not let " + device.phrase() + " " + verb + " '" + topic + "': " + reason(code)
                + (code == Packets.NOT_AUTHORIZED || code == Packets.FIRST_ERROR
                        ? ". Check the ACL against the profile's topics, and whether the profile needs exactTopics: true"
                        : remedy(code));
    }

    private static String remedy(int code) {
        return switch (code) {
            case 0x8F, 0x90 -> ". Check the profile's topics against the broker's rules for their length and levels";
            case NO_RETAINED_MESSAGES -> ". Leave out the profile's retain";
            case NO_SHARED_SUBSCRIPTIONS -> ". Leave out the profile's shared subscriptions";
            case NO_WILDCARDS -> ". Give the profile filters without + and #";
            default -> isQuota(code) ? ". That is a quota of the broker, so have it raised" : "";
        };
    }

    public static String reason(int code) {
        return Reasons.words(code);
    }

    /** The reason of a CONNACK or a DISCONNECT, with its Reason String and Server Reference. */
    public static String reason(MqttMessage packet) {
        return Reasons.words(packet);
    }
}
