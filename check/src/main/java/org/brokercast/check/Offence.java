package org.brokercast.check;

import static org.brokercast.check.RawPackets.ID;
import static org.brokercast.check.RawPackets.bytes;
import static org.brokercast.check.RawPackets.packet;
import static org.brokercast.check.RawPackets.text;

import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.mqtt.RunName;
import org.jspecify.annotations.Nullable;

/** A packet that the standard forbids a client to send. As a situation, it is the broker's refusal of that packet. */
enum Offence implements Situation {
    NO_CONNECT("3.1.0-1", "a PINGREQ before any CONNECT", first(connect -> bytes(0xC0, 0))),
    PROTOCOL_NAME("3.1.2-1", "a CONNECT with the protocol name MQXT", header(-3, 'T' ^ 'X')),
    PROTOCOL_LEVEL("3.1.2-2", "a CONNECT of a protocol version that does not exist", header(-1, 0x08)),
    CONNECT_RESERVED_FLAG("3.1.2-3", "a CONNECT with its reserved flag set", header(0, 0x01)),
    WILL_QOS_WITHOUT_WILL("3.1.2-11/3.1.2-13", "a CONNECT with a will QoS and no will", header(0, 0x08)),
    WILL_RETAIN_WITHOUT_WILL("3.1.2-13/3.1.2-15", "a CONNECT with will retain and no will", header(0, 0x20)),
    WILL_QOS_3(
            "3.1.2-12/3.1.2-14",
            "a CONNECT with a will at QoS 3",
            header(0, 0x18).withWill("")),
    WILL_WILDCARD(
            "4.7.0-1/4.7.1-1",
            "a CONNECT with a wildcard in its will topic",
            first(connect -> new String(connect, StandardCharsets.ISO_8859_1)
                            .replace("x/~", "x/#")
                            .getBytes(StandardCharsets.ISO_8859_1))
                    .withWill("/~")),
    SECOND_CONNECT(
            "3.1.0-2",
            "a second CONNECT",
            later(raw -> packet(
                    0x10,
                    text("MQTT"),
                    bytes(raw.protocol() == Protocol.V5 ? 5 : 4, 2, 0, 0),
                    raw.properties(),
                    text("bc" + RunName.random())))),
    PUBLISH_PLUS("3.3.2-2", "a PUBLISH with + in its topic", later(raw -> raw.publish(text(raw.topic() + "/+")))),
    PUBLISH_HASH("3.3.2-2", "a PUBLISH with # in its topic", later(raw -> raw.publish(text(raw.topic() + "/#")))),
    PUBLISH_EMPTY_TOPIC("4.7.3-1", "a PUBLISH with an empty topic", later(raw -> raw.publish(text("")))),
    PUBLISH_NULL("4.7.3-2", "a PUBLISH with U+0000 in its topic", later(raw -> raw.publish(text(raw.topic(), 0)))),
    PUBLISH_BAD_UTF8(
            "1.5.4-1/1.5.3-1",
            "a PUBLISH whose topic is not UTF-8",
            later(raw -> raw.publish(text(raw.topic(), 0xC3, 0x28)))),
    PUBLISH_SURROGATE(
            "1.5.4-1/1.5.3-1",
            "a PUBLISH with U+D800 in its topic",
            later(raw -> raw.publish(text(raw.topic(), 0xED, 0xA0, 0x80)))),
    PUBLISH_QOS_3("3.3.1-4", "a PUBLISH at QoS 3", later(raw -> packet(0x36, text(raw.topic()), ID, raw.properties()))),
    PUBLISH_DUP_AT_QOS_0(
            "3.3.1-2", "a PUBLISH at QoS 0 with DUP", later(raw -> packet(0x38, text(raw.topic()), raw.properties()))),
    PUBLISH_ID_0(
            "2.2.1-3/2.3.1-1",
            "a PUBLISH at QoS 1 with the packet id 0",
            later(raw -> packet(0x32, text(raw.topic()), bytes(0, 0), raw.properties()))),
    PUBLISH_ALIAS_0(
            "3.3.2-8/", "a PUBLISH with the topic alias 0", later(raw -> raw.publish(text(raw.topic()), 0x23, 0, 0))),
    PUBLISH_ALIAS_TOO_HIGH(
            "3.3.2-9/",
            "a PUBLISH with a topic alias above the maximum",
            later(raw -> raw.publish(text(raw.topic()), 0x23, (raw.aliasMaximum() + 1) >> 8, raw.aliasMaximum() + 1))),
    PUBLISH_SUBSCRIPTION_ID(
            "3.3.4-6/",
            "a PUBLISH with a subscription identifier",
            later(raw -> raw.publish(text(raw.topic()), 0x0B, 1))),
    PUBLISH_RESPONSE_WILDCARD(
            "3.3.2-14/",
            "a PUBLISH with a wildcard in its response topic",
            later(raw -> raw.publish(text(raw.topic()), 0x08, 0, 3, 'r', '/', '#'))),
    PUBLISH_PROPERTY_TWICE(
            "4.13.1-1/",
            "a PUBLISH with two content types",
            later(raw -> raw.publish(text(raw.topic()), 0x03, 0, 1, 'a', 0x03, 0, 1, 'b'))),
    SUBSCRIBE_FLAGS(
            "3.8.1-1",
            "a SUBSCRIBE with wrong header flags",
            later(raw -> packet(0x80, ID, raw.properties(), text(raw.topic()), bytes(0)))),
    SUBSCRIBE_NOTHING(
            "3.8.3-2/3.8.3-3", "a SUBSCRIBE without a filter", later(raw -> packet(0x82, ID, raw.properties()))),
    SUBSCRIBE_ID_0(
            "2.2.1-3/2.3.1-1",
            "a SUBSCRIBE with the packet id 0",
            later(raw -> packet(0x82, bytes(0, 0), raw.properties(), text(raw.topic()), bytes(0)))),
    SUBSCRIBE_EMPTY_FILTER("4.7.3-1", "a SUBSCRIBE with an empty filter", later(raw -> raw.subscribe("", 0))),
    SUBSCRIBE_INNER_HASH(
            "4.7.1-1/4.7.1-2",
            "a SUBSCRIBE with # before the last level",
            later(raw -> raw.subscribe(raw.topic() + "/#/a", 0))),
    SUBSCRIBE_PARTIAL_HASH(
            "4.7.1-1/4.7.1-2",
            "a SUBSCRIBE with # as part of a level",
            later(raw -> raw.subscribe(raw.topic() + "/a#", 0))),
    SUBSCRIBE_PARTIAL_PLUS(
            "4.7.1-2/4.7.1-3",
            "a SUBSCRIBE with + as part of a level",
            later(raw -> raw.subscribe(raw.topic() + "/a+", 0))),
    SUBSCRIBE_QOS_3("4.13.1-1/3.8.3-4", "a SUBSCRIBE at QoS 3", later(raw -> raw.subscribe(raw.topic(), 3))),
    SUBSCRIBE_RESERVED_BITS(
            "3.8.3-5/3.8.3-4",
            "a SUBSCRIBE with reserved bits in its options",
            later(raw -> raw.subscribe(raw.topic(), 0x40))),
    SUBSCRIBE_HANDLING_3(
            "4.13.1-1/", "a SUBSCRIBE with Retain Handling 3", later(raw -> raw.subscribe(raw.topic(), 0x30))),
    SUBSCRIBE_IDENTIFIER_0(
            "4.13.1-1/",
            "a SUBSCRIBE with the subscription identifier 0",
            later(raw -> packet(0x82, ID, raw.properties(0x0B, 0), text(raw.topic()), bytes(0)))),
    SUBSCRIBE_SHARED_NO_LOCAL(
            "3.8.3-4/",
            "a shared SUBSCRIBE with No Local",
            later(raw -> raw.subscribe("$share/g/" + raw.topic(), 0x04))),
    SUBSCRIBE_SHARED_UNNAMED(
            "4.8.2-1/",
            "a shared SUBSCRIBE whose group has no name",
            later(raw -> raw.subscribe("$share//" + raw.topic(), 0))),
    SUBSCRIBE_SHARED_WILDCARD(
            "4.8.2-2/",
            "a shared SUBSCRIBE whose group is named +",
            later(raw -> raw.subscribe("$share/+/" + raw.topic(), 0))),
    UNSUBSCRIBE_FLAGS(
            "3.10.1-1",
            "an UNSUBSCRIBE with wrong header flags",
            later(raw -> packet(0xA0, ID, raw.properties(), text(raw.topic())))),
    UNSUBSCRIBE_NOTHING(
            "3.10.3-2", "an UNSUBSCRIBE without a filter", later(raw -> packet(0xA2, ID, raw.properties()))),
    PACKET_TYPE_0("4.13.1-1/4.8.0-1", "a packet of the reserved type 0", later(raw -> packet(0))),
    PACKET_LENGTH(
            "4.13.1-1/4.8.0-1",
            "a packet whose length has five bytes",
            later(raw -> bytes(0xC0, 0x80, 0x80, 0x80, 0x80, 0))),
    PACKET_PUBREL_FLAGS("3.6.1-1", "a PUBREL with wrong header flags", later(raw -> packet(0x60, ID))),
    PACKET_PINGREQ_FLAGS("2.1.3-1/2.2.2-2", "a PINGREQ with wrong header flags", later(raw -> packet(0xC1))),
    PACKET_CONNACK("4.13.1-1/4.8.0-1", "a CONNACK", later(raw -> packet(0x20, bytes(0, 0), raw.properties()))),
    PACKET_AUTH("4.12.0-7/4.8.0-1", "an AUTH, although its CONNECT named no method", later(raw -> packet(0xF0))),
    STALE_ALIAS(
            "3.3.2-7/",
            "a PUBLISH with the topic alias 1, which it has not set on this connection",
            later(raw -> raw.publish(text(""), 0x23, 0, 1)));

    final String phrase;

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    final Form form;

    private final String numbers;

    /**
     * How the packet is made.
     *
     * @param spoil makes it from a valid CONNECT, where it is the first packet of its connection
     * @param willEnding of the topic of that CONNECT's will, if it has one
     * @param packet makes it, where it follows a valid CONNECT
     */
    record Form(
            @Nullable UnaryOperator<byte[]> spoil, @Nullable String willEnding, Function<RawPackets, byte[]> packet) {
        Form withWill(String ending) {
            return new Form(spoil, ending, packet);
        }
    }

    Offence(String numbers, String phrase, Form form) {
        this.numbers = numbers;
        this.phrase = phrase;
        this.form = form;
    }

    private static Form later(Function<RawPackets, byte[]> packet) {
        return new Form(null, null, packet);
    }

    private static Form first(UnaryOperator<byte[]> spoil) {
        return new Form(spoil, null, raw -> bytes());
    }

    /** Flips bits in a CONNECT, at a distance from its connect flags. */
    private static Form header(int distance, int bits) {
        return first(connect -> {
            byte[] spoilt = connect.clone();
            spoilt[new String(connect, StandardCharsets.ISO_8859_1).indexOf("MQTT") + 5 + distance] ^= (byte) bits;
            return spoilt;
        });
    }

    /** Whether it is the first packet of a connection of its own. */
    boolean opensConnection() {
        return form.spoil != null;
    }

    Statement statement() {
        return Statement.parse(numbers);
    }

    boolean existsIn(Protocol protocol) {
        return statement().label(protocol).isPresent();
    }

    Rule rule() {
        return switch (StringUtils.substringBefore(name(), "_")) {
            case "PUBLISH" -> Rule.BAD_PUBLISH;
            case "SUBSCRIBE", "UNSUBSCRIBE" -> Rule.BAD_SUBSCRIBE;
            case "PACKET" -> Rule.BAD_PACKET;
            case "STALE" -> Rule.CLIENT_ALIAS;
            default -> Rule.BAD_CONNECT;
        };
    }

    /** The offender has a will, which its closed connection owes, and the others must still be served. */
    Exercise exercise() {
        return new Exercise(
                this,
                steps -> steps.resume()
                        .subscribe(1)
                        .testator(false, false)
                        .add(new ScenarioStep.Offend("C", this))
                        .publish(1),
                name().contains("SHARED") ? List.<Capability>of(Option.SHARE) : List.<Capability>of());
    }

    @Override
    public String label() {
        return "forbidden packet refused";
    }

    @JsonValue
    @Override
    public String toString() {
        return Labels.of(this);
    }
}
