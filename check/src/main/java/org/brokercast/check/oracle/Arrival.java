package org.brokercast.check.oracle;

import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import java.util.List;
import org.brokercast.check.scenario.Message;

/**
 * A PUBLISH from the broker.
 *
 * @param again its DUP flag
 */
public record Arrival(Message message, int qos, boolean retain, boolean again, MqttProperties properties) {
    Arrival(Message message, int qos, boolean retain, boolean again) {
        this(message, qos, retain, again, MqttProperties.NO_PROPERTIES);
    }

    List<Integer> subscriptionIds() {
        return numbers(MqttPropertyType.SUBSCRIPTION_IDENTIFIER);
    }

    List<Integer> numbers(MqttPropertyType type) {
        return properties.getProperties(type.value()).stream()
                .map(property -> (Integer) property.value())
                .toList();
    }

    @Override
    public String toString() {
        return message + " at QoS " + qos + (retain ? ", with RETAIN" : "") + (again ? ", with DUP" : "")
                + (subscriptionIds().isEmpty() ? "" : ", with the subscription identifiers " + subscriptionIds());
    }
}
