package org.brokercast.bench.client;

import java.util.Optional;
import org.brokercast.model.Units;
import org.brokercast.model.session.Answer;

/** Puts MQTT's reason codes into words. Codes 1 to 5 are those of a 3.1.1 CONNACK, and codes from 0x80 MQTT 5's. */
final class Reasons {

    static final String TOPIC_REMEDY = "Give a --topic-prefix that the broker's ACL allows";

    private Reasons() {}

    static Failure ofConnect(ConnectRequest request, int code) {
        return switch (code) {
            case 0x04, 0x05, 0x86, Packets.NOT_AUTHORIZED ->
                refusal(
                        "login refused",
                        code,
                        request.device().login().isPresent()
                                ? ". Check the username and password"
                                : ". Give a --username and password");
            default ->
                new Failure(
                        Packets.busy(code) && request.start() != Connection.Start.FRESH
                                ? Failure.Kind.THROTTLED
                                : Failure.Kind.BROKER,
                        refusal("connect refused", code, "").message());
        };
    }

    /** Empty where the code of a SUBACK, UNSUBACK or a publish's acknowledgement means success. */
    static Optional<Failure> ofAnswer(Answer answer, int code) {
        if (code == 0 || (code < Packets.FIRST_ERROR && answer != Answer.UNSUBSCRIBED)) {
            return Optional.empty();
        }
        boolean denied = code == Packets.NOT_AUTHORIZED || (code == Packets.FIRST_ERROR && answer == Answer.SUBSCRIBED);
        return Optional.of(denied ? refusal("topic denied", code, ". " + TOPIC_REMEDY) : refusal("refused", code, ""));
    }

    static Failure ofDisconnect(int code) {
        return refusal("disconnected by the broker", code, "");
    }

    private static Failure refusal(String what, int code, String remedy) {
        return new Failure(Failure.Kind.BROKER, what + ": " + words(code) + remedy);
    }

    static String words(int code) {
        String words =
                switch (code) {
                    case 0x01, 0x84 -> "protocol version not supported";
                    case 0x02, 0x85 -> "client id not valid";
                    case 0x03, 0x88 -> "server unavailable";
                    case 0x04, 0x86 -> "bad username or password";
                    case 0x05, Packets.NOT_AUTHORIZED -> "not authorized";
                    case 0x11 -> "no subscription existed";
                    case 0x89 -> "server busy";
                    case 0x8B -> "server shutting down";
                    case 0x8D -> "keep-alive time-out";
                    case 0x8E -> "session taken over";
                    case 0x95 -> "packet too large";
                    case 0x97 -> "quota exceeded";
                    case 0x9B -> "QoS not supported";
                    case 0x9F -> "connection rate exceeded";
                    default -> "no reason given";
                };
        return Units.format("%s (0x%02X)", words, code);
    }
}
