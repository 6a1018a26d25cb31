package org.brokercast.check.play;

import io.netty.handler.codec.mqtt.MqttMessageType;
import java.util.Set;
import org.brokercast.check.oracle.PlayEnded;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** Says what a broker's answer, or the lack of one, means for a play. */
final class BrokerAnswers {
    /**
     * The reasons of a DISCONNECT by which a broker enforces its policy or a limit, and does not accuse the client of breaking
     * the standard: authority, load, a topic that it does not accept, size, rate, quota, or a feature that it lacks.
     */
    private static final Set<Integer> REFUSALS =
            Set.of(0x87, 0x89, 0x8F, 0x90, 0x95, 0x96, 0x97, 0x98, 0x9A, 0x9B, 0x9C, 0x9D, 0x9F, 0xA0, 0xA2);

    /** The statement that a PINGREQ is answered. */
    static final String PONG = "3.12.4-1";

    private BrokerAnswers() {}

    /** An error code ends the play, as a request that the broker may turn down. */
    static void requireAccepted(MqttMessageType type, int reason, String request) {
        if (reason >= Packets.FIRST_ERROR) {
            throw PlayEnded.refused(Units.format("%s with reason 0x%02X to %s", type, reason, request));
        }
    }

    /** The same for a DISCONNECT that enforces a policy. */
    static void requireNoPolicy(int reason) {
        refuseIf(REFUSALS.contains(reason), MqttMessageType.DISCONNECT, reason);
    }

    static void refuseIf(boolean refusal, MqttMessageType type, int code) {
        if (refusal) {
            throw PlayEnded.refused(Units.format("%s with reason 0x%02X", type, code));
        }
    }

    static PlayEnded ruledOut(Option option) {
        return PlayEnded.refused("CONNACK, which rules out " + option.phrase());
    }

    static Fault missing(String client, MqttMessageType answer) {
        String statement =
                switch (answer) {
                    case CONNACK -> "3.1.4-5";
                    case SUBACK -> "3.8.4-1";
                    case UNSUBACK -> "3.10.4-4";
                    case PINGRESP -> PONG;
                    case PUBCOMP -> "4.3.3-11";
                    default -> "3.3.4-1";
                };
        return Fault.missing(Rule.ANSWER, client + " gets " + answer).citing(statement);
    }

    /** A packet without a type could not be decoded. */
    static Fault unexpected(String client, @Nullable MqttMessageType type, boolean afterConnack) {
        String expected = client + " gets only packets that fit the exchange";
        if (type == null) {
            return Fault.proven(Rule.PROTOCOL, expected, "a malformed packet");
        } else if (!afterConnack) {
            return Fault.proven(Rule.PROTOCOL, expected, type + " before CONNACK")
                    .citing("3.2.0-1");
        }
        String statement =
                switch (type) {
                    case CONNACK -> "3.2.0-2";
                    case SUBACK, UNSUBACK -> "2.2.1-6";
                    case PUBACK, PUBREC, PUBCOMP -> "2.2.1-5";
                    default -> "";
                };
        return Fault.proven(Rule.PROTOCOL, expected, "a " + type + " that answers nothing that it sent")
                .citing(statement);
    }
}
