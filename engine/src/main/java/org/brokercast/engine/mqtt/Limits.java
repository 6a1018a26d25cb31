package org.brokercast.engine.mqtt;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.soabase.recordbuilder.core.RecordBuilder;

/** What a broker's CONNACK allows. A measuring client has one operation under way at most, so it keeps any Receive Maximum. */
@RecordBuilder
public record Limits(
        int maximumQos, int maximumPacketBytes, int receiveMaximum, boolean retains, boolean wildcards, boolean shares)
        implements LimitsBuilder.With {
    /** What holds where the broker says nothing. */
    public static final Limits NONE = new Limits(2, Integer.MAX_VALUE, Packets.LAST_ID, true, true, true);

    public static Limits of(MqttConnAckMessage connack) {
        return new Limits(
                Packets.property(connack, MqttPropertyType.MAXIMUM_QOS, NONE.maximumQos),
                Packets.property(connack, MqttPropertyType.MAXIMUM_PACKET_SIZE, NONE.maximumPacketBytes),
                Packets.property(connack, MqttPropertyType.RECEIVE_MAXIMUM, NONE.receiveMaximum),
                Packets.property(connack, MqttPropertyType.RETAIN_AVAILABLE, 1) != 0,
                Packets.property(connack, MqttPropertyType.WILDCARD_SUBSCRIPTION_AVAILABLE, 1) != 0,
                Packets.property(connack, MqttPropertyType.SHARED_SUBSCRIPTION_AVAILABLE, 1) != 0);
    }

    /** The same, where the broker has shown that it offers no higher QoS than this. */
    public Limits atMostQos(int qos) {
        return withMaximumQos(Math.min(qos, maximumQos));
    }
}
