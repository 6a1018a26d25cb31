package org.brokercast.bench.client;

import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import java.util.Optional;

/** What a client says in its CONNECT. */
record ConnectRequest(
        Protocol protocol, String clientId, Connection.Start start, int keepAliveSeconds, Optional<Login> login) {

    private static final int SESSION_EXPIRY_SECONDS = 24 * 3600;

    /** A clean session of 3.1.1 cannot be resumed, so there a fresh one is a new client id with the flag unset. */
    boolean clean() {
        return start == Connection.Start.PURGE || (start == Connection.Start.FRESH && protocol == Protocol.V5);
    }

    MqttMessage packet() {
        return signed(Packets.connect(protocol, clientId, clean(), keepAliveSeconds, sessionExpirySeconds()), login);
    }

    static MqttMessage signed(MqttMessageBuilders.ConnectBuilder connect, Optional<Login> login) {
        login.ifPresent(given -> connect.username(given.username()).password(given.passwordBytes()));
        return connect.build();
    }

    int sessionExpirySeconds() {
        return start == Connection.Start.PURGE ? 0 : SESSION_EXPIRY_SECONDS;
    }
}
