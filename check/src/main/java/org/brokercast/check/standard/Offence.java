package org.brokercast.check.standard;

import static org.brokercast.check.standard.RawPackets.ID;
import static org.brokercast.check.standard.RawPackets.bytes;
import static org.brokercast.check.standard.RawPackets.packet;
import static org.brokercast.check.standard.RawPackets.text;

import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.engine.mqtt.Protocol;
import org.jspecify.annotations.Nullable;

/** A packet that the standard forbids a client to send. As a situation, it is the broker's refusal of that packet. */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
public enum Offence implements Situation {
    NO_CONNECT("3.1.0-1", "a PINGREQ before any CONNECT", new Opening(connect -> bytes(0xC0, 0), null)),
    PROTOCOL_NAME("3.1.2-1", "a CONNECT with the protocol name MQXT", header(-3, 'T' ^ 'X')),
    PROTOCOL_LEVEL("3.1.2-2", "a CONNECT of a protocol version that does not exist", header(-1, 0x08)),
    CONNECT_RESERVED_FLAG("3.1.2-3", "a CONNECT with its reserved flag set", header(0, 0x01)),
    WILL_QOS_WITHOUT_WILL("3.1.2-11/3.1.2-13", "a CONNECT with a will QoS and no will", header(0, 0x08)),
    WILL_RETAIN_WITHOUT_WILL("3.1.2-13/3.1.2-15", "a CONNECT with will retain and no will", header(0, 0x20)),
    WILL_QOS_3(
            "3.1.2-12/3.1.2-14",
            "a CONNECT with a will at QoS 3",
            new Opening(header(0, 0x18).spoil(), "")),
    WILL_WILDCARD(
            "4.7.0-1/4.7.1-1", "a CONNECT with a wildcard in its will topic", new Opening(Offence::wildWill, "/~")),
    SECOND_CONNECT("3.1.0-2", "a second CONNECT", RawPackets::connect),
    PUBLISH_PLUS("3.3.2-2", "a PUBLISH with + in its topic", raw -> raw.publishTo("/+")),
    PUBLISH_HASH("3.3.2-2", "a PUBLISH with # in its topic", raw -> raw.publishTo("/#")),
    PUBLISH_EMPTY_TOPIC("4.7.3-1", "a PUBLISH with an empty topic", raw -> raw.publish(text(""))),
    PUBLISH_NULL("4.7.3-2", "a PUBLISH with U+0000 in its topic", raw -> raw.publishTo("", 0)),
    PUBLISH_BAD_UTF8("1.5.4-1/1.5.3-1", "a PUBLISH whose topic is not UTF-8", raw -> raw.publishTo("", 0xC3, 0x28)),
    PUBLISH_SURROGATE(
            "1.5.4-1/1.5.3-1", "a PUBLISH with U+D800 in its topic", raw -> raw.publishTo("", 0xED, 0xA0, 0x80)),
    PUBLISH_QOS_3("3.3.1-4", "a PUBLISH at QoS 3", raw -> packet(0x36, raw.name(), ID, raw.properties())),
    PUBLISH_DUP_AT_QOS_0("3.3.1-2", "a PUBLISH at QoS 0 with DUP", raw -> packet(0x38, raw.name(), raw.properties())),
    PUBLISH_ID_0(
            "2.2.1-3/2.3.1-1",
            "a PUBLISH at QoS 1 with the packet id 0",
            raw -> packet(0x32, raw.name(), bytes(0, 0), raw.properties())),
    PUBLISH_ALIAS_0("3.3.2-8/", "a PUBLISH with the topic alias 0", raw -> raw.publishWith(0x23, 0, 0)),
    PUBLISH_ALIAS_TOO_HIGH(
            "3.3.2-9/",
            "a PUBLISH with a topic alias above the maximum",
            raw -> raw.publishWith(0x23, (raw.aliasMaximum() + 1) >> 8, raw.aliasMaximum() + 1)),
    PUBLISH_SUBSCRIPTION_ID("3.3.4-6/", "a PUBLISH with a subscription identifier", raw -> raw.publishWith(0x0B, 1)),
    PUBLISH_RESPONSE_WILDCARD(
            "3.3.2-14/",
            "a PUBLISH with a wildcard in its response topic",
            raw -> raw.publishWith(0x08, 0, 3, 'r', '/', '#')),
    PUBLISH_PROPERTY_TWICE(
            "4.13.1-1/", "a PUBLISH with two content types", raw -> raw.publishWith(0x03, 0, 1, 'a', 0x03, 0, 1, 'b')),
    SUBSCRIBE_FLAGS(
            "3.8.1-1",
            "a SUBSCRIBE with wrong header flags",
            raw -> packet(0x80, ID, raw.properties(), raw.name(), bytes(0))),
    SUBSCRIBE_NOTHING("3.8.3-2/3.8.3-3", "a SUBSCRIBE without a filter", raw -> packet(0x82, ID, raw.properties())),
    SUBSCRIBE_ID_0(
            "2.2.1-3/2.3.1-1",
            "a SUBSCRIBE with the packet id 0",
            raw -> packet(0x82, bytes(0, 0), raw.properties(), raw.name(), bytes(0))),
    SUBSCRIBE_EMPTY_FILTER("4.7.3-1", "a SUBSCRIBE with an empty filter", raw -> raw.subscribe("", 0)),
    SUBSCRIBE_INNER_HASH(
            "4.7.1-1/4.7.1-2",
            "a SUBSCRIBE with # before the last level",
            raw -> raw.subscribe(raw.topic() + "/#/a", 0)),
    SUBSCRIBE_PARTIAL_HASH(
            "4.7.1-1/4.7.1-2", "a SUBSCRIBE with # as part of a level", raw -> raw.subscribe(raw.topic() + "/a#", 0)),
    SUBSCRIBE_PARTIAL_PLUS(
            "4.7.1-2/4.7.1-3", "a SUBSCRIBE with + as part of a level", raw -> raw.subscribe(raw.topic() + "/a+", 0)),
    SUBSCRIBE_QOS_3("4.13.1-1/3.8.3-4", "a SUBSCRIBE at QoS 3", raw -> raw.subscribe(raw.topic(), 3)),
    SUBSCRIBE_RESERVED_BITS(
            "3.8.3-5/3.8.3-4",
            "a SUBSCRIBE with reserved bits in its options",
            raw -> raw.subscribe(raw.topic(), 0x40)),
    SUBSCRIBE_HANDLING_3("4.13.1-1/", "a SUBSCRIBE with Retain Handling 3", raw -> raw.subscribe(raw.topic(), 0x30)),
    SUBSCRIBE_IDENTIFIER_0(
            "4.13.1-1/",
            "a SUBSCRIBE with the subscription identifier 0",
            raw -> packet(0x82, ID, raw.properties(0x0B, 0), raw.name(), bytes(0))),
    SUBSCRIBE_SHARED_NO_LOCAL(
            "3.8.3-4/", "a shared SUBSCRIBE with No Local", raw -> raw.subscribe("$share/g/" + raw.topic(), 0x04)),
    SUBSCRIBE_SHARED_UNNAMED(
            "4.8.2-1/",
            "a shared SUBSCRIBE whose group has no name",
            raw -> raw.subscribe("$share//" + raw.topic(), 0)),
    SUBSCRIBE_SHARED_WILDCARD(
            "4.8.2-2/",
            "a shared SUBSCRIBE whose group is named +",
            raw -> raw.subscribe("$share/+/" + raw.topic(), 0)),
    UNSUBSCRIBE_FLAGS(
            "3.10.1-1",
            "an UNSUBSCRIBE with wrong header flags",
            raw -> packet(0xA0, ID, raw.properties(), raw.name())),
    UNSUBSCRIBE_NOTHING("3.10.3-2", "an UNSUBSCRIBE without a filter", raw -> packet(0xA2, ID, raw.properties())),
    PACKET_TYPE_0("4.13.1-1/4.8.0-1", "a packet of the reserved type 0", raw -> packet(0)),
    PACKET_LENGTH(
            "4.13.1-1/4.8.0-1", "a packet whose length has five bytes", raw -> bytes(0xC0, 0x80, 0x80, 0x80, 0x80, 0)),
    PACKET_PUBREL_FLAGS("3.6.1-1", "a PUBREL with wrong header flags", raw -> packet(0x60, ID)),
    PACKET_PINGREQ_FLAGS("2.1.3-1/2.2.2-2", "a PINGREQ with wrong header flags", raw -> packet(0xC1)),
    PACKET_CONNACK("4.13.1-1/4.8.0-1", "a CONNACK", raw -> packet(0x20, bytes(0, 0), raw.properties())),
    PACKET_AUTH("4.12.0-7/4.8.0-1", "an AUTH, although its CONNECT named no method", raw -> packet(0xF0)),
    STALE_ALIAS(
            "3.3.2-7/",
            "a PUBLISH with the topic alias 1, which it has not set on this connection",
            raw -> raw.publish(text(""), 0x23, 0, 1));

    private final String numbers;
    private final String phrase;
    private final @Nullable Opening opening;
    private final Function<RawPackets, byte[]> packet;

    /**
     * How the first packet of a connection is made.
     *
     * @param spoil makes it from a valid CONNECT
     * @param willEnding of the topic of that CONNECT's will, if it has one
     */
    public record Opening(
            UnaryOperator<byte[]> spoil, @Nullable String willEnding) {}

    Offence(String numbers, String phrase, Opening opening) {
        this(numbers, phrase, opening, raw -> bytes());
    }

    Offence(String numbers, String phrase, Function<RawPackets, byte[]> packet) {
        this(numbers, phrase, null, packet);
    }

    Offence(String numbers, String phrase, @Nullable Opening opening, Function<RawPackets, byte[]> packet) {
        this.numbers = numbers;
        this.phrase = phrase;
        this.opening = opening;
        this.packet = packet;
    }

    /** Flips bits in a CONNECT, at a distance from its connect flags. */
    private static Opening header(int distance, int bits) {
        return new Opening(
                connect -> {
                    byte[] spoilt = connect.clone();
                    spoilt[new String(connect, StandardCharsets.ISO_8859_1).indexOf("MQTT") + 5 + distance] ^=
                            (byte) bits;
                    return spoilt;
                },
                null);
    }

    private static byte[] wildWill(byte[] connect) {
        return new String(connect, StandardCharsets.ISO_8859_1)
                .replace("x/~", "x/#")
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Present where it is the first packet of a connection of its own. */
    public Optional<Opening> opening() {
        return Optional.ofNullable(opening);
    }

    /** Its bytes, where it follows a valid CONNECT. */
    public byte[] toBytes(Protocol protocol, String topic, int aliasMaximum) {
        return packet.apply(new RawPackets(protocol, topic, aliasMaximum));
    }

    public String phrase() {
        return phrase;
    }

    public Statement statement() {
        return Statement.parse(numbers);
    }

    public boolean existsIn(Protocol protocol) {
        return statement().label(protocol).isPresent();
    }

    public Rule rule() {
        return switch (StringUtils.substringBefore(name(), "_")) {
            case "PUBLISH" -> Rule.BAD_PUBLISH;
            case "SUBSCRIBE", "UNSUBSCRIBE" -> Rule.BAD_SUBSCRIBE;
            case "PACKET" -> Rule.BAD_PACKET;
            case "STALE" -> Rule.CLIENT_ALIAS;
            default -> Rule.BAD_CONNECT;
        };
    }

    /** Whether it means anything only to a broker with shared subscriptions. */
    public boolean shares() {
        return EnumSet.range(SUBSCRIBE_SHARED_NO_LOCAL, SUBSCRIBE_SHARED_WILDCARD)
                .contains(this);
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
