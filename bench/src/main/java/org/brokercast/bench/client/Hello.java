package org.brokercast.bench.client;

import java.util.Optional;

/** What a client says in its CONNECT. */
record Hello(Protocol protocol, String clientId, Connection.Start start, int keepAliveSeconds, Optional<Login> login) {

    private static final int SESSION_EXPIRY_SECONDS = 24 * 3600;

    /** A clean session of 3.1.1 cannot be resumed, so there a fresh one is a new client id with the flag unset. */
    boolean clean() {
        return start == Connection.Start.PURGE || (start == Connection.Start.FRESH && protocol == Protocol.V5);
    }

    int sessionExpirySeconds() {
        return start == Connection.Start.PURGE ? 0 : SESSION_EXPIRY_SECONDS;
    }
}
