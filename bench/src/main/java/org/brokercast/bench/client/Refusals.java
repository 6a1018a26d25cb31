package org.brokercast.bench.client;

import java.util.Set;

/** Words a broker's refusal of one client of a fleet, with the user and the topic. */
public final class Refusals {
    private Refusals() {}

    /** Whether the code of a CONNACK refuses who the client is, which no retry mends. */
    public static boolean ofIdentity(int code) {
        return Set.of(0x02, 0x04, 0x05, 0x85, 0x86, Packets.NOT_AUTHORIZED).contains(code);
    }

    public static String connect(Device device, int code) {
        return "it refuses " + device.phrase() + ": " + reason(code)
                + (ofIdentity(code) ? ". Check that login and id" : "");
    }

    /** Takes a verb such as {@code publish to}. */
    public static String topic(Device device, String verb, String topic, int code) {
        return "it does not let " + device.phrase() + " " + verb + " '" + topic + "': " + reason(code)
                + ". Check the ACL against the profile's topics, and whether the profile needs exactTopics: true";
    }

    public static String reason(int code) {
        return Reasons.words(code);
    }
}
