package org.brokercast.engine.mqtt;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.session.Answer;
import org.jspecify.annotations.Nullable;

/** Puts MQTT's reason codes into words. Codes 1 to 5 are those of a 3.1.1 CONNACK, and codes from 0x80 MQTT 5's. */
public final class Reasons {

    static final String TOPIC_REMEDY = "Give a " + Setting.TOPIC_PREFIX + " that the broker's ACL allows";

    private static final int QUOTED_CHARACTERS = 200;

    private Reasons() {}

    static Failure ofConnect(ConnectRequest request, int code) {
        return ofConnect(request, code, words(code));
    }

    static Failure ofConnect(ConnectRequest request, MqttConnAckMessage connack) {
        return ofConnect(request, Packets.reasonOf(connack), words(connack));
    }

    private static Failure ofConnect(ConnectRequest request, int code, String why) {
        return switch (code) {
            case 0x04, 0x05, 0x86, Packets.NOT_AUTHORIZED ->
                new Failure(
                        Failure.Kind.BROKER,
                        causeOf(code),
                        "login refused: " + why
                                + (request.device().login().isPresent()
                                        ? ". Check the username and password"
                                        : ". Give a " + Setting.USERNAME + " and password"));
            default ->
                new Failure(
                        Packets.busy(code) && request.start() != Connection.Start.FRESH
                                ? Failure.Kind.THROTTLED
                                : Failure.Kind.BROKER,
                        causeOf(code),
                        "connect refused: " + why);
        };
    }

    /** What the code of a CONNACK refuses. */
    public static Failure.Cause causeOf(int code) {
        return switch (code) {
            case 0x01, 0x84 -> Failure.Cause.OTHER_PROTOCOL;
            case 0x02, 0x04, 0x05, 0x85, 0x86, Packets.NOT_AUTHORIZED -> Failure.Cause.IDENTITY_REFUSED;
            default -> Failure.Cause.OTHER;
        };
    }

    /** Empty where the code of a SUBACK, UNSUBACK or a publish's acknowledgement means success. */
    public static Optional<Failure> ofAnswer(Answer answer, int code) {
        if (code == 0 || (code < Packets.FIRST_ERROR && answer != Answer.UNSUBSCRIBED)) {
            return Optional.empty();
        }
        boolean denied = code == Packets.NOT_AUTHORIZED || (code == Packets.FIRST_ERROR && answer == Answer.SUBSCRIBED);
        return Optional.of(new Failure(
                Failure.Kind.BROKER,
                denied ? "topic denied: " + words(code) + ". " + TOPIC_REMEDY : "refused: " + words(code)));
    }

    static Failure ofDisconnect(int code) {
        return ofDisconnect(words(code));
    }

    static Failure ofDisconnect(String why) {
        return new Failure(Failure.Kind.BROKER, "disconnected by the broker: " + why);
    }

    /** A packet without a type could not be decoded. */
    public static Failure ofUnexpected(@Nullable MqttMessageType type, Protocol protocol) {
        return type == null
                ? new Failure(
                        Failure.Kind.BROKER, Failure.Cause.OTHER_PROTOCOL, "the answer is not valid MQTT " + protocol)
                : new Failure(Failure.Kind.BROKER, "unasked-for " + type + " from the broker");
    }

    /** The code of a CONNACK or a DISCONNECT, and what the broker has added to it. */
    public static String words(MqttMessage packet) {
        return words(Packets.reasonOf(packet))
                + quoted(packet, MqttPropertyType.REASON_STRING, ", with the words ")
                + quoted(packet, MqttPropertyType.SERVER_REFERENCE, ", and it refers to the server ");
    }

    /** A broker's text must not steer a terminal, or fill it. */
    private static String quoted(MqttMessage packet, MqttPropertyType type, String lead) {
        return Packets.text(packet, type)
                .map(text -> text.replaceAll("[\\p{C}\\p{Z}]+", " ").strip())
                .filter(text -> !text.isEmpty())
                .map(text -> lead + '"' + StringUtils.abbreviate(text, QUOTED_CHARACTERS) + '"')
                .orElse("");
    }

    public static String words(int code) {
        String words =
                switch (code) {
                    case 0x00 -> "no error";
                    case 0x01, 0x84 -> "protocol version not supported";
                    case 0x02, 0x85 -> "client id not valid";
                    case 0x03, 0x88 -> "server unavailable";
                    case 0x04, 0x86 -> "bad username or password";
                    case 0x05, Packets.NOT_AUTHORIZED -> "not authorized";
                    case 0x10 -> "no matching subscribers";
                    case 0x11 -> "no subscription existed";
                    case 0x18 -> "continue authentication";
                    case 0x19 -> "authenticate again";
                    case Packets.FIRST_ERROR -> "no reason given";
                    case 0x81 -> "malformed packet";
                    case 0x82 -> "protocol error";
                    case 0x83 -> "an error specific to this broker";
                    case 0x89 -> "server busy";
                    case 0x8A -> "banned";
                    case 0x8B -> "server shutting down";
                    case 0x8C -> "bad authentication method";
                    case 0x8D -> "keep-alive time-out";
                    case 0x8E -> "session taken over";
                    case 0x8F -> "topic filter not valid";
                    case 0x90 -> "topic name not valid";
                    case 0x91 -> "packet id in use";
                    case 0x92 -> "packet id not found";
                    case 0x93 -> "receive maximum exceeded";
                    case 0x94 -> "topic alias not valid";
                    case 0x95 -> "packet too large";
                    case 0x96 -> "message rate too high";
                    case 0x97 -> "quota exceeded";
                    case 0x98 -> "administrative action";
                    case 0x99 -> "payload format not valid";
                    case 0x9A -> "retained messages not supported";
                    case 0x9B -> "QoS not supported";
                    case 0x9C -> "use another server";
                    case 0x9D -> "server moved";
                    case 0x9E -> "shared subscriptions not supported";
                    case 0x9F -> "connection rate exceeded";
                    case 0xA0 -> "longest time of a connection reached";
                    case 0xA1 -> "subscription identifiers not supported";
                    case 0xA2 -> "wildcard subscriptions not supported";
                    default -> "a code that MQTT does not define";
                };
        return Units.format("%s (0x%02X)", words, code);
    }
}
