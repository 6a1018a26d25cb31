package org.brokercast.engine.mqtt;

import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttQoS;
import java.util.Objects;
import java.util.Optional;
import org.brokercast.model.workload.ConnectionHabits;

/** What a client says in its CONNECT. */
record ConnectRequest(Protocol protocol, Device device, Connection.Start start) {
    private static final int SESSION_EXPIRY_SECONDS = 24 * 3600;

    /** A clean session of 3.1.1 cannot be resumed, so there a fresh one is a new client id with the flag unset. */
    boolean clean() {
        return start == Connection.Start.PURGE || (start == Connection.Start.FRESH && protocol == Protocol.V5);
    }

    MqttMessage packet() {
        MqttMessageBuilders.ConnectBuilder connect = Packets.connect(
                protocol, device.clientId(), clean(), device.keepAliveSeconds(), sessionExpirySeconds());
        ConnectionHabits.Will will = device.will();
        if (will != null) {
            connect.willFlag(true)
                    .willTopic(will.topic())
                    .willMessage(will.bytes(device.connects()))
                    .willQoS(MqttQoS.valueOf(Objects.requireNonNullElse(will.qos(), 0)))
                    .willRetain(Boolean.TRUE.equals(will.retain()));
        }
        return signed(connect, device.login());
    }

    static MqttMessage signed(MqttMessageBuilders.ConnectBuilder connect, Optional<Login> login) {
        login.ifPresent(given -> connect.username(given.username()).password(given.passwordBytes()));
        return connect.build();
    }

    int sessionExpirySeconds() {
        return start == Connection.Start.PURGE ? 0 : SESSION_EXPIRY_SECONDS;
    }
}
