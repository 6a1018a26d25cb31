package org.brokercast.check.scenario;

import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttProperties.StringPair;
import io.netty.handler.codec.mqtt.MqttProperties.StringProperty;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.check.standard.Labels;

/** The properties that the options of a message stand for. Their values differ from message to message. */
public final class MessageProperties {
    private MessageProperties() {}

    public static MqttProperties of(Message message) {
        Options options = message.options();
        MqttProperties properties = new MqttProperties();
        if (options.has(Option.USER_PROPERTIES)) {
            // A broker that keeps them in a map loses the second z, or their order.
            properties.add(new MqttProperties.UserProperties(List.of(
                    new StringPair("z", message.toString()),
                    new StringPair("a", ""),
                    new StringPair("z", "ä€"),
                    new StringPair("k", "1"))));
        }
        if (options.has(Option.RESPONSE_TOPIC)) {
            properties.add(new StringProperty(MqttPropertyType.RESPONSE_TOPIC.value(), "bc/reply/" + message));
        }
        if (options.has(Option.CORRELATION_DATA)) {
            properties.add(new MqttProperties.BinaryProperty(
                    MqttPropertyType.CORRELATION_DATA.value(), new byte[] {0, -1, (byte) message.number()}));
        }
        if (options.has(Option.CONTENT_TYPE)) {
            properties.add(new StringProperty(MqttPropertyType.CONTENT_TYPE.value(), "text/x-" + message));
        }
        add(properties, MqttPropertyType.PAYLOAD_FORMAT_INDICATOR, options, Option.PAYLOAD_FORMAT);
        add(properties, MqttPropertyType.PUBLICATION_EXPIRY_INTERVAL, options, Option.MESSAGE_EXPIRY);
        add(properties, MqttPropertyType.WILL_DELAY_INTERVAL, options, Option.WILL_DELAY);
        return properties;
    }

    /** Adds the value of an option as a property, if the option is there. */
    public static void add(MqttProperties properties, MqttPropertyType type, Options options, Option option) {
        if (options.has(option)) {
            add(properties, type, options.get(option));
        }
    }

    public static void add(MqttProperties properties, MqttPropertyType type, int value) {
        properties.add(new MqttProperties.IntegerProperty(type.value(), value));
    }

    /** Each value of a property as text, in the order of the packet. */
    public static List<String> values(MqttProperties properties, MqttPropertyType type) {
        return properties.getProperties(type.value()).stream()
                .map(property -> text(property.value()))
                .toList();
    }

    private static String text(Object value) {
        if (value instanceof StringPair pair) {
            return TopicNames.quote(pair.key) + "=" + TopicNames.quote(pair.value);
        } else if (value instanceof byte[] bytes) {
            return "0x" + StringUtils.abbreviate(HexFormat.of().formatHex(bytes), 200);
        }
        return value instanceof Integer number ? Integer.toUnsignedString(number) : TopicNames.quote(value.toString());
    }

    /** As a phrase, such as {@code content type}. */
    public static String name(MqttPropertyType type) {
        return type == MqttPropertyType.PUBLICATION_EXPIRY_INTERVAL ? "message expiry interval" : Labels.words(type);
    }
}
