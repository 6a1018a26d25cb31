package org.brokercast.check;

import io.netty.handler.codec.mqtt.MqttMessageType;
import java.util.Map;
import java.util.Set;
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

    private static final Map<MqttMessageType, String> ANSWER_STATEMENTS = Map.of(
            MqttMessageType.CONNACK,
            "3.1.4-5",
            MqttMessageType.SUBACK,
            "3.8.4-1",
            MqttMessageType.UNSUBACK,
            "3.10.4-4",
            MqttMessageType.PINGRESP,
            "3.12.4-1",
            MqttMessageType.PUBCOMP,
            "4.3.3-11");

    private BrokerAnswers() {}

    /** An error code ends the play, as a request that the broker may turn down. */
    static void requireAccepted(MqttMessageType type, int reason, String request) {
        if (reason >= Packets.FIRST_ERROR) {
            throw new PlayEnded(Units.format("%s with reason 0x%02X to %s", type, reason, request));
        }
    }

    /** The same for a DISCONNECT that enforces a policy. */
    static void requireNoPolicy(int reason) {
        refuseIf(REFUSALS.contains(reason), MqttMessageType.DISCONNECT, reason);
    }

    static void refuseIf(boolean refusal, MqttMessageType type, int code) {
        if (refusal) {
            throw new PlayEnded(Units.format("%s with reason 0x%02X", type, code));
        }
    }

    static PlayEnded ruledOut(Option option) {
        return new PlayEnded("CONNACK, which rules out " + option.phrase());
    }

    static Fault missing(String client, MqttMessageType answer) {
        return new Fault(Rule.ANSWER, Fault.Certainty.LIKELY, client + " gets " + answer, "nothing")
                .citing(ANSWER_STATEMENTS.getOrDefault(answer, "3.3.4-1"));
    }

    /** A packet without a type could not be decoded. */
    static Fault unexpected(String client, @Nullable MqttMessageType type, boolean afterConnack) {
        String came = type == null
                ? "a malformed packet"
                : afterConnack ? "a " + type + " that answers nothing that it sent" : type + " before CONNACK";
        String statement = type == null
                ? ""
                : !afterConnack
                        ? "3.2.0-1"
                        : switch (type) {
                            case CONNACK -> "3.2.0-2";
                            case SUBACK, UNSUBACK -> "2.2.1-6";
                            case PUBACK, PUBREC, PUBCOMP -> "2.2.1-5";
                            default -> "";
                        };
        return new Fault(
                        Rule.PROTOCOL,
                        Fault.Certainty.PROVEN,
                        client + " gets only packets that fit the exchange",
                        came)
                .citing(statement);
    }
}
